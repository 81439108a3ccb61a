package dev.plimsoll.internal.function.aggregate;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.sort.RowSorter;
import dev.plimsoll.internal.sort.SortColumn;
import dev.plimsoll.kernels.Masks;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps each group's values, of any type, and makes its result from all of them. */
class ValueCollector extends ArrayAccumulator {
  /** Makes the result of a group that is not empty. */
  @FunctionalInterface
  interface Finisher {
    void append(Vector values, int[] rows, VectorBuilder out);

    /** Returns the rows of a group, in any order, that {@link #append} needs. Null means all. */
    default int @Nullable [] relevantRows(Vector values) {
      return null;
    }

    /** See {@link Accumulator#picksCommonest}. */
    default boolean picksCommonest() {
      return false;
    }

    /** See {@link Accumulator#sliding}. */
    default @Nullable Sliding sliding() {
      return null;
    }
  }

  /** Rows wait until each group has about this many, and are then sorted by group. */
  private static final int WAITING_ROWS_PER_GROUP = 64;

  private static final int MIN_WAITING_ROWS = 1 << 15;
  private static final int MAX_WAITING_ROWS = 1 << 20;

  private static final int NODE_BYTES = 24;

  /** A group's rows, as a rope. It never changes, so merged groups share it. */
  private sealed interface Rows {
    int count();
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Run(@Nullable Vector[] columns, int from, int count) implements Rows {}

  private record Both(Rows first, Rows second, int count) implements Rows {}

  private final DataType result;
  private final boolean keepsNull;
  private final Finisher finisher;

  /** The order in which the finisher gets a group's rows. */
  private final List<SortColumn> terms;

  /** The waiting rows by argument: the first, and those that the order reads. */
  private final @Nullable VectorBuilder[] columns;

  private int[] waitingGroups = {};
  private volatile int waitingRows;
  private @Nullable Rows[] members = new Rows[0];
  private long storedBytes;

  /** The finisher gets the rows in any order, until {@link #inRowOrder} gives one. */
  ValueCollector(DataType input, DataType result, boolean keepsNull, Finisher finisher) {
    this(List.of(input), List.of(), result, keepsNull, finisher);
  }

  private ValueCollector(
      List<DataType> types,
      List<SortColumn> terms,
      DataType result,
      boolean keepsNull,
      Finisher finisher) {
    this.result = result;
    this.keepsNull = keepsNull;
    this.finisher = finisher;
    this.terms = terms;
    columns = new VectorBuilder[types.size()];
    for (SortColumn term : terms) {
      columns[term.column()] = new VectorBuilder(types.get(term.column()));
    }
    columns[0] = new VectorBuilder(types.getFirst());
  }

  /** Returns an empty collector for an ordered function with these parameters. */
  Accumulator inRowOrder(List<DataType> parameters) {
    return orderedBy(List.of(), withOrdinal(parameters));
  }

  @Override
  public Accumulator orderedBy(List<SortColumn> orderBy, List<DataType> types) {
    List<SortColumn> order = new ArrayList<>(orderBy);
    order.add(SortColumn.ascending(types.size() - 1));
    return new ValueCollector(types, order, result, keepsNull, finisher);
  }

  @Override
  public boolean picksCommonest() {
    return finisher.picksCommonest();
  }

  static void list(Vector values, int[] rows, VectorBuilder out) {
    out.child(0).appendRows(values, rows, 0, rows.length);
    out.endList(rows.length);
  }

  static Finisher joiner(String separator) {
    byte[] between = separator.getBytes(StandardCharsets.UTF_8);
    return (values, rows, out) -> {
      BytesVector strings = (BytesVector) values;
      long length = (rows.length - 1L) * between.length;
      for (int row : rows) {
        length += strings.length(row);
      }
      if (length > Integer.MAX_VALUE - 64) {
        throw new PlimsollException(
            ErrorCode.LIMIT_EXCEEDED, "The result of string_agg is too long: the limit is 2 GB");
      }
      ByteBuffer text = ByteBuffer.allocate((int) length);
      for (int i = 0; i < rows.length; i++) {
        text.put(between, 0, i == 0 ? 0 : between.length)
            .put(strings.heap(), strings.offset(rows[i]), strings.length(rows[i]));
      }
      out.appendBytes(text.array(), 0, (int) length);
    };
  }

  @Override
  protected void grow(int from, int to) {
    members = Arrays.copyOf(members, to);
  }

  @Override
  public void add(int[] groups, Vector[] arguments, int size, long[] rows, Workspace workspace) {
    int[] kept = workspace.ints(size);
    int count =
        Masks.toRows(keepsNull ? rows : Vectors.present(arguments[0], rows, workspace), size, kept);
    int first = waitingRows;
    if (waitingGroups.length < first + count) {
      waitingGroups = Arrays.copyOf(waitingGroups, 2 * (first + count));
    }
    for (int i = 0; i < count; i++) {
      waitingGroups[first + i] = groups[kept[i]];
    }
    for (int column = 0; column < columns.length; column++) {
      VectorBuilder builder = columns[column];
      if (builder != null) {
        builder.appendRows(arguments[column], kept, 0, count);
      }
    }
    waitingRows = first + count;
    long enough = (long) WAITING_ROWS_PER_GROUP * groupCount();
    if (first + count
        >= Math.max(groupCount(), Math.clamp(enough, MIN_WAITING_ROWS, MAX_WAITING_ROWS))) {
      distribute();
    }
  }

