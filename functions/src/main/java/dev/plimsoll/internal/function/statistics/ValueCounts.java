package dev.plimsoll.internal.function.statistics;

import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.DictionaryColumn;
import dev.plimsoll.internal.columnar.EntryCache;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.ValueOrder;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.function.aggregate.Accumulator;
import dev.plimsoll.internal.sort.RowSort;
import dev.plimsoll.kernels.Elementary;
import dev.plimsoll.kernels.Masks;
import dev.plimsoll.kernels.internal.sum.Superaccumulator;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Counts each group's distinct values, for a histogram or for their entropy. */
final class ValueCounts extends ListedRows {
  private static final int SHARED_COUNTS = 1 << 12;

  private final DataType type;
  private final boolean entropy;

  /**
   * The key is a fixed-width value's own, or a string's row among the kept values. For any other
   * value it is the first hash, counting up, that no other value of its group has.
   */
  private final GroupEntries entries = new GroupEntries();

  private long[] counts = {};
  private final DenseCounts dense = new DenseCounts(this::count);

  // The strings of all groups by their hashes, and those of the last dictionary.
  private final GroupEntries strings = new GroupEntries();
  private final EntryCache known = new EntryCache();

  // Values that are not fixed-width, and the row of each entry among them.
  private final VectorBuilder kept;
  private Vector keptValues;
  private int[] keptRows = {};

  ValueCounts(DataType type, boolean entropy) {
    this.type = type;
    this.entropy = entropy;
    kept = new VectorBuilder(type);
    keptValues = kept.build();
    strings.grow(0, 1);
  }

  @Override
  protected void grow(int from, int to) {
    entries.grow(from, to);
    dense.grow(to);
  }

  private int entry(int group, long key) {
    int entry = entries.findOrAdd(group, key);
    if (entry >= counts.length) {
      counts = Arrays.copyOf(counts, entries.capacity());
      keptRows = Arrays.copyOf(keptRows, hasKeys() ? 0 : counts.length);
    }
    return entry;
  }

  private boolean hasKeys() {
    return type.layout() == Layout.FIXED_WIDTH || type.layout() == Layout.BYTES;
  }

  private int keptRow(int entry) {
    return hasKeys() ? (int) entries.key(entry) : keptRows[entry];
  }

  @Override
  void addRows(int[] groups, Vector[] arguments, int[] rows, int count, Workspace workspace) {
    if (!hasKeys()) {
      for (int i = 0; i < count; i++) {
        count(groups[rows[i]], arguments[0], rows[i], 1);
      }
      return;
    }
    long[] keys = workspace.longs(count);
    if (arguments[0] instanceof BytesVector text) {
      internAll(text, rows, count, keys, workspace);
    } else {
      toKeys(type.order(), RowLoops.longs(arguments[0]), rows, count, keys);
    }
    if (!dense.tryAdd(groups, rows, keys, count)) {
      for (int i = 0; i < count; i++) {
        count(groups[rows[i]], keys[i], 1);
      }
    }
  }

  private void internAll(
      BytesVector text, int[] rows, int count, long[] keys, Workspace workspace) {
    DictionaryColumn coded = DictionaryColumn.of(text);
    if (coded == null || count < coded.size() / 8 || !known.pays(List.of(coded))) {
      for (int i = 0; i < count; i++) {
        keys[i] = intern(text, rows[i]);
      }
      return;
    }
    long[] wanted = Vectors.present(text, workspace.mask(coded.size(), true), workspace);
    if (Masks.count(wanted, coded.size()) > count) {
      wanted = workspace.mask(coded.size(), false);
      for (int i = 0; i < count; i++) {
        Masks.set(wanted, rows[i]);
      }
    }
    int[] numbers =
        known.lookUp(
            coded,
            wanted,
            (firsts, distinct) ->
                IntStream.range(0, distinct).map(i -> intern(text, firsts[i])).toArray(),
            workspace);
    for (int i = 0; i < count; i++) {
      keys[i] = numbers[rows[i]];
    }
  }

  /** Returns a string's row among the kept values, to which it adds a new one. */
  private int intern(BytesVector text, int row) {
    for (long hash = ValueOrder.hash(text, row); ; hash++) {
      int number = strings.findOrAdd(0, hash);
      if (number == kept.size()) {
        keptValues = kept.append(text, row).build();
        return number;
      }
      BytesVector all = (BytesVector) keptValues;
      if (ValueOrder.equalBytes(text.heap(), text.spans()[row], all.heap(), all.spans()[number])) {
        return number;
      }
    }
  }

