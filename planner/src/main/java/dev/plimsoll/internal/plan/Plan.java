package dev.plimsoll.internal.plan;

import static dev.plimsoll.internal.plan.Plans.concat;
import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.scan.RowSource;
import dev.plimsoll.kernels.Comparison;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A relational operation. A batch of its rows has one vector for each of its outputs, in order. */
public sealed interface Plan {
  List<Column> outputs();

  /** Reads the fields of a source at {@code positions}. */
  record Scan(RowSource source, List<Integer> positions, List<Column> outputs) implements Plan {}

  record Values(List<List<Expr>> rows, List<Column> outputs) implements Plan {}

  record Filter(Plan input, Expr condition) implements Plan {
    @Override
    public List<Column> outputs() {
      return input.outputs();
    }
  }

  /** Computes one expression for each output. An output that passes through may keep its column. */
  record Project(Plan input, List<Expr> expressions, List<Column> outputs) implements Plan {}

  /**
   * Groups rows; DISTINCT is a grouping without calls. Without keys it gives exactly one row.
   *
   * @param keyOutputs new columns, since a group's key is canonical and the rows behind it are not
   */
  record Aggregate(
      Plan input, List<Column> keys, List<Column> keyOutputs, List<AggregateCall> calls)
      implements Plan {
    @Override
    public List<Column> outputs() {
      return concat(keyOutputs, calls.stream().map(AggregateCall::output).toList());
    }
  }

  /**
   * Which rows a join gives. SEMI and ANTI give left rows only, and MARK each left row with whether
   * it has a match. Their RIGHT forms give right rows.
   */
  enum JoinKind {
    INNER,
    LEFT,
    RIGHT,
    FULL,
    SEMI,
    ANTI,
    MARK,
    RIGHT_SEMI,
    RIGHT_ANTI,
    RIGHT_MARK;

    /** Returns the kind that gives the same rows when the inputs change places. */
    public JoinKind mirrored() {
      return switch (this) {
        case INNER, FULL -> this;
        case LEFT -> RIGHT;
        case RIGHT -> LEFT;
        case SEMI -> RIGHT_SEMI;
        case RIGHT_SEMI -> SEMI;
        case ANTI -> RIGHT_ANTI;
        case RIGHT_ANTI -> ANTI;
        case MARK -> RIGHT_MARK;
        case RIGHT_MARK -> MARK;
      };
    }

    /** Returns whether left rows without a match are in the result. */
    public boolean keepsUnmatchedLeft() {
      return this == LEFT || this == FULL || this == ANTI || this == MARK;
    }

    public boolean keepsUnmatchedRight() {
      return mirrored().keepsUnmatchedLeft();
    }
  }

  /**
   * Joins on any condition; a cross join's is TRUE. The right side is the one held in memory. In a
   * bound plan it may refer to the left side's columns, which makes the join lateral.
   *
   * @param mark the BOOLEAN that a mark join adds, which is never NULL
   */
  record Join(JoinKind kind, Plan left, Plan right, Expr condition, @Nullable Column mark)
      implements Plan {
    public Join(JoinKind kind, Plan left, Plan right, Expr condition) {
      this(kind, left, right, condition, null);
    }

    /** Returns this join with other inputs and another condition. */
    public Join with(Plan otherLeft, Plan otherRight, Expr otherCondition) {
      return new Join(kind, otherLeft, otherRight, otherCondition, mark);
    }

    /** Returns the join with its inputs, and so its outputs, in the other order. */
    public Join mirrored() {
      return new Join(kind.mirrored(), right, left, condition, mark);
    }

    @Override
    public List<Column> outputs() {
      return switch (kind) {
        case SEMI, ANTI -> left.outputs();
        case RIGHT_SEMI, RIGHT_ANTI -> right.outputs();
        case MARK -> concat(left.outputs(), List.of(requireNonNull(mark)));
        case RIGHT_MARK -> concat(right.outputs(), List.of(requireNonNull(mark)));
        case INNER, LEFT, RIGHT, FULL -> concat(left.outputs(), right.outputs());
      };
    }
  }

  /**
   * Gives each left row the nearest right row with equal keys for which {@code leftTime op
   * rightTime}.
   *
   * @param kind INNER, LEFT, RIGHT or FULL
   * @param nullSafeKeys how many of the keys, from the first on, match NULL with NULL
   * @param tolerance a test of a pair that no farther row passes once one fails
   * @param condition any other test of a pair; the search passes over the rows that fail it
   */
  record AsofJoin(
      JoinKind kind,
      Plan left,
      Plan right,
      List<Column> leftKeys,
      List<Column> rightKeys,
      int nullSafeKeys,
      Comparison op,
      Column leftTime,
      Column rightTime,
      Expr tolerance,
      Expr condition)
      implements Plan {
    public AsofJoin {
      List<Expr> bounds = Exprs.conjuncts(tolerance);
      condition =
          Exprs.and(
              Exprs.conjuncts(condition).stream().filter(test -> !bounds.contains(test)).toList());
    }

    /** Creates an inner or LEFT join on equal keys alone. */
    public AsofJoin(
        boolean outer,
        Plan left,
        Plan right,
        List<Column> leftKeys,
        List<Column> rightKeys,
        Comparison op,
        Column leftTime,
        Column rightTime) {
      this(
          outer ? JoinKind.LEFT : JoinKind.INNER,
          left,
          right,
          leftKeys,
          rightKeys,
          0,
          op,
          leftTime,
          rightTime,
          Expr.TRUE,
          Expr.TRUE);
    }

    public AsofJoin with(Plan otherLeft, Plan otherRight) {
      return with(otherLeft, otherRight, leftKeys, rightKeys);
    }

    public AsofJoin with(Plan otherLeft, Plan otherRight, List<Column> lefts, List<Column> rights) {
      return new AsofJoin(
          kind,
          otherLeft,
          otherRight,
          lefts,
          rights,
          nullSafeKeys,
          op,
          leftTime,
          rightTime,
          tolerance,
          condition);
    }

    public AsofJoin testing(Expr otherTolerance, Expr otherCondition) {
      return new AsofJoin(
          kind,
          left,
          right,
          leftKeys,
          rightKeys,
          nullSafeKeys,
          op,
          leftTime,
          rightTime,
          otherTolerance,
          otherCondition);
    }

    @Override
    public List<Column> outputs() {
      return concat(left.outputs(), right.outputs());
    }
  }

