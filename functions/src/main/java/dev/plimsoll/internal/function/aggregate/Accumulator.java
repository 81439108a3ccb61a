package dev.plimsoll.internal.function.aggregate;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.EncodedColumn;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.sort.SortColumn;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One aggregate's state for all groups, by dense id, for one thread.
 *
 * <p>The mask {@code rows} says which rows count. NULL arguments are among them, and are the
 * accumulator's to skip.
 */
public interface Accumulator extends AggregateResults {
  /**
   * Makes room for the groups 0 to {@code groups - 1}; new ones are empty. Cheap to call for each
   * batch.
   */
  void ensureGroups(int groups);

  /**
   * Adds each row to the group {@code groups[row]}, which is a valid id even in rows that do not
   * count.
   */
  void add(int[] groups, Vector[] arguments, int size, long[] rows, Workspace workspace);

  /**
   * Adds the rows that it can without decoding their arguments, and returns the mask of the others.
   * Without {@code groups}, all rows are of {@code group}.
   */
  default long[] addEncoded(
      int @Nullable [] groups,
      int group,
      EncodedColumn[] arguments,
      int size,
      long[] rows,
      Workspace workspace) {
    return rows;
  }

  /**
   * Returns those of the rows that may change the state, and which must then be added. It loads
   * only the arguments that tell. Without {@code groups}, all rows are of {@code group}.
   */
  default long[] contenders(
      int @Nullable [] groups, int group, Batch arguments, long[] rows, Workspace workspace) {
    return rows;
  }

  /** Returns false for a constant argument that was taken when the function was resolved. */
  default boolean reads(int argument) {
    return true;
  }

  /** Adds the rows to one group. */
  default void addAll(int group, Vector[] arguments, int size, long[] rows, Workspace workspace) {
    int[] groups = workspace.ints(size);
    Arrays.fill(groups, 0, size, group);
    add(groups, arguments, size, rows, workspace);
  }

  /**
   * Adds the group {@code from[i]} of another accumulator of the same function to the group {@code
   * into[i]}. The other is only read, so threads may merge different groups of it at once. It may
   * also be this one: the pairs, each of two different groups, are then merged in order.
   */
  void merge(Accumulator other, int[] from, int[] into, int count);

  /**
   * Returns the results that another accumulator would give for the same rows, if this state holds
   * all that they need.
   */
  default @Nullable AggregateResults resultsOf(Accumulator other) {
    return null;
  }

  /**
   * Returns an empty accumulator of the same ordered function, for a call with an ORDER BY.
   *
   * @param terms the order, over the arguments
   * @param types those of the arguments: the parameters, then the keys, then the row ordinal
   */
  default Accumulator orderedBy(List<SortColumn> terms, List<DataType> types) {
    throw new UnsupportedOperationException("The function does not depend on row order");
  }

  /** Returns whether it keeps every row, so that most of its work is in finishing. */
  default boolean isHolistic() {
    return false;
  }

  /**
   * Returns accumulators of the same function that keep no rows, if there are such. They fail in
   * finishing where they cannot prove a result.
   */
  default @Nullable Supplier<Accumulator> bounded() {
    return null;
  }

  /**
   * Returns whether the result is the commonest value, the first of equally common ones. A grouping
   * then counts the values itself, and does not keep every row.
   */
  default boolean picksCommonest() {
    return false;
  }

  /** Returns whether it keeps the one row that is last, or greatest by some argument. */
  default boolean picksGreatest() {
    return false;
  }

  /** Does the work that is pending, so that threads that read the state need not wait for it. */
  default void seal() {}

  long retainedBytes();

  /**
   * Gives the accumulator spill space, which does not count among the {@link #retainedBytes},
   * before any row is added.
   */
  default void use(SpillContext spillContext) {}

  /** A total that windows can take as the difference of two running ones. */
  enum Total {
    /** The number of rows without a NULL argument. */
    ROWS,
    /** The sum of the argument's raw values, which is NULL without any. */
    RAW_VALUES
  }

  /** Returns the total that the result is, if it is one. */
  default @Nullable Total total() {
    return null;
  }

  /**
   * Returns the results for many short ranges of rows that lie close together, or null if it has no
   * quick way to. It does not use the state.
   *
   * @param counted the mask of the rows that count, or null if all do
   */
  default @Nullable Vector ofRanges(
      List<Vector> arguments,
      long @Nullable [] counted,
      int[] starts,
      int[] ends,
      int count,
      Workspace workspace) {
    return null;
  }

  /** Returns a state for a sliding frame, or null if this function cannot take a row out again. */
  default @Nullable Sliding sliding() {
    return null;
  }

  /** An accumulator whose small states can travel as values, so that it can work in two steps. */
  interface Portable extends Accumulator {
    int MAX_STATE_BYTES = 1 << 12;

    /** Writes a group's state. Threads may write different groups at once. */
    void writeState(int group, ByteBuffer out);

    /** Merges a state, which fills the rest of the buffer, into a group. */
    void addState(int group, ByteBuffer in);
  }

  /** The state of one window frame, which rows enter and leave in any order, at little cost. */
  interface Sliding {
    void add(Vector[] arguments, int row);

    /** Removes a row that was added. The state is exactly as if it had never been. */
    void remove(Vector[] arguments, int row);

    void appendResult(VectorBuilder out);
  }
}
