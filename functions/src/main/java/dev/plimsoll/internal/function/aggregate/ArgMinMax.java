package dev.plimsoll.internal.function.aggregate;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.CompressedText;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.DictionaryColumn;
import dev.plimsoll.internal.columnar.EncodedColumn;
import dev.plimsoll.internal.columnar.EntryCache;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.ValueOrder;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.WideVector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.function.aggregate.extreme.KeptRows;
import dev.plimsoll.internal.function.aggregate.extreme.ScoreBounds;
import dev.plimsoll.internal.function.aggregate.extreme.Scores;
import dev.plimsoll.internal.sort.SortColumn;
import dev.plimsoll.internal.sort.WideExtreme;
import dev.plimsoll.kernels.Masks;
import dev.plimsoll.kernels.internal.OutOfLine;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each group's first row in some order, and gives its first argument.
 *
 * <p>Most rows lose to their group's on their {@link Scores} alone, and only those that tie with it
 * are compared in full.
 */
final class ArgMinMax extends ArrayAccumulator {
  /** What makes a row the best. The last argument of an ordered rule ascends with row order. */
  enum Rule {
    MIN,
    MAX,
    ARG_MIN,
    ARG_MAX,
    FIRST,
    LAST;

    boolean isOrdered() {
      return this != MIN && this != MAX;
    }

    private List<SortColumn> terms(List<SortColumn> orderBy, int lastArgument) {
      List<SortColumn> terms = new ArrayList<>();
      if (this != FIRST && this != LAST) {
        terms.add(
            new SortColumn(isOrdered() ? 1 : 0, this == MAX || this == ARG_MAX, false, false));
      }
      if (isOrdered()) {
        terms.addAll(orderBy);
        terms.add(SortColumn.ascending(lastArgument));
      }
      return this == LAST ? terms.stream().map(SortColumn::reversed).toList() : terms;
    }
  }

  /** After a batch of which most rows reached their groups' scores, this many go untested. */
  private static final int UNTESTED_BATCHES = 7;

  private final Rule rule;
  private final boolean keepsNull;
  private final int argumentCount;
  private final List<SortColumn> terms;
  private final KeptRows kept;
  private final ScoreBounds bounds;

  /** The dictionary entries that one group, which got the last batch whole, has been offered. */
  private EntryCache offered = new EntryCache();

  private int offeredGroup;

  /** How many more batches go untested by {@link #contenders}. */
  private int untested;

  /** With {@code keepsNull}, a row whose first argument is NULL competes too. */
  ArgMinMax(Rule rule, boolean keepsNull, List<DataType> parameters) {
    this(rule, keepsNull, List.of(), rule.isOrdered() ? withOrdinal(parameters) : parameters);
  }

  private ArgMinMax(Rule rule, boolean keepsNull, List<SortColumn> orderBy, List<DataType> types) {
    this.rule = rule;
    this.keepsNull = keepsNull;
    this.argumentCount = types.size();
    this.terms = rule.terms(orderBy, argumentCount - 1);
    this.kept = new KeptRows(types);
    this.bounds = new ScoreBounds(terms.getFirst().descending(), rule.isOrdered());
  }

  @Override
  public Accumulator orderedBy(List<SortColumn> orderBy, List<DataType> types) {
    return new ArgMinMax(rule, keepsNull, orderBy, types);
  }

  @Override
  public boolean picksGreatest() {
    return terms.getFirst().descending();
  }

  @Override
  protected void grow(int from, int to) {
    kept.grow(from, to);
    bounds.grow(to);
  }

  @Override
  public long[] contenders(
      int @Nullable [] groups, int group, Batch arguments, long[] rows, Workspace workspace) {
    long[] competing = keepsNull ? rows : present(arguments, 0, rows, workspace);
    if (rule == Rule.ARG_MIN || rule == Rule.ARG_MAX) {
      competing = present(arguments, 1, competing, workspace);
    }
    if (groups == null
        && !rule.isOrdered()
        && kept.has(group)
        && arguments.encoded(0) instanceof CompressedText text) {
      long[] below =
          text.below(((BytesVector) kept.column(0)).getBytes(kept.row(group, 0)), workspace);
      return rule == Rule.MIN
          ? Masks.and(competing, below, text.size(), below)
          : Masks.andNot(competing, below, text.size(), below);
    }
    // One group's strings are offered once for each dictionary entry, which needs no ranks.
    if (Masks.isEmpty(competing, arguments.size()) || (groups == null && !rule.isOrdered())) {
      return competing;
    }
    Vector key = arguments.column(terms.getFirst().column());
    return groups != null && key instanceof FixedWidthVector values
        ? reaching(groups, values, competing, workspace)
        : bounds.select(groups, group, key, competing, workspace);
  }

