package dev.plimsoll.internal.optimize.join;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.domain.Key;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.DomainPredicate;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import dev.plimsoll.internal.scan.RowSource;
import dev.plimsoll.internal.scan.ScanRequest;
import dev.plimsoll.kernels.LaneOrder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An estimate of a plan's row count, from its sources' row counts and bounds.
 *
 * @param columns what is known of the columns that come straight from a source
 */
public record CardinalityEstimate(double rows, Map<Column, Origin> columns) {

  /** A guess at how often a recursive CTE repeats. */
  private static final int ROUNDS = 100;

  private static final double UNKNOWN_SELECTIVITY = 0.25;
  private static final double UNKNOWN_POINT_SELECTIVITY = 0.05;

  /** The selectivity of a predicate function, such as LIKE. */
  private static final double TEST_SELECTIVITY = 0.1;

  private static final int MAX_POINTS = 1000;

  /** A column of a source. */
  public record Origin(RowSource source, int position) {
    double rows() {
      return Math.max(1, (double) source.estimatedRows());
    }

    /** Returns the column's first range of ordered keys, or null if it has no two bounds. */
    Domain.@Nullable Range bounds() {
      List<Domain.Range> ranges = source.bounds(position).ranges();
      return !ranges.isEmpty()
              && ranges.getFirst().from() instanceof Key.FixedWidth
              && ranges.getFirst().to() != null
          ? ranges.getFirst()
          : null;
    }

    DataType type() {
      return source.fields().get(position).type();
    }

    /** Returns the length of a run of keys, in the column's own units. */
    double width(long firstKey, long lastKey) {
      if (!type().isFloat()) {
        return (double) lastKey - (double) firstKey + 1;
      }
      return Double.longBitsToDouble(LaneOrder.FLOAT.lane(lastKey))
          - Double.longBitsToDouble(LaneOrder.FLOAT.lane(firstKey));
    }

    double distinct() {
      Domain.Range bounds = type().isFloat() ? null : bounds();
      return bounds == null
          ? rows()
          : Math.min(rows(), width(bounds.firstLongKey(), bounds.lastLongKey()));
    }
  }

  public CardinalityEstimate {
    rows = Math.clamp(rows, 1, 1e100);
  }

  public static CardinalityEstimate of(Plan plan) {
    return switch (plan) {
      case Plan.Scan scan -> {
        Map<Column, Origin> columns = new HashMap<>();
        for (int i = 0; i < scan.outputs().size(); i++) {
          if (scan.positions().get(i) != ScanRequest.ROW_ID) {
            columns.put(scan.outputs().get(i), new Origin(scan.source(), scan.positions().get(i)));
          }
        }
        yield new CardinalityEstimate((double) scan.source().estimatedRows(), columns);
      }
      case Plan.Values values -> new CardinalityEstimate(values.rows().size(), Map.of());
      case Plan.Filter filter -> of(filter.input()).filter(filter.condition());
      case Plan.Project project ->
          of(project.input()).rename(project.expressions(), project.outputs());
      case Plan.Aggregate group -> {
        CardinalityEstimate input = of(group.input());

        yield input
            .rename(Exprs.refs(group.keys()), group.keyOutputs())
            .withRows(input.groups(group.keys()));
      }
      case Plan.Join join -> {
        CardinalityEstimate left = of(join.left());
        CardinalityEstimate right = of(join.right());
        CardinalityEstimate inner = left.join(right, Exprs.conjuncts(join.condition()));
        yield switch (join.kind()) {
          case INNER -> inner;
          case LEFT -> inner.withRows(Math.max(inner.rows, left.rows));
          case RIGHT -> inner.withRows(Math.max(inner.rows, right.rows));
          case FULL -> inner.withRows(Math.max(inner.rows, left.rows + right.rows));
          case MARK -> left;
          case RIGHT_MARK -> right;
          case SEMI -> left.withRows(Math.min(inner.rows, left.rows));
          case RIGHT_SEMI -> right.withRows(Math.min(inner.rows, right.rows));
          case ANTI -> left.withRows(left.rows / 2);
          case RIGHT_ANTI -> right.withRows(right.rows / 2);
        };
      }
      case Plan.Limit limit -> {
        CardinalityEstimate input = of(limit.input());
        yield limit.limit() instanceof Expr.Literal(Value count) && !count.isNull()
            ? input.withRows(Math.min(input.rows, (double) count.raw()))
            : input;
      }
      case Plan.Sample sample -> {
        CardinalityEstimate input = of(sample.input());
        yield input.withRows(
            sample.unit() == Plan.SampleSize.ROWS
                ? Math.min(input.rows, sample.size())
                : input.rows * sample.size() / 100);
      }
      case Plan.Recursive loop ->
          new CardinalityEstimate(of(loop.seed()).rows + ROUNDS * of(loop.step()).rows, Map.of());
      case Plan.Union union ->
          new CardinalityEstimate(
              union.inputs().stream().mapToDouble(input -> of(input).rows).sum(), Map.of());
      case Plan.WorkTable table -> new CardinalityEstimate(table.estimatedRows(), Map.of());
      case Plan.With with -> of(with.body());
      case Plan.AsofJoin _,
          Plan.Speculative _,
          Plan.Sort _,
          Plan.Window _,
          Plan.Unnest _,
          Plan.Shared _ ->
          of(Plans.inputs(plan).getFirst());
    };
  }