  @Override
  public boolean reads(int argument) {
    return argument < columns.length && columns[argument] != null;
  }

  @Override
  public void seal() {
    if (waitingRows > 0) {
      distribute();
    }
  }

  /**
   * Gives the waiting rows to their groups, by a counting sort. Several readers may ask at once.
   */
  private synchronized void distribute() {
    int count = waitingRows;
    int[] ends = new int[groupCount() + 1];
    for (int row = 0; row < count; row++) {
      ends[waitingGroups[row] + 1]++;
    }
    for (int group = 0; group < groupCount(); group++) {
      ends[group + 1] += ends[group];
    }
    int[] sorted = new int[count];
    for (int row = 0; row < count; row++) {
      sorted[ends[waitingGroups[row]]++] = row;
    }
    @Nullable Vector[] stored = new Vector[columns.length];
    for (int column = 0; column < columns.length; column++) {
      VectorBuilder builder = columns[column];
      if (builder != null) {
        VectorBuilder copy =
            new VectorBuilder(builder.type(), count).appendRows(builder.build(), sorted, 0, count);
        stored[column] = copy.build();
        storedBytes += copy.retainedBytes();
        builder.clear();
      }
    }
    for (int group = 0, from = 0; group < groupCount(); from = ends[group++]) {
      if (ends[group] > from) {
        link(group, new Run(stored, from, ends[group] - from));
      }
    }
    waitingRows = 0;
  }

  private void link(int group, Rows more) {
    Rows known = members[group];
    members[group] =
        known == null
            ? more
            : new Both(known, more, groupSize((long) known.count() + more.count()));
    storedBytes += 2 * NODE_BYTES;
  }

  @Override
  public void merge(Accumulator other, int[] from, int[] into, int count) {
    other.seal();
    for (int i = 0; i < count; i++) {
      Rows rows = ((ValueCollector) other).members[from[i]];
      if (rows != null) {
        link(into[i], rows);
      }
    }
  }

  @Override
  public Vector finish(int firstGroup, int count, Workspace workspace) {
    seal();
    VectorBuilder out = new VectorBuilder(result, count);
    RowSorter sorter = new RowSorter(terms);
    Workspace scratch = new Workspace(workspace.kernels());
    GroupReader reader = new GroupReader();
    for (int group = firstGroup; group < firstGroup + count; group++) {
      Rows rows = members[group];
      if (rows == null) {
        out.appendNull();
        continue;
      }
      scratch.reset();
      reader.start(rows);
      Vector values = reader.column(0);
      int[] some = finisher.relevantRows(values);
      int size = some == null ? values.size() : some.length;
      int[] sorted =
          Arrays.copyOf(
              sorter.sort(
                  size,
                  column ->
                      some == null
                          ? reader.column(column)
                          : Vectors.gather(reader.column(column), some, size, scratch)),
              size);
      for (int i = 0; some != null && i < size; i++) {
        sorted[i] = some[sorted[i]];
      }
      finisher.append(values, sorted, out);
    }
    return out.build();
  }

  /** Puts one group's runs together, a column at a time, in room that the next group reuses. */
  private final class GroupReader {
    private final List<Run> runs = new ArrayList<>();
    private final List<Rows> pending = new ArrayList<>();
    private final @Nullable VectorBuilder[] builders = new VectorBuilder[columns.length];
    private final @Nullable Vector[] built = new Vector[columns.length];

    void start(Rows rows) {
      runs.clear();
      Arrays.fill(built, null);
      for (pending.add(rows); !pending.isEmpty(); ) {
        switch (pending.removeLast()) {
          case Run run -> runs.add(run);
          case Both both -> {
            pending.add(both.second);
            pending.add(both.first);
          }
        }
      }
    }

    Vector column(int column) {
      Vector known = built[column];
      if (known != null) {
        return known;
      }
      VectorBuilder builder = builders[column];
      if (builder == null) {
        builder = new VectorBuilder(requireNonNull(columns[column]).type());
        builders[column] = builder;
      }
      builder.clear();
      for (Run run : runs) {
        builder.appendRange(requireNonNull(run.columns[column]), run.from, run.count);
      }
      Vector whole = builder.build();
      built[column] = whole;
      return whole;
    }
  }

  @Override
  public boolean isHolistic() {
    return true;
  }

  @Override
  public @Nullable Sliding sliding() {
    return finisher.sliding();
  }

  @Override
  public long retainedBytes() {
    long bytes = storedBytes + 4L * (members.length + waitingGroups.length);
    for (VectorBuilder column : columns) {
      bytes += column == null ? 0 : column.retainedBytes();
    }
    return bytes;
  }
}
