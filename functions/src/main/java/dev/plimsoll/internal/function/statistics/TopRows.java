package dev.plimsoll.internal.function.statistics;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.ValueOrder;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.function.aggregate.Accumulator;
import dev.plimsoll.internal.sort.NormalizedKeys;
import dev.plimsoll.internal.sort.RowSort;
import dev.plimsoll.internal.sort.SortColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Keeps each group's best rows in a heap whose root is the worst of them, and lists their first
 * arguments.
 *
 * <p>A row's score is the first word of its normalized sort key. Most rows lose to the root on that
 * alone.
 */
final class TopRows extends ListedRows {
  private static final int[] EMPTY = {};

  private final int limit;
  private final SortColumn key;

  /** What breaks a tie between keys. If the key is the value itself, the sign of zero does. */
  private final List<SortColumn> ties = new ArrayList<>();

  private final List<DataType> types;

  // The rows that have entered a heap, and some that have left it since.
  private VectorBuilder[] builders;
  private Vector[] columns;
  private long[] scores = {};

  private int[][] heaps = {};
  private int[] sizes = {};

  /** The score of each full heap's root. */
  private long[] thresholds = {};

  private long live;

  TopRows(int limit, SortColumn key, List<SortColumn> orderBy, List<DataType> types) {
    this.limit = limit;
    this.key = key;
    this.types = types;
    if (key.column() > 0) {
      ties.addAll(orderBy);
      ties.add(SortColumn.ascending(types.size() - 1));
    }
    builders = newBuilders();
    columns = built();
  }

  private VectorBuilder[] newBuilders() {
    return types.stream().map(VectorBuilder::new).toArray(VectorBuilder[]::new);
  }

  private Vector[] built() {
    Vector[] vectors = new Vector[builders.length];
    Arrays.setAll(vectors, column -> builders[column].build());
    return vectors;
  }

  @Override
  public Accumulator orderedBy(List<SortColumn> terms, List<DataType> all) {
    return new TopRows(limit, key, terms, all);
  }

  @Override
  protected void grow(int from, int to) {
    heaps = Arrays.copyOf(heaps, to);
    Arrays.fill(heaps, from, to, EMPTY);
    sizes = Arrays.copyOf(sizes, to);
    thresholds = Arrays.copyOf(thresholds, to);
    Arrays.fill(thresholds, from, to, Long.MAX_VALUE);
  }

  @Override
  void addRows(int[] groups, Vector[] arguments, int[] rows, int count, Workspace workspace) {
    Vector keys = arguments[key.column()];
    int keyed = keys.presence() == null ? count : 0;
    for (int i = keyed; i < count; i++) {
      rows[keyed] = rows[i];
      keyed += keys.isNull(rows[i]) ? 0 : 1;
    }
    if (keyed == 0) {
      return;
    }
    long[] offered = workspace.longs(keyed);
    if (keys.type().isNested()) {
      Arrays.fill(offered, 0, keyed, 0);
    } else {
      new NormalizedKeys(List.of(key), column -> arguments[column])
          .fill(NormalizedKeys.FIRST_STEP, rows, 0, keyed, offered);
    }
    int reaching = 0;
    for (int i = 0; i < keyed; i++) {
      if (offered[i] <= thresholds[groups[rows[i]]]) {
        offered[reaching] = offered[i];
        rows[reaching++] = rows[i];
      }
    }
    int first = store(arguments, rows, offered, reaching);
    // Starting from the better end, rows that are in order fill a heap only once.
    boolean backwards = reaching > 0 && offered[reaching - 1] < offered[0];
    for (int i = 0; i < reaching; i++) {
      int at = backwards ? reaching - 1 - i : i;
      push(groups[rows[at]], first + at);
    }
    compact();
  }