  /** Assumes that the side with fewer distinct keys finds each of them on the other. */
  public CardinalityEstimate join(CardinalityEstimate other, List<Expr> terms) {
    Map<Column, Origin> both = new HashMap<>(columns);
    both.putAll(other.columns);
    CardinalityEstimate product = new CardinalityEstimate(rows * other.rows, both);
    double keys = 1;
    double mostKeys = 1;
    double selectivity = 1;
    for (Expr term : terms) {
      if (Exprs.isEquality(term)) {
        Origin left = product.origin(Exprs.children(term).getFirst());
        Origin right = product.origin(Exprs.children(term).getLast());
        // One side of an equality is usually a key of its table, so there are no more values than
        // that has rows.
        double tableRows =
            left == null || right == null
                ? Math.min(rows, other.rows)
                : Math.min(left.rows(), right.rows());
        double distinct =
            left != null && right != null && left.type().isInteger()
                ? Math.max(left.distinct(), right.distinct())
                : tableRows;
        keys *= distinct;
        mostKeys = Math.max(mostKeys, Math.max(distinct, tableRows));
      } else if (term instanceof Expr.Or or && InnerJoins.hasKey(or)) {
        selectivity *=
            Math.min(
                1,
                or.terms().stream()
                        .mapToDouble(option -> join(other, Exprs.conjuncts(option)).rows)
                        .sum()
                    / product.rows);
      } else {
        selectivity *= UNKNOWN_SELECTIVITY;
      }
    }
    return product.withRows(product.rows * selectivity / Math.min(keys, mostKeys));
  }

  /**
   * Returns the rows of the smallest source that one of some columns comes from, or 0 if one is
   * computed.
   */
  public double fewestSourceRows(Set<Column> some) {
    return some.stream()
        .map(columns::get)
        .mapToDouble(origin -> origin == null ? 0 : origin.rows())
        .min()
        .orElse(0);
  }

  private CardinalityEstimate filter(Expr condition) {
    List<DomainPredicate> restrictions = new ArrayList<>();
    double selectivity = 1;
    for (Expr written : Exprs.conjuncts(condition)) {
      Expr term = written instanceof Expr.Prefilter early ? early.condition() : written;
      DomainPredicate restriction = DomainPredicate.of(term);
      if (Exprs.any(
          term,
          part ->
              part instanceof Expr.Exists exists && Plans.outerColumns(exists.plan()).isEmpty())) {
        // A constant condition keeps all rows or none, and only the first case needs a good plan.
        continue;
      }
      if (restriction == null) {
        selectivity *=
            term instanceof Expr.Not
                ? 1 - UNKNOWN_SELECTIVITY
                : term instanceof Expr.Call ? TEST_SELECTIVITY : UNKNOWN_SELECTIVITY;
      } else {
        restrictions.add(restriction);
      }
    }
    for (DomainPredicate restriction : DomainPredicate.allOf(restrictions)) {
      selectivity *= selectivity(restriction);
    }
    return withRows(rows * selectivity);
  }

  private double selectivity(DomainPredicate restriction) {
    Domain wanted = restriction.whenTrue();
    Origin origin = origin(restriction.operand());
    Domain.Range bounds = origin == null ? null : origin.bounds();
    List<Key> points = wanted.points(MAX_POINTS);
    if (points != null) {
      double each =
          origin == null
              ? UNKNOWN_POINT_SELECTIVITY
              : bounds == null
                  ? Math.max(UNKNOWN_POINT_SELECTIVITY, 1 / origin.rows())
                  : 1 / origin.distinct();
      return Math.min(1, points.size() * each + (wanted.hasNull() ? UNKNOWN_POINT_SELECTIVITY : 0));
    }
    if (wanted.otherValues().points(MAX_POINTS) != null) {
      return 1 - UNKNOWN_POINT_SELECTIVITY;
    }
    if (origin == null || bounds == null) {
      return UNKNOWN_SELECTIVITY;
    }
    double covered = 0;
    for (Domain.Range range : wanted.ranges()) {
      long first = Math.max(range.firstLongKey(), bounds.firstLongKey());
      long last = Math.min(range.lastLongKey(), bounds.lastLongKey());
      covered += first > last ? 0 : origin.width(first, last);
    }
    double share = covered / origin.width(bounds.firstLongKey(), bounds.lastLongKey());
    return Double.isFinite(share) ? share : UNKNOWN_SELECTIVITY;
  }

  public double groups(Collection<Column> keys) {
    return Math.min(
        rows, keys.stream().mapToDouble(key -> distinct(key.ref())).reduce(1, (a, b) -> a * b));
  }

  private double distinct(Expr expr) {
    Origin origin = origin(expr);
    return origin == null ? rows : Math.min(rows, origin.distinct());
  }

  /**
   * Returns whether an expression seems to have few rows for each value. Only the dense range of a
   * source's column suggests that: strings, floats and scattered numbers may repeat any number of
   * times.
   */
  public boolean hasShortRuns(Expr expr, int longRun) {
    Origin origin = origin(expr);
    Domain.Range bounds = origin == null || origin.type().isFloat() ? null : origin.bounds();
    return origin != null
        && bounds != null
        && origin.width(bounds.firstLongKey(), bounds.lastLongKey()) <= longRun * origin.rows()
        && rows < longRun * distinct(expr);
  }

  private @Nullable Origin origin(Expr expr) {
    return Exprs.withoutWidening(expr) instanceof Expr.Ref ref ? columns.get(ref.column()) : null;
  }

  private CardinalityEstimate rename(List<Expr> expressions, List<Column> outputs) {
    Map<Column, Origin> renamed = new HashMap<>();
    for (int i = 0; i < outputs.size(); i++) {
      Origin origin = origin(expressions.get(i));
      if (origin != null) {
        renamed.put(outputs.get(i), origin);
      }
    }
    return new CardinalityEstimate(rows, renamed);
  }

  private CardinalityEstimate withRows(double otherRows) {
    return new CardinalityEstimate(otherRows, columns);
  }
}
