package dev.plimsoll.internal.exec.group;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.DictionaryColumn;
import dev.plimsoll.internal.columnar.EncodedColumn;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.MemoryReservation;
import dev.plimsoll.internal.exec.hash.BatchKeys;
import dev.plimsoll.internal.exec.hash.GroupHashTable;
import dev.plimsoll.internal.exec.parallel.Stages;
import dev.plimsoll.internal.scan.BatchStream;
import dev.plimsoll.internal.scan.Cursor;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.kernels.Masks;
import dev.plimsoll.kernels.internal.OutOfLine;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds the distinct rows of some keys and some values. Each thread numbers the two apart, and
 * marks their pairs in a {@link BitMatrix}, which takes far less room and time than a table of the
 * pairs. If a matrix grows too large, all pairs go to such a table after all.
 */
final class DistinctPairs implements Grouping {
  private static final int FEW_WORDS = 1 << 16;
  private static final int MAX_WORDS = 1 << 21;
  private static final int MAX_IDS = 1 << 18;
  private static final int SHARES_PER_THREAD = 4;
  private static final int WORDS_PER_MORSEL = 1 << 10;

  private final GroupSpec spec;
  private final int keyCount;

  /** With more words than rows, filling and listing a matrix costs more than the table. */
  private final long maxWords;

  private final Execution execution;
  private final Grouping table;
  private final List<Local> locals = new ArrayList<>();

  private DistinctPairs(GroupSpec spec, int keyCount, long expectedRows, Execution execution) {
    this.maxWords = Math.clamp(expectedRows, FEW_WORDS, MAX_WORDS);
    this.spec = spec;
    this.keyCount = keyCount;
    this.execution = execution;
    this.table = Grouping.of(spec, execution);
  }

  /**
   * The grouping's keys are its first columns, and of those the first so many are this one's keys.
   */
  static Grouping of(GroupSpec spec, int keyCount, long expectedRows, Execution execution) {
    boolean suits =
        spec.calls().isEmpty()
            && keyCount > 0
            && keyCount < spec.keys().size()
            && spec.keyTypes().stream()
                .allMatch(
                    type -> type.layout() == Layout.FIXED_WIDTH || type.layout() == Layout.BYTES);
    return suits
        ? new DistinctPairs(spec, keyCount, expectedRows, execution)
        : Grouping.of(spec, execution);
  }

  @Override
  public synchronized Workers.Sink newSink() {
    locals.add(new Local());
    return locals.getLast();
  }

  @Override
  public Morsels finish() {
    List<Marks> all = locals.stream().map(local -> local.marks).filter(Objects::nonNull).toList();
    if (!all.isEmpty() && all.size() == locals.size()) {
      Marks first = all.getFirst();
      List<Marks> others = all.subList(1, all.size());
      long mostKeys = all.stream().mapToLong(marks -> marks.keys.size()).max().orElseThrow();

      int[][] values =
          first.values.insertAll(others.stream().map(marks -> marks.values).toList(), execution);
      // Threads that met other values have a matrix that is mostly empty between them.
      if (BitMatrix.wordsFor(mostKeys, first.values.size()) <= 2 * maxWords) {
        int[][] keys =
            first.keys.insertAll(others.stream().map(marks -> marks.keys).toList(), execution);
        List<Part> parts =
            new ArrayList<>(List.of(new Part(first.matrix, first.marked, null, null)));
        for (int i = 0; i < others.size(); i++) {
          parts.add(
              new Part(
                  others.get(i).matrix,
                  first.keys.size(),
                  inverse(keys[i], first.keys.size()),
                  values[i]));
        }
        return Stages.finallyDo(pairs(first, parts), () -> locals.forEach(Local::release));
      }
    }
    execution.workers().forEach(locals.size(), (_, local) -> locals.get(local).giveUp());
    return table.finish();
  }

  private static int[] inverse(int[] ids, int size) {
    int[] rows = new int[size];
    Arrays.fill(rows, -1);
    for (int row = 0; row < ids.length; row++) {
      rows[ids[row]] = row;
    }
    return rows;
  }

  /**
   * A matrix, which has none of the keys from {@code end} on. The tables give its row of each key,
   * or -1, and the value of each of its columns. Without them it uses the common numbers.
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Part(BitMatrix matrix, int end, int @Nullable [] rows, int @Nullable [] values) {
    void addTo(int key, long[] mask) {
      int row = key >= end ? -1 : rows == null ? key : rows[key];
      if (row >= 0) {
        matrix.addRowTo(row, values, mask);
      }
    }
  }

  private Morsels pairs(Marks numbers, List<Part> parts) {
    List<Vector> columns = new ArrayList<>(List.of(numbers.keys.keys()));
    columns.addAll(List.of(numbers.values.keys()));
    int keysPerMorsel =
        Math.ceilDiv(WORDS_PER_MORSEL, Math.max(1, Masks.words(numbers.values.size())));
    return Stages.of(
        Math.ceilDiv(numbers.keys.size(), keysPerMorsel),
        () -> new PairCursor(columns, parts, keysPerMorsel));
  }

  /** Lists the pairs that any matrix has, key by key. */
  private final class PairCursor implements Cursor {
    private final List<Vector> columns;
    private final List<Part> parts;
    private final int keysPerMorsel;
    private final Workspace workspace = execution.newWorkspace();