  /** Copies some rows, and returns the place of the first. */
  private int store(Vector[] source, int[] rows, long[] rowScores, int count) {
    int first = builders[0].size();
    for (int column = 0; column < builders.length; column++) {
      builders[column].appendRows(source[column], rows, 0, count);
    }
    columns = built();
    if (first + count > scores.length) {
      scores = Arrays.copyOf(scores, Math.max(first + count, 2 * scores.length));
    }
    System.arraycopy(rowScores, 0, scores, first, count);
    return first;
  }

  /** The better row comes first. */
  private int compare(int left, int right) {
    if (scores[left] != scores[right]) {
      return Long.compare(scores[left], scores[right]);
    }
    Vector keys = columns[key.column()];
    if (ties.isEmpty()) {
      return (key.descending() ? -1 : 1) * ValueOrder.compareStrictly(keys, left, keys, right);
    }
    int sign = key.compare(keys, left, keys, right);
    for (int i = 0; sign == 0 && i < ties.size(); i++) {
      Vector column = columns[ties.get(i).column()];
      sign = ties.get(i).compare(column, left, column, right);
    }
    return sign;
  }

  private void push(int group, int row) {
    int[] heap = heaps[group];
    int place = sizes[group];
    if (place < limit) {
      if (place == heap.length) {
        heap = Arrays.copyOf(heap, Math.min(limit, 2 * place + 4));
        heaps[group] = heap;
      }
      sizes[group]++;
      live++;
      for (; place > 0 && compare(heap[(place - 1) / 2], row) < 0; place = (place - 1) / 2) {
        heap[place] = heap[(place - 1) / 2];
      }
    } else if (compare(row, heap[0]) < 0) {
      place = 0;
      for (int child = 1; child < limit; child = 2 * place + 1) {
        child += child + 1 < limit && compare(heap[child + 1], heap[child]) > 0 ? 1 : 0;
        if (compare(heap[child], row) <= 0) {
          break;
        }
        heap[place] = heap[child];
        place = child;
      }
    } else {
      return;
    }
    heap[place] = row;
    if (sizes[group] == limit) {
      thresholds[group] = scores[heap[0]];
    }
  }

  /** Drops the rows that are in no heap, once they are the most. */
  private void compact() {
    if (builders[0].size() <= 2 * live + sizes.length + Batch.DEFAULT_ROWS) {
      return;
    }
    int[] rows = new int[Math.toIntExact(live)];
    for (int group = 0, next = 0; group < sizes.length; group++) {
      for (int i = 0; i < sizes[group]; i++) {
        rows[next] = heaps[group][i];
        heaps[group][i] = next++;
      }
    }
    builders = newBuilders();
    store(columns, rows, scoresOf(rows, rows.length), rows.length);
  }

  private long[] scoresOf(int[] rows, int count) {
    return Vectors.gather(scores, rows, count, Workspace.unpooled());
  }

  @Override
  public void merge(Accumulator other, int[] from, int[] into, int count) {
    TopRows source = (TopRows) other;
    for (int i = 0; i < count; i++) {
      int[] rows = source.heaps[from[i]];
      int size = source.sizes[from[i]];
      int first = store(source.columns, rows, source.scoresOf(rows, size), size);
      for (int row = first; row < first + size; row++) {
        push(into[i], row);
      }
      compact();
    }
  }

  @Override
  public Vector finish(int firstGroup, int count, Workspace workspace) {
    VectorBuilder out = new VectorBuilder(DataType.list(types.getFirst()), count);
    for (int group = firstGroup; group < firstGroup + count; group++) {
      int[] rows = Arrays.copyOf(heaps[group], sizes[group]);
      RowSort.sort(rows, this::compare);
      out.child(0).appendRows(columns[0], rows, 0, rows.length);
      if (rows.length == 0) {
        out.appendNull();
      } else {
        out.endList(rows.length);
      }
    }
    // As in min and max, a NaN is the canonical one.
    return ties.isEmpty() ? Vectors.canonicalizeNans(out.build()) : out.build();
  }

  @Override
  public long retainedBytes() {
    return 32L * sizes.length
        + 8L * (live + scores.length)
        + Arrays.stream(columns).mapToLong(Vectors::retainedBytes).sum();
  }
}
