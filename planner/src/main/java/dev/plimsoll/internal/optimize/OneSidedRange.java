package dev.plimsoll.internal.optimize;

import static dev.plimsoll.internal.plan.Plans.concat;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.function.WindowKind;
import dev.plimsoll.internal.function.aggregate.BuiltinAggregate;
import dev.plimsoll.internal.plan.AggregateCall;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import dev.plimsoll.internal.plan.RowOrder;
import dev.plimsoll.internal.plan.SortKey;
import dev.plimsoll.internal.plan.WindowCall;
import dev.plimsoll.kernels.Comparison;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Unnests a subquery that looks at all inner rows on one side of an outer value or on both, such as
 * a running total, the latest earlier rows or the mean of all others. As a join that has
 * quadratically many pairs; a sort has none.
 *
 * @param rows the inner rows, which do not depend on the outer row
 * @param keys the equalities between them and the outer row
 * @param bound the one inequality, with the inner operand on its left
 */
record OneSidedRange(Plan rows, List<Expr.Compare> keys, Expr.Compare bound, List<Expr> outputs) {
  private static final int LONG_RUN = 16;

  /** Returns a plan in this form, or null if it has another or is quicker as a join. */
  static @Nullable OneSidedRange of(Plan plan, List<Column> variables) {
    boolean[] blocked = {DependentJoin.callsVolatile(plan)};
    CorrelatedSubquery inner =
        CorrelatedSubquery.of(
            plan,
            false,
            part -> {
              blocked[0] = true;
              return new CorrelatedSubquery(part, List.of(), Exprs.refs(part.outputs()));
            });
    List<Expr.Compare> keys = new ArrayList<>();
    List<Expr.Compare> bounds = new ArrayList<>();
    for (Expr term : inner.conditions()) {
      if (!(term instanceof Expr.Compare(Comparison op, Expr left, Expr right))) {
        return null;
      }
      Expr.Compare test =
          Exprs.usesAny(left, variables)
              ? new Expr.Compare(op.swapped(), right, left)
              : new Expr.Compare(op, left, right);
      Expr outer = OuterDomain.widened(test.right(), test.left().type());
      Expr own =
          outer != null ? test.left() : OuterDomain.widened(test.left(), test.right().type());
      if (own == null
          || Exprs.usesAny(own, variables)
          || !variables.containsAll(Exprs.freeColumns(test.right()))) {
        return null;
      }
      (op == Comparison.EQUAL ? keys : bounds)
          .add(new Expr.Compare(test.op(), own, outer != null ? outer : test.right()));
    }
    if (blocked[0]
        || bounds.size() != 1
        || inner.outputs().stream().anyMatch(output -> Exprs.usesAny(output, variables))) {
      return null;
    }
    OneSidedRange range = new OneSidedRange(inner.rows(), keys, bounds.getFirst(), inner.outputs());
    return range.hasLongRuns() ? range : null;
  }

  /** Returns the inner rows that can match, with these columns and then those of the tests. */
  private Plan innerRows(List<Column> columns, List<Column> tested) {
    List<Expr> operands = tests().map(Expr.Compare::left).toList();
    return new Plan.Project(
        Plans.filter(
            rows,
            operands.stream()
                .<Expr>map(operand -> new Expr.Not(new Expr.IsNull(operand)))
                .toList()),
        concat(outputs, operands),
        concat(columns, tested));
  }

  private Stream<Expr.Compare> tests() {
    return Stream.concat(keys.stream(), Stream.of(bound));
  }

  private List<Column> testedColumns() {
    return tests().map(test -> new Column("key", test.left().type())).toList();
  }

  private List<Expr> outerOperands(Map<Column, Expr> bindings) {
    return tests().map(test -> Exprs.substitute(test.right(), bindings)).toList();
  }

  /** Returns whether the rows that pass the bound come first in descending order. */
  private boolean isLowerBound() {
    return bound.op().holds(1);
  }

  /**
   * Sorts the domain's rows in among the inner ones, and takes each aggregate over the inner rows
   * before them, or for {@code <>} over all but their peers. The result has the domain's columns
   * and the grouping's.
   */
  Plan totals(Plan.Aggregate group, Plan domain, Map<Column, Expr> bindings) {
    List<Column> arguments = group.input().outputs();
    List<Column> tested = testedColumns();
    List<Column> values = domain.outputs();
    Column isInner = new Column("inner", DataType.BOOLEAN);
    List<Column> all = concat(concat(arguments, tested), concat(values, List.of(isInner)));

    List<Expr> operands = outerOperands(bindings);
    Plan outer =
        new Plan.Project(
            Plans.filter(
                domain,
                operands.stream()
                    .<Expr>map(operand -> new Expr.Not(new Expr.IsNull(operand)))
                    .toList()),
            concat(
                concat(nulls(arguments), operands),
                concat(Exprs.refs(values), List.of(Expr.FALSE))),
            copies(all));
    Plan inner =
        Plans.extend(
            innerRows(copies(arguments), copies(tested)),
            concat(nulls(values), List.of(Expr.TRUE)),
            copies(all.subList(arguments.size() + tested.size(), all.size())));

    List<WindowCall> calls = new ArrayList<>();
    boolean bothSides = bound.op() == Comparison.NOT_EQUAL;
    WindowCall.Frame frame =
        new WindowCall.Frame(
            bothSides ? WindowCall.Unit.RANGE : WindowCall.Unit.ROWS,
            new WindowCall.Bound(WindowCall.Side.UNBOUNDED_PRECEDING, null),
            new WindowCall.Bound(
                bothSides ? WindowCall.Side.UNBOUNDED_FOLLOWING : WindowCall.Side.CURRENT_ROW,
                null),
            bothSides ? WindowCall.Exclusion.GROUP : WindowCall.Exclusion.NO_OTHERS);
    for (AggregateCall call : group.calls()) {
      // A call's own filter is NULL in the domain's rows.
      calls.add(
          new WindowCall(
              call.output(),
              WindowKind.AGGREGATE,
              call.arguments(),
              call.function(),
              false,
              call.filter() == null ? isInner : call.filter(),
              false,
              frame));
    }
    // The sign of a zero counts only after all keys, so equal values are ordered by their side.
    List<SortKey> order =
        List.of(
            new SortKey(tested.getLast(), isLowerBound(), false),
            new SortKey(isInner, bound.op().holds(0), false));
    Plan running =
        new Plan.Window(
            new Plan.Union(List.of(inner, outer), all),
            tested.subList(0, keys.size()),
            bothSides ? order.subList(0, 1) : order,
            calls);
    return Plans.keep(
        new Plan.Filter(running, new Expr.Not(isInner.ref())), concat(values, group.outputs()));
  }