  private long[] reaching(int[] groups, FixedWidthVector key, long[] rows, Workspace workspace) {
    if (untested > 0) {
      untested--;
      return rows;
    }
    int size = key.size();
    long[] present = Vectors.present(key, rows, workspace);
    long flip = terms.getFirst().descending() ? -1 : 0;
    long[] out = OutOfLine.get(() -> kept.reaching(groups, key, flip, present, workspace));
    Masks.or(out, Masks.andNot(rows, present, size, workspace.mask(size)), size, out);
    untested = 2 * Masks.count(out, size) > Masks.count(rows, size) ? UNTESTED_BATCHES : 0;
    return out;
  }

  private static long[] present(Batch arguments, int column, long[] rows, Workspace workspace) {
    EncodedColumn encoded = arguments.encoded(column);
    return encoded != null
        ? encoded.present(rows, workspace)
        : Vectors.present(arguments.column(column), rows, workspace);
  }

  @Override
  public void add(int[] groups, Vector[] arguments, int size, long[] rows, Workspace workspace) {
    long[] competing = keepsNull ? rows : Vectors.present(arguments[0], rows, workspace);
    if (rule == Rule.ARG_MIN || rule == Rule.ARG_MAX) {
      competing = Vectors.present(arguments[1], competing, workspace);
    }
    int[] listed = workspace.ints(size);
    offer(groups, arguments, listed, Masks.toRows(competing, size, listed), workspace);
  }

  @Override
  public void addAll(int group, Vector[] arguments, int size, long[] rows, Workspace workspace) {
    DictionaryColumn coded = rule.isOrdered() ? null : DictionaryColumn.of(arguments[0]);
    if (group != offeredGroup) {
      offered = new EntryCache();
      offeredGroup = group;
    }
    long[] competing = rows;
    if (coded != null && offered.pays(List.of(coded))) {
      long[] fresh = workspace.mask(size, false);
      offered.lookUp(
          coded,
          rows,
          (firsts, count) -> {
            for (int i = 0; i < count; i++) {
              Masks.set(fresh, firsts[i]);
            }
            return new int[count];
          },
          workspace);
      competing = fresh;
    }
    if (!rule.isOrdered() && arguments[0] instanceof WideVector wide) {
      competing = WideExtreme.select(wide, rows, rule == Rule.MAX, workspace);
    }
    if (!rule.isOrdered() && arguments[0] instanceof BytesVector strings) {
      competing = bestString(strings, Vectors.present(strings, competing, workspace), workspace);
    }
    if (!Masks.isEmpty(competing, size)) {
      super.addAll(group, arguments, size, competing, workspace);
    }
  }

  /** Returns the mask of the least or the greatest of some strings. */
  private long[] bestString(BytesVector strings, long[] rows, Workspace workspace) {
    int[] listed = workspace.ints(strings.size());
    int count = Masks.toRows(rows, strings.size(), listed);
    long[] mask = workspace.mask(strings.size(), false);
    if (count > 0) {
      byte[] heap = strings.heap();
      long[] spans = strings.spans();
      long flip = rule == Rule.MAX ? 0 : -1;
      int best = OutOfLine.getAsInt(() -> bestString(heap, spans, listed, count, flip));
      Masks.set(mask, best);
    }
    return mask;
  }

  /** Most strings lose on their first two words, which are kept at hand for the best. */
  private static int bestString(byte[] heap, long[] spans, int[] rows, int count, long flip) {
    int best = rows[count - 1];
    long first = ValueOrder.orderWord(heap, spans[best], 0) ^ flip;
    long second = ValueOrder.orderWord(heap, spans[best], Long.BYTES) ^ flip;
    for (int i = 0; i < count - 1; i++) {
      long span = spans[rows[i]];
      long word = ValueOrder.orderWord(heap, span, 0) ^ flip;
      if (word >= first) {
        long next = ValueOrder.orderWord(heap, span, Long.BYTES) ^ flip;
        if ((word > first || next >= second)
            && (flip | 1) * ValueOrder.compareBytes(heap, span, heap, spans[best]) > 0) {
          best = rows[i];
          first = word;
          second = next;
        }
      }
    }
    return best;
  }