  private void count(int group, long key, long times) {
    int entry = entry(group, key);
    counts[entry] += times;
  }

  private void count(int group, Vector values, int row, long times) {
    for (long key = ValueOrder.hash(values, row); ; key++) {
      int entry = entry(group, key);
      boolean isNew = counts[entry] == 0;
      if (isNew || ValueOrder.compare(values, row, keptValues, keptRows[entry]) == 0) {
        // Of equal values, such as 1 day and 24 hours, the same one stands for all in any order.
        if (isNew || ValueOrder.compareStrictly(values, row, keptValues, keptRows[entry]) < 0) {
          keptRows[entry] = kept.size();
          keptValues = kept.append(values, row).build();
        }
        counts[entry] += times;
        return;
      }
    }
  }

  @Override
  public void seal() {
    dense.flush();
  }

  @Override
  public void merge(Accumulator other, int[] from, int[] into, int count) {
    ValueCounts source = (ValueCounts) other;
    source.seal();
    for (int i = 0; i < count; i++) {
      for (int at = source.entries.first(from[i]); at >= 0; at = source.entries.next(at)) {
        if (type.layout() == Layout.FIXED_WIDTH) {
          count(into[i], source.entries.key(at), source.counts[at]);
        } else if (source.keptValues instanceof BytesVector text) {
          count(into[i], intern(text, source.keptRow(at)), source.counts[at]);
        } else {
          count(into[i], source.keptValues, source.keptRows[at], source.counts[at]);
        }
      }
    }
  }

  @Override
  public Vector finish(int firstGroup, int count, Workspace workspace) {
    seal();
    Superaccumulator sum = new Superaccumulator();
    VectorBuilder out =
        new VectorBuilder(entropy ? DataType.DOUBLE : DataType.map(type, DataType.UBIGINT), count);
    for (int group = firstGroup; group < firstGroup + count; group++) {
      if (entropy) {
        out.appendDouble(entropy(entriesOf(group), sum));
      } else if (entries.first(group) < 0) {
        out.appendNull();
      } else {
        appendHistogram(entriesOf(group), out);
      }
    }
    return entropy ? out.build() : Vectors.canonicalize(out.build());
  }

  private int[] entriesOf(int group) {
    int size = 0;
    for (int at = entries.first(group); at >= 0; at = entries.next(at)) {
      size++;
    }
    int[] own = new int[size];
    for (int i = 0, at = entries.first(group); at >= 0; at = entries.next(at)) {
      own[i++] = at;
    }
    return own;
  }

  /** Each value's bits of information are rounded, and their mean is exact. */
  private double entropy(int[] own, Superaccumulator sum) {
    // Many values share a few small counts, which need one logarithm each.
    long[] rowsByCount = new long[Math.min(own.length, SHARED_COUNTS)];
    long total = 0;
    for (int at : own) {
      total += counts[at];
    }
    sum.clear();
    for (int at : own) {
      if (counts[at] < rowsByCount.length) {
        rowsByCount[(int) counts[at]] += counts[at];
      } else {
        sum.addProduct((double) counts[at], information(counts[at], total));
      }
    }
    for (int count = 1; count < rowsByCount.length; count++) {
      if (rowsByCount[count] > 0) {
        sum.addProduct((double) rowsByCount[count], information(count, total));
      }
    }
    return sum.roundQuotient(Math.max(total, 1), 1, false);
  }

  private static double information(long count, long total) {
    return Elementary.LOG2.apply((double) total / (double) count);
  }

  private void appendHistogram(int[] own, VectorBuilder out) {
    boolean fixed = type.layout() == Layout.FIXED_WIDTH;
    RowSort.sort(
        own,
        (left, right) ->
            fixed
                ? Long.compare(entries.key(left), entries.key(right))
                : ValueOrder.compare(keptValues, keptRow(left), keptValues, keptRow(right)));
    VectorBuilder pairs = out.child(0);
    for (int at : own) {
      if (fixed) {
        pairs.child(0).appendRaw(type.order().lane(entries.key(at)));
      } else {
        pairs.child(0).append(keptValues, keptRow(at));
      }
      pairs.child(1).appendRaw(counts[at]);
      pairs.endStruct();
    }
    out.endList(own.length);
  }

  @Override
  public long retainedBytes() {
    return entries.retainedBytes()
        + dense.retainedBytes()
        + strings.retainedBytes()
        + known.retainedBytes()
        + 8L * counts.length
        + 4L * keptRows.length
        + kept.retainedBytes();
  }
}