  /** Returns whether a sort's first row is the inner row that is nearest to the bound. */
  boolean startsAtBound(Plan.Sort sort) {
    SortKey first = sort.keys().getFirst();
    Expr value = outputs.get(sort.outputs().indexOf(first.column()));
    return bound.op() != Comparison.NOT_EQUAL
        && first.descending() != isLowerBound()
        && Exprs.withoutWidening(value).equals(Exprs.withoutWidening(bound.left()));
  }

  /** Joins each of the domain's rows with the first row of a sort that {@link #startsAtBound}. */
  Plan nearest(Plan.Sort sort, Plan domain, Map<Column, Expr> bindings) {
    List<Column> tested = testedColumns();
    return nearest(
        firsts(innerRows(sort.outputs(), tested), tested, sort.keys()), tested, domain, bindings);
  }

  /** Of the rows with one value, only the first in the sort's order can be the nearest. */
  private static Plan firsts(Plan rows, List<Column> tested, List<SortKey> order) {
    Column number = new Column("row_number", DataType.BIGINT);
    return new Plan.Filter(
        RowOrder.numbered(rows, tested, order, number),
        new Expr.Compare(Comparison.EQUAL, number.ref(), new Expr.Literal(Value.of(1L))));
  }

  private Plan nearest(Plan rows, List<Column> right, Plan domain, Map<Column, Expr> bindings) {
    List<Column> left = testedColumns();
    return new Plan.AsofJoin(
        false,
        Plans.extend(domain, outerOperands(bindings), left),
        rows,
        left.subList(0, keys.size()),
        right.subList(0, keys.size()),
        bound.op().swapped(),
        left.getLast(),
        right.getLast());
  }

  /**
   * Like {@link #nearest}, for some rows after the first few. It numbers the rows of each key in
   * the sort's order, finds the nearest one's number, and joins the rows whose numbers follow.
   */
  Plan nearestFew(
      Plan.Sort sort, long skipped, long count, Plan domain, Map<Column, Expr> bindings) {
    List<Column> tested = testedColumns();
    Column place = new Column("place", DataType.BIGINT);
    Plan numbered =
        RowOrder.numbered(
            innerRows(sort.outputs(), tested), tested.subList(0, keys.size()), sort.keys(), place);
    Object key = new Object();
    double size = CardinalityEstimate.of(rows).rows();
    List<Column> stored = concat(tested, List.of(place));
    List<Column> read = copies(stored);
    List<Column> starts = testedColumns();
    AggregateCall first =
        SubqueryFunctions.aggregate(BuiltinAggregate.MIN, List.of(read.getLast()));
    Plan firsts =
        new Plan.Aggregate(
            new Plan.WorkTable(key, stored, read, size),
            read.subList(0, tested.size()),
            starts,
            List.of(first));
    List<Expr> terms = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      terms.add(new Expr.Compare(Comparison.EQUAL, starts.get(i).ref(), tested.get(i).ref()));
    }
    terms.add(
        new Expr.Compare(
            Comparison.GREATER_OR_EQUAL,
            place.ref(),
            SubqueryFunctions.plus(first.output(), skipped)));
    terms.add(
        new Expr.Compare(
            Comparison.LESS, place.ref(), SubqueryFunctions.plus(first.output(), skipped + count)));
    Plan joined =
        new Plan.Join(
            Plan.JoinKind.INNER,
            nearest(firsts, starts, domain, bindings),
            new Plan.WorkTable(key, numbered.outputs(), numbered.outputs(), size),
            Exprs.and(terms));
    return new Plan.With(
        key, numbered, new Plan.Sort(joined, List.of(new SortKey(place, false, false))));
  }

  /** Returns whether a value of the keys may have enough rows to repay a sort. */
  private boolean hasLongRuns() {
    CardinalityEstimate estimate = CardinalityEstimate.of(rows);
    return keys.stream().noneMatch(key -> estimate.hasShortRuns(key.left(), LONG_RUN));
  }

  private static List<Expr> nulls(List<Column> columns) {
    return columns.stream().map(column -> Exprs.nullOf(column.type())).toList();
  }

  private static List<Column> copies(List<Column> columns) {
    return columns.stream().map(Column::copy).toList();
  }
}