  private void offer(int[] groups, Vector[] source, int[] rows, int count, Workspace workspace) {
    if (count == 0) {
      return;
    }
    SortColumn first = terms.getFirst();
    long[] scores =
        Scores.of(
            source[first.column()], first.descending(), first.nullsFirst(), rows, count, workspace);
    // Starting from the better end, rows that are in order replace each group's only once.
    int trend = Long.compare(scores[count - 1], scores[0]);
    boolean backwards = trend < 0 || (trend == 0 && precedes(source, rows[count - 1], rows[0]));
    int[] winners = workspace.ints(count);
    int reached =
        OutOfLine.getAsInt(() -> kept.lower(groups, rows, scores, count, backwards, winners));
    int pending = OutOfLine.getAsInt(() -> breakTies(groups, source, winners, reached));
    OutOfLine.run(() -> kept.set(groups, source, winners, pending));
    kept.compact();
  }

  /**
   * Judges the ties that {@link KeptRows#lower} listed, and returns how many winners are left to
   * store.
   */
  private int breakTies(int[] groups, Vector[] source, int[] listed, int count) {
    int pending = 0;
    for (int i = 0; i < count; i++) {
      int row = listed[i];
      if (row >= 0) {
        listed[pending++] = row;
      } else {
        listed[pending] = ~row;
        pending = breakTie(groups, source, listed, pending);
      }
    }
    return pending;
  }

  /**
   * Judges the row after the pending winners, which it may have to store first. Returns the new
   * number of pending ones.
   */
  private int breakTie(int[] groups, Vector[] source, int[] winners, int pending) {
    int row = winners[pending];
    if (pending > 0 && groups[winners[pending - 1]] == groups[row]) {
      // A run of ties, as in ascending intervals or strings, stores only its best.
      if (precedes(source, row, winners[pending - 1])) {
        winners[pending - 1] = row;
      }
      return pending;
    }
    if (pending > 0) {
      OutOfLine.run(() -> kept.set(groups, source, winners, pending));
    }
    winners[0] = row;
    return beats(source, row, groups[row]) ? 1 : 0;
  }

  /** Compares a row with a group's. Without a source, the row is that of the group {@code row}. */
  private boolean beats(Vector @Nullable [] source, int row, int group) {
    if (!kept.has(group)) {
      return true;
    }
    int sign = 0;
    for (int i = 0; sign == 0 && i < terms.size(); i++) {
      SortColumn term = terms.get(i);
      int column = term.column();
      Vector right = kept.column(column);
      Vector left = source == null ? right : source[column];
      int leftRow = source == null ? kept.row(row, column) : row;
      int rightRow = kept.row(group, column);
      sign = compare(term, left, leftRow, right, rightRow);
    }
    return sign < 0;
  }

  private boolean precedes(Vector[] source, int row, int other) {
    int sign = 0;
    for (int i = 0; sign == 0 && i < terms.size(); i++) {
      Vector column = source[terms.get(i).column()];
      sign = compare(terms.get(i), column, row, column, other);
    }
    return sign < 0;
  }

  private int compare(SortColumn term, Vector left, int leftRow, Vector right, int rightRow) {
    return rule.isOrdered()
        ? term.compare(left, leftRow, right, rightRow)
        : (term.descending() ? -1 : 1) * ValueOrder.compareStrictly(left, leftRow, right, rightRow);
  }

  @Override
  public void merge(Accumulator other, int[] from, int[] into, int count) {
    KeptRows others = ((ArgMinMax) other).kept;
    if (other.equals(this)) {
      mergeOwnGroups(from, into, count);
      return;
    }
    Workspace workspace = Workspace.unpooled();
    Vector[] source = new Vector[argumentCount];
    Arrays.setAll(source, column -> others.gather(column, from, count, workspace));
    int[] rows = new int[count];
    int filled = 0;
    for (int i = 0; i < count; i++) {
      rows[filled] = i;
      filled += others.has(from[i]) ? 1 : 0;
    }
    offer(into, source, rows, filled, workspace);
  }

  private void mergeOwnGroups(int[] from, int[] into, int count) {
    for (int i = 0; i < count; i++) {
      int sign = Long.compare(kept.score(from[i]), kept.score(into[i]));
      if (sign < 0 || (sign == 0 && kept.has(from[i]) && beats(null, from[i], into[i]))) {
        kept.copy(from[i], into[i]);
      }
    }
  }

  @Override
  public Vector finish(int firstGroup, int count, Workspace workspace) {
    int[] groups = workspace.ints(count);
    for (int i = 0; i < count; i++) {
      groups[i] = firstGroup + i;
    }
    Vector best = kept.gather(0, groups, count, workspace);
    return rule.isOrdered() || !best.type().holdsFloat()
        ? best
        : Vectors.canonicalizeNans(Vectors.copy(best));
  }

  @Override
  public long retainedBytes() {
    return kept.retainedBytes() + bounds.retainedBytes() + offered.retainedBytes();
  }
}