    /** The values of {@link #key}, of which those before {@link #word} have been listed. */
    private final long[] values;

    private int word;
    private int key;
    private int end;

    PairCursor(List<Vector> columns, List<Part> parts, int keysPerMorsel) {
      this.columns = columns;
      this.parts = parts;
      this.keysPerMorsel = keysPerMorsel;
      this.values = new long[Masks.words(columns.getLast().size())];
    }

    @Override
    public void start(int morsel) {
      key = morsel * keysPerMorsel - 1;
      end = Math.min(columns.getFirst().size(), (morsel + 1) * keysPerMorsel);
      word = values.length;
    }

    @Override
    public @Nullable Batch next() {
      workspace.reset();
      int room = Math.max(Long.SIZE, execution.settings().batchRows());
      int[] keyIds = workspace.ints(room);
      int[] valueIds = workspace.ints(room);
      int count = 0;
      while (count <= room - Long.SIZE && (word < values.length || nextKey())) {
        int first = count;
        count = OutOfLine.getAsInt(() -> list(valueIds, first, room - Long.SIZE));
        Arrays.fill(keyIds, first, count, key);
      }
      return count == 0 ? null : batchOf(keyIds, valueIds, count);
    }

    private boolean nextKey() {
      if (key + 1 == end) {
        return false;
      }
      key++;
      word = 0;
      Arrays.fill(values, 0);
      parts.forEach(part -> part.addTo(key, values));
      return true;
    }

    private int list(int[] ids, int from, int most) {
      int count = from;
      for (; word < values.length && count <= most; word++) {
        int first = word << 6;
        for (long bits = values[word]; bits != 0; bits &= bits - 1) {
          ids[count++] = first + Long.numberOfTrailingZeros(bits);
        }
      }
      return count;
    }

    private Batch batchOf(int[] keyIds, int[] valueIds, int count) {
      return new Batch(
          count,
          workspace.mask(count, true),
          columns.size(),
          new Batch.Loader() {
            @Override
            public Vector load(int column, long[] wanted) {
              return Vectors.gather(
                  columns.get(column), column < keyCount ? keyIds : valueIds, count, workspace);
            }

            @Override
            public @Nullable EncodedColumn encoded(int column, long[] wanted) {
              return columns.get(column).presence() != null
                  ? null
                  : new DictionaryColumn(
                      columns.get(column), column < keyCount ? keyIds : valueIds, count, null);
            }
          });
    }
  }

  /** One thread's pairs. */
  private final class Marks {
    final GroupHashTable keys = new GroupHashTable(spec.keyTypes().subList(0, keyCount));
    final GroupHashTable values =
        new GroupHashTable(spec.keyTypes().subList(keyCount, spec.keys().size()));
    final BatchKeys keyIds = new BatchKeys(keys, spec.keys().subList(0, keyCount));
    final BatchKeys valueIds =
        new BatchKeys(values, spec.keys().subList(keyCount, spec.keys().size()));
    final BitMatrix matrix = new BitMatrix();

    /** The keys that the matrix has rows for. */
    int marked;

    boolean tryAdd(Batch batch, MemoryReservation memory, Workspace workspace) {
      int[] rows = keyIds.insert(batch, workspace);
      int[] columns = valueIds.insert(batch, workspace);
      long words = BitMatrix.wordsFor(keys.size(), values.size());
      long bytes =
          keys.retainedBytes()
              + values.retainedBytes()
              + keyIds.retainedBytes()
              + valueIds.retainedBytes();
      if (words > maxWords
          || Math.max(keys.size(), values.size()) > MAX_IDS
          || !memory.hold(bytes + Math.max(Long.BYTES * words, matrix.retainedBytes()))) {
        return false;
      }
      marked = keys.size();
      matrix.ensure(marked, values.size());
      OutOfLine.run(() -> matrix.set(rows, columns, batch.selection(), batch.size()));
      return true;
    }
  }

  private final class Local implements Workers.Sink {
    private final Workspace workspace = execution.newWorkspace();
    private final MemoryReservation memory =
        new MemoryReservation(execution, SHARES_PER_THREAD * execution.workers().threads());
    private final Workers.Sink sink = table.newSink();

    /** Null once the pairs go to the table. */
    @Nullable Marks marks = new Marks();

    @Override
    public void accept(Batch batch) {
      workspace.reset();
      int count = batch.selectedCount();
      if (count > 0
          && (marks == null
              || !marks.tryAdd(
                  count < batch.size() / 2 ? batch.compact(workspace) : batch,
                  memory,
                  workspace))) {
        giveUp();
        sink.accept(batch);
      }
    }

    void giveUp() {
      Marks own = marks;
      if (own != null) {
        BatchStream pairs =
            BatchStream.serial(pairs(own, List.of(new Part(own.matrix, own.marked, null, null))));
        for (Batch batch = pairs.next(); batch != null; batch = pairs.next()) {
          sink.accept(batch);
        }
        release();
      }
    }

    void release() {
      marks = null;
      memory.hold(0);
    }
  }
}