  record Sort(Plan input, List<SortKey> keys) implements Plan {
    @Override
    public List<Column> outputs() {
      return input.outputs();
    }
  }

  /**
   * Skips and limits rows. Both counts are BIGINT and refer to no input column; NULL leaves one
   * out.
   */
  record Limit(Plan input, Expr limit, Expr offset) implements Plan {
    @Override
    public List<Column> outputs() {
      return input.outputs();
    }
  }

  /**
   * Keeps the rows with the smallest draws, in order. It reads its input twice, first to count, so
   * that is a repeatable scan of columns which refers to no outer query.
   *
   * @param size a percentage or a count of rows
   * @param blockRows the consecutive rows that share a draw, a power of two
   * @param seed its raw value counts; it refers to no column
   */
  record Sample(Plan input, SampleSize unit, double size, int blockRows, Expr seed)
      implements Plan {
    public Sample with(Plan otherInput, Expr otherSeed) {
      return new Sample(otherInput, unit, size, blockRows, otherSeed);
    }

    @Override
    public List<Column> outputs() {
      return input.outputs();
    }
  }

  /** What a sample's size states: each row's chance, the exact share, or the number of rows. */
  enum SampleSize {
    CHANCE,
    SHARE,
    ROWS
  }

  /** Adds the results of window functions that share one partitioning and order. */
  record Window(Plan input, List<Column> partition, List<SortKey> order, List<WindowCall> calls)
      implements Plan {
    @Override
    public List<Column> outputs() {
      return concat(input.outputs(), calls.stream().map(WindowCall::output).toList());
    }
  }

  /**
   * UNION ALL of inputs whose outputs have the types of {@code outputs}. The other set operations
   * are groupings over it.
   */
  record Union(List<Plan> inputs, List<Column> outputs) implements Plan {}

  /**
   * Repeats each row for the elements of its lists, side by side; a shorter list is padded with
   * NULL. Without elements, the only list is instead a BIGINT that says how often.
   *
   * @param byElement whether the only list is a constant, and only the rows of each element need
   *     keep their order
   */
  record Unnest(Plan input, List<Column> lists, List<Column> elements, boolean byElement)
      implements Plan {
    @Override
    public List<Column> outputs() {
      return concat(input.outputs(), elements);
    }
  }

  /**
   * One reference to rows that are computed once, such as a volatile CTE. References share a {@code
   * key}, which is equal only to itself, and each has its own outputs. The input refers to no outer
   * query.
   */
  record Shared(Object key, Plan input, List<Column> outputs) implements Plan {}

  /**
   * The rows of {@code seed}, and then those of {@code step} for as long as it gives any. The step
   * reads the round before it as the {@link WorkTable} of the key, which stores these outputs.
   *
   * @param distinct whether to drop the rows that an earlier round gave
   */
  record Recursive(
      Object key,
      Plan seed,
      Plan step,
      boolean distinct,
      List<Column> outputs,
      @Nullable Quota quota)
      implements Plan {}

  /**
   * Ends the recursion of each value of some keys once it has given enough rows, as a LIMIT would.
   *
   * @param weight a BIGINT output: how many rows each one counts for
   * @param needed a BIGINT output, which is the same in all rows
   */
  record Quota(List<Column> keys, Column weight, Column needed) {}

  /** The rows of {@code body}, which reads the definition's as the {@link WorkTable} of the key. */
  record With(Object key, Plan definition, Plan body) implements Plan {
    @Override
    public List<Column> outputs() {
      return body.outputs();
    }
  }

  /**
   * Reads rows that something around it holds: a {@link With}, a {@link Recursive}, or the
   * evaluator of a subquery.
   *
   * @param stored the holder's column for each output
   */
  record WorkTable(Object key, List<Column> stored, List<Column> outputs, double estimatedRows)
      implements Plan {}

  /**
   * The rows of a plan that computes more than the query asks for, and so may meet an error that
   * the query does not have. If it meets any, the fallback runs in its place.
   *
   * @param fallback is optimized only then, so it is not among the node's inputs
   */
  record Speculative(Plan input, Plan fallback) implements Plan {
    @Override
    public List<Column> outputs() {
      return input.outputs();
    }
  }
}
