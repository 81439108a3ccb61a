package dev.plimsoll.internal.optimize;

import static dev.plimsoll.internal.plan.Plans.concat;
import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.function.WindowKind;
import dev.plimsoll.internal.function.aggregate.BuiltinAggregate;
import dev.plimsoll.internal.optimize.join.CardinalityEstimate;
import dev.plimsoll.internal.plan.AggregateCall;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import dev.plimsoll.internal.plan.RowOrder;
import dev.plimsoll.internal.plan.RowRange;
import dev.plimsoll.internal.plan.SortKey;
import dev.plimsoll.internal.plan.WindowCall;
import dev.plimsoll.kernels.Comparison;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Unnests a subquery that looks at all inner rows on one side of an outer value, on both, or
 * between two. Examples are a running total, the latest earlier rows, the mean of all others and a
 * rolling mean. As a join that has quadratically many pairs; a sort has none.
 *
 * @param rows the inner rows, which do not depend on the outer row
 * @param keys the equalities between them and the outer row
 * @param bound an inequality, with the inner operand on its left
 * @param floor a lower bound on the same operand, if {@code bound} is an upper one
 */
record CorrelatedRange(
    Plan rows,
    List<Expr.Compare> keys,
    Expr.Compare bound,
    Expr.@Nullable Compare floor,
    List<Expr> outputs) {
  /**
   * A band may be narrow, and then it is quick as a join. So it is sorted only if it could be slow.
   */
  private static final int LONG_BAND = 1024;

  private static final int LONG_RUN = 16;

  /** Returns a plan in this form, or null if it has another or is quicker as a join. */
  static @Nullable CorrelatedRange of(Plan plan, List<Column> variables) {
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
    List<Expr.Compare> nullSafeKeys = new ArrayList<>();
    for (Expr term : inner.conditions()) {
      Expr.Compare written = Exprs.asComparison(term);
      if (written == null) {
        return null;
      }
      Expr.Compare test = Exprs.usesAny(written.left(), variables) ? written.swapped() : written;
      Expr outer = OuterDomain.widened(test.right(), test.left().type());
      Expr own =
          outer != null ? test.left() : OuterDomain.widened(test.left(), test.right().type());
      if (own == null
          || Exprs.usesAny(own, variables)
          || !variables.containsAll(Exprs.freeColumns(test.right()))) {
        return null;
      }
      (term instanceof Expr.NotDistinct
              ? nullSafeKeys
              : test.op() == Comparison.EQUAL ? keys : bounds)
          .add(new Expr.Compare(test.op(), own, outer != null ? outer : test.right()));
    }
    if (blocked[0]
        || bounds.isEmpty()
        || (bounds.size() > 1 && !isBand(bounds))
        || inner.outputs().stream().anyMatch(output -> Exprs.usesAny(output, variables))) {
      return null;
    }
    bounds.sort(Comparator.comparing(test -> test.op().holds(1)));
    CardinalityEstimate estimate = CardinalityEstimate.of(inner.rows());
    int longRun = bounds.size() == 1 ? LONG_RUN : LONG_BAND;
    if (concat(keys, nullSafeKeys).stream()
        .anyMatch(key -> estimate.hasShortRuns(key.left(), longRun))) {
      return null;
    }
    for (Expr.Compare key : nullSafeKeys) {
      keys.add(
          new Expr.Compare(
              Comparison.EQUAL,
              SubqueryFunctions.row(List.of(key.left())),
              SubqueryFunctions.row(List.of(key.right()))));
    }
    return new CorrelatedRange(
        inner.rows(),
        keys,
        bounds.getFirst(),
        bounds.size() == 1 ? null : bounds.getLast(),
        inner.outputs());
  }

  private static boolean isBand(List<Expr.Compare> bounds) {
    Expr.Compare one = bounds.getFirst();
    Expr.Compare other = bounds.getLast();
    return bounds.size() == 2
        && one.op().holds(1) != other.op().holds(1)
        && one.op().holds(-1) != other.op().holds(-1)
        && one.left().type().layout() == Layout.FIXED_WIDTH
        && other.left().type().layout() == Layout.FIXED_WIDTH
        && Exprs.withoutWidening(one.left()).equals(Exprs.withoutWidening(other.left()));
  }

  /** Returns the inner rows that can match, with these columns and then those of the tests. */
  private Plan innerRows(List<Column> columns, List<Column> tested) {
    List<Expr> operands = tests().map(Expr.Compare::left).toList();
    return new Plan.Project(
        withoutNulls(rows, operands), concat(outputs, operands), concat(columns, tested));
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
   * before them, over those in their band, or for {@code <>} over all but their peers. The result
   * has the domain's columns and the grouping's. Returns null if a join is as quick.
   */
  @Nullable Plan totals(Plan.Aggregate group, Plan domain, Map<Column, Expr> bindings) {
    if (!group.calls().stream().allMatch(this::canAccumulate)) {
      return null;
    }
    if (floor == null) {
      return totals(group, domain, bindings, Exprs.nullOf(DataType.BIGINT));
    }
    if (hasFewBands(domain)) {
      return null;
    }
    // A frame holds both its ends. Among ordered keys, those of an open band are one step inside.
    Expr least = SubqueryFunctions.orderedKey(floor.right(), floor.op().holds(0) ? 0 : 1);
    Expr most = SubqueryFunctions.orderedKey(bound.right(), bound.op().holds(0) ? 0 : -1);
    Expr isOpen =
        new Expr.Compare(
            floor.op().holds(0) && bound.op().holds(0) ? Comparison.LESS_OR_EQUAL : Comparison.LESS,
            floor.right(),
            bound.right());
    Expr hasRoom =
        Exprs.and(List.of(isOpen, new Expr.Compare(Comparison.LESS_OR_EQUAL, least, most)));
    Expr.Compare ceiling =
        new Expr.Compare(
            Comparison.LESS_OR_EQUAL, SubqueryFunctions.orderedKey(bound.left(), 0), most);
    return new CorrelatedRange(rows, keys, ceiling, floor, outputs)
        .totals(
            group,
            new Plan.Filter(domain, Exprs.substitute(hasRoom, bindings)),
            bindings,
            Exprs.substitute(least, bindings));
  }

  private Plan totals(Plan.Aggregate group, Plan domain, Map<Column, Expr> bindings, Expr least) {
    List<Column> arguments = group.input().outputs();
    List<Column> tested = testedColumns();
    List<Column> values = domain.outputs();
    Column start = new Column("start", DataType.BIGINT);
    Column isInner = new Column("inner", DataType.BOOLEAN);
    List<Column> all = concat(concat(arguments, tested), concat(values, List.of(start, isInner)));
    List<Expr> operands = outerOperands(bindings);
    Plan outer =
        new Plan.Project(
            withoutNulls(domain, operands),
            concat(
                concat(nulls(arguments), operands),
                concat(Exprs.refs(values), List.of(least, Expr.FALSE))),
            Column.copies(all));
    Plan inner =
        Plans.extend(
            innerRows(Column.copies(arguments), Column.copies(tested)),
            concat(nulls(values), List.of(Exprs.nullOf(DataType.BIGINT), Expr.TRUE)),
            Column.copies(all.subList(arguments.size() + tested.size(), all.size())));
    Plan both = new Plan.Union(List.of(inner, outer), all);
    List<Column> partition = tested.subList(0, keys.size());
    List<SortKey> order = List.of(new SortKey(tested.getLast(), isLowerBound(), false));
    WindowCall.Frame frame = WindowCall.Frame.RUNNING;
    if (floor != null) {
      // An inner row's result is not used. It takes the start of an earlier frame, so that the
      // frames slide.
      AggregateCall latest = AggregateCall.of(BuiltinAggregate.MAX, List.of(start));
      Column from = start.copy();
      both =
          Plans.extend(
              new Plan.Window(both, partition, order, List.of(over(latest, null, frame))),
              List.of(
                  new Expr.Coalesce(Exprs.refs(List.of(start, latest.output(), tested.getLast())))),
              List.of(from));
      frame =
          new WindowCall.Frame(
              true, new WindowCall.Bound(WindowCall.Side.PRECEDING, from), frame.end());
    } else if (bound.op() == Comparison.NOT_EQUAL) {
      frame =
          new WindowCall.Frame(
              WindowCall.Unit.RANGE,
              frame.start(),
              new WindowCall.Bound(WindowCall.Side.UNBOUNDED_FOLLOWING, null),
              WindowCall.Exclusion.GROUP);
    } else {
      // The sign of a zero counts only after all keys, so equal values are ordered by their side.
      order = concat(order, List.of(new SortKey(isInner, bound.op().holds(0), false)));
    }
    List<WindowCall> calls = new ArrayList<>();
    for (AggregateCall call : group.calls()) {
      // A call's own filter is NULL in the domain's rows.
      calls.add(over(call, call.filter() == null ? isInner : call.filter(), frame));
    }
    return Plans.keep(
        new Plan.Filter(
            new Plan.Window(both, partition, order, calls), new Expr.Not(isInner.ref())),
        concat(values, group.outputs()));
  }

  /** Returns whether an aggregate is about as quick over these frames as over a group. */
  private boolean canAccumulate(AggregateCall call) {
    DataType result = call.output().type();
    boolean hasGap = bound.op() == Comparison.NOT_EQUAL;
    // A list or a joined string is as long as its frame.
    return call.order().isEmpty()
        && !result.isNested()
        && !(call.function().ordered() && (hasGap || result.layout() == Layout.BYTES))
        && !(call.distinct() && (hasGap || floor != null));
  }

  private static WindowCall over(
      AggregateCall call, @Nullable Column filter, WindowCall.Frame frame) {
    return new WindowCall(
        call.output(),
        WindowKind.AGGREGATE,
        call.arguments(),
        call.function(),
        call.distinct(),
        filter,
        false,
        frame);
  }

  private static Plan withoutNulls(Plan plan, List<Expr> operands) {
    return Plans.filter(
        plan,
        operands.stream().<Expr>map(operand -> new Expr.Not(new Expr.IsNull(operand))).toList());
  }

  /**
   * Joins each of the domain's rows with the rows that a LIMIT keeps of a sort. Returns null unless
   * the sort starts at a bound, or if a join is as quick.
   */
  @Nullable Plan nearest(Plan.Sort sort, RowRange kept, Plan domain, Map<Column, Expr> bindings) {
    SortKey first = sort.keys().getFirst();
    Expr value = outputs.get(sort.outputs().indexOf(first.column()));
    if (bound.op() == Comparison.NOT_EQUAL
        || !Exprs.withoutWidening(value).equals(Exprs.withoutWidening(bound.left()))) {
      return null;
    }
    if (floor != null) {
      // The rows in a band are the first of those that pass its near end.
      Expr.Compare far = first.descending() ? floor : bound;
      Expr operand = OuterDomain.widened(first.column().ref(), far.left().type());
      if (operand == null || hasFewBands(domain)) {
        return null;
      }
      CorrelatedRange near =
          new CorrelatedRange(rows, keys, first.descending() ? bound : floor, null, outputs);
      return new Plan.Filter(
          requireNonNull(near.nearest(sort, kept, domain, bindings)),
          new Expr.Compare(far.op(), operand, Exprs.substitute(far.right(), bindings)));
    }
    if (first.descending() == isLowerBound()) {
      return null;
    }
    if (!kept.equals(RowRange.FIRST)) {
      return nearestFew(sort, kept, domain, bindings);
    }
    List<Column> tested = testedColumns();
    return asofJoin(
        firsts(innerRows(sort.outputs(), tested), tested, sort.keys()), tested, domain, bindings);
  }

  private boolean hasFewBands(Plan domain) {
    return CardinalityEstimate.of(domain).rows()
        < Math.min(LONG_BAND, CardinalityEstimate.of(rows).rows() / LONG_RUN);
  }

  /** Of the rows with one value, only the first in the sort's order can be the nearest. */
  private static Plan firsts(Plan rows, List<Column> tested, List<SortKey> order) {
    Column number = new Column("row_number", DataType.BIGINT);
    return new Plan.Filter(
        RowOrder.numbered(rows, tested, order, number),
        new Expr.Compare(Comparison.EQUAL, number.ref(), new Expr.Literal(Value.of(1L))));
  }

  private Plan asofJoin(Plan rows, List<Column> right, Plan domain, Map<Column, Expr> bindings) {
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
  private Plan nearestFew(Plan.Sort sort, RowRange kept, Plan domain, Map<Column, Expr> bindings) {
    List<Column> tested = testedColumns();
    Column place = new Column("place", DataType.BIGINT);
    Plan numbered =
        RowOrder.numbered(
            innerRows(sort.outputs(), tested), tested.subList(0, keys.size()), sort.keys(), place);
    Object key = new Object();
    double size = CardinalityEstimate.of(rows).rows();
    List<Column> stored = concat(tested, List.of(place));
    List<Column> read = Column.copies(stored);
    List<Column> starts = testedColumns();
    AggregateCall first = AggregateCall.of(BuiltinAggregate.MIN, List.of(read.getLast()));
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
            SubqueryFunctions.plus(first.output(), kept.skipped())));
    terms.add(
        new Expr.Compare(
            Comparison.LESS, place.ref(), SubqueryFunctions.plus(first.output(), kept.last())));
    Plan joined =
        new Plan.Join(
            Plan.JoinKind.INNER,
            asofJoin(firsts, starts, domain, bindings),
            new Plan.WorkTable(key, numbered.outputs(), numbered.outputs(), size),
            Exprs.and(terms));
    return new Plan.With(
        key, numbered, new Plan.Sort(joined, List.of(new SortKey(place, false, false))));
  }

  private static List<Expr> nulls(List<Column> columns) {
    return columns.stream().map(column -> Exprs.nullOf(column.type())).toList();
  }
}
