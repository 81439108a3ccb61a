package dev.plimsoll.internal.plan;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.function.WindowKind;
import dev.plimsoll.internal.function.aggregate.AggregateFunction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One window function.
 *
 * @param arguments for LAG and LEAD: the value, a BIGINT distance and a default of the value's
 *     type. For NTILE a BIGINT; for NTH_VALUE the value and a BIGINT. For EWMA a DOUBLE, a constant
 *     DOUBLE weight or INTERVAL half-life, and a constant BOOLEAN.
 * @param aggregate the function, when the kind is AGGREGATE
 * @param filter a BOOLEAN column; an aggregate counts only rows where it is true
 * @param order the ORDER BY among the arguments, which orders each frame
 */
public record WindowCall(
    Column output,
    WindowKind kind,
    List<Column> arguments,
    @Nullable AggregateFunction aggregate,
    boolean distinct,
    @Nullable Column filter,
    boolean ignoreNulls,
    Frame frame,
    List<SortKey> order) {
  public WindowCall(
      Column output,
      WindowKind kind,
      List<Column> arguments,
      @Nullable AggregateFunction aggregate,
      boolean distinct,
      @Nullable Column filter,
      boolean ignoreNulls,
      Frame frame) {
    this(output, kind, arguments, aggregate, distinct, filter, ignoreNulls, frame, List.of());
  }

  public static PlimsollException badOffset(String unit) {
    return new PlimsollException(
        ErrorCode.INVALID_ARGUMENT,
        "The offset of a window's " + unit + " frame must not be negative or NULL");
  }

  /** What the offsets of a frame count: rows, the sort key's units, or groups of peers. */
  public enum Unit {
    ROWS,
    RANGE,
    GROUPS
  }

  /** The rows around the current one that its frame leaves out. */
  public enum Exclusion {
    NO_OTHERS,
    CURRENT_ROW,
    GROUP,
    TIES
  }

  /** The rows that a function sees for each row. */
  public record Frame(Unit unit, Bound start, Bound end, Exclusion exclusion) {
    /** The rows from the start of the partition to the current one. */
    public static final Frame RUNNING =
        new Frame(
            false, new Bound(Side.UNBOUNDED_PRECEDING, null), new Bound(Side.CURRENT_ROW, null));

    /** The frame of a window that names none, which takes in the current row's peers too. */
    public static final Frame DEFAULT = new Frame(true, RUNNING.start, RUNNING.end);

    /** Creates a ROWS frame, or with {@code range} a RANGE frame. */
    public Frame(boolean range, Bound start, Bound end) {
      this(range ? Unit.RANGE : Unit.ROWS, start, end, Exclusion.NO_OTHERS);
    }

    /** Returns whether the frame holds all of a row's peers or none, before any exclusion. */
    public boolean keepsPeers() {
      return unit != Unit.ROWS;
    }
  }

  /** Where a frame starts or ends. */
  public enum Side {
    UNBOUNDED_PRECEDING,
    PRECEDING,
    CURRENT_ROW,
    FOLLOWING,
    UNBOUNDED_FOLLOWING
  }

  /**
   * One end of a frame.
   *
   * @param value for PRECEDING and FOLLOWING. In a ROWS or GROUPS frame it is a BIGINT count. In a
   *     RANGE frame it is the sort key already moved by the offset, comparable with the key. Unless
   *     the key is NULL or a float, NULL means that it moved past the end of its type.
   */
  public record Bound(Side side, @Nullable Column value) {}
}
