package dev.plimsoll.internal.optimize;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.function.aggregate.BuiltinAggregate;
import dev.plimsoll.internal.optimize.join.CardinalityEstimate;
import dev.plimsoll.internal.plan.AggregateCall;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plan.JoinKind;
import dev.plimsoll.internal.plan.Plans;
import dev.plimsoll.internal.plan.RowRange;
import dev.plimsoll.internal.plan.ScalarSubqueries;
import dev.plimsoll.kernels.Comparison;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns the subqueries over one input into joins with it. */
final class SubqueryJoins {
  /** An uncorrelated IN over fewer rows is kept as a hash set, which does not spill. */
  private static final double MANY_ROWS = 1 << 14;

  private final Decorrelation decorrelation;
  private final OuterRows outer;
  private final Set<Column> columns;

  /**
   * Whether the joins may compute only what the subquery would for these outer rows. If not, errors
   * are the caller's to deal with.
   */
  private final boolean exact;

  private boolean mayAddError;

  SubqueryJoins(Decorrelation decorrelation, Plan input, boolean exact) {
    this.decorrelation = decorrelation;
    this.outer = new OuterRows(input);
    this.columns = new HashSet<>(input.outputs());
    this.exact = exact;
  }

  /** Returns the input with the joins, under the operation that holds the rewritten expressions. */
  Plan finish(UnaryOperator<Plan> above) {
    return outer.define(above.apply(outer.joined()));
  }

  OuterRows outer() {
    return outer;
  }

  /** Returns whether a join may raise an error in a row that would not have run its subquery. */
  boolean mayAddError() {
    return mayAddError;
  }

  /** Returns whether evaluating more of a plan than the query needs can raise an error. */
  static boolean mayFail(Plan plan) {
    return Plans.mayFail(plan)
        || Plans.isVolatile(plan)
        || Plans.any(
            plan,
            node ->
                switch (node) {
                  case Plan.Window window ->
                      window.calls().stream().anyMatch(call -> !call.arguments().isEmpty());
                  case Plan.Aggregate group ->
                      group.calls().stream()
                          .flatMap(call -> call.arguments().stream())
                          .anyMatch(column -> column.type().layout() == Layout.WIDE);
                  case Plan.Limit limit ->
                      !Plans.expressions(limit).stream().allMatch(Expr.Literal.class::isInstance);
                  default -> false;
                });
  }

  /** Applies a conjunct of a WHERE as a semi or anti join if it can, and returns what is left. */
  Expr filter(Expr term) {
    boolean negated = term instanceof Expr.Not;
    if (!((term instanceof Expr.Not not ? not.operand() : term) instanceof Expr.Subquery subquery)
        || subquery instanceof Expr.Scalar
        || Exprs.children(subquery).stream().anyMatch(Exprs::hasSubquery)
        || !accept(subquery, negated ? MANY_ROWS : 0)) {
      return rewrite(term, true);
    }

    CorrelatedSubquery inner = takeApart(subquery);
    if (negated && subquery instanceof Expr.Any) {
      inner = inner.withRows(outer.share(inner.rows()));
    }
    CorrelatedSubquery matches = matches(subquery, inner);
    outer.join(negated ? JoinKind.ANTI : JoinKind.SEMI, matches.rows(), matches.conditions(), null);
    return negated && subquery instanceof Expr.Any any
        ? new Expr.Not(isUnknown(any, inner))
        : Expr.TRUE;
  }

  /** Replaces the subqueries in an expression. To a {@code condition}, NULL is as good as FALSE. */
  Expr rewrite(Expr expr, boolean condition) {
    Expr result =
        expr instanceof Expr.Case choice
            ? new Expr.Case(
                choice.arms().stream()
                    .map(
                        arm ->
                            new Expr.When(
                                rewrite(arm.condition(), true), rewrite(arm.result(), condition)))
                    .toList(),
                rewrite(choice.otherwise(), condition))
            : Exprs.mapChildren(
                expr,
                child ->
                    rewrite(
                        child, condition && (expr instanceof Expr.And || expr instanceof Expr.Or)));
    return result instanceof Expr.Subquery subquery && accept(subquery, MANY_ROWS)
        ? join(subquery, condition)
        : result;
  }

  /** Decides whether a subquery becomes a join, and notes whether that may add an error. */
  private boolean accept(Expr.Subquery subquery, double leastRows) {
    Plan plan = subquery.plan();
    List<Expr> operands = Exprs.children(subquery);
    boolean suits =
        Plans.outerColumns(plan).isEmpty()
            ? subquery instanceof Expr.Any any
                && any.op() == Comparison.EQUAL
                && !Exprs.isVolatile(any)
                && !Exprs.freeColumns(any).isEmpty()
                && CardinalityEstimate.of(plan).rows() > leastRows
            // A recursion need not end for an outer row that the query does not ask about.
            : !hasRecursion(plan) && operands.stream().noneMatch(Exprs::isVolatile);
    if (!suits || !columns.containsAll(Exprs.freeColumns(subquery))) {
      return false;
    }

    // The last projections of a scalar subquery stay in the expression.
    boolean mayFail =
        mayFail(subquery instanceof Expr.Scalar ? withoutProjections(plan) : visiblePart(subquery))
            || operands.stream().anyMatch(Exprs::mayFail);
    if (mayFail && !decorrelation.speculates()) {
      return false;
    }
    mayAddError |= mayFail;
    return true;
  }

  private static boolean hasRecursion(Plan plan) {
    return Plans.any(
        plan, node -> node instanceof Plan.Recursive && !Plans.outerColumns(node).isEmpty());
  }

  /** Joins a subquery, and returns the expression that takes its place. */
  Expr join(Expr.Subquery subquery, boolean condition) {
    if (subquery instanceof Expr.Scalar scalar) {
      return scalar(scalar);
    }
    CorrelatedSubquery inner = takeApart(subquery);
    if (condition || !(subquery instanceof Expr.Any any)) {
      return mark(matches(subquery, inner));
    }
    inner = inner.withRows(outer.share(inner.rows()));
    return new Expr.Case(
        List.of(
            new Expr.When(mark(matches(any, inner)), Expr.TRUE),
            new Expr.When(isUnknown(any, inner), Exprs.nullOf(DataType.BOOLEAN))),
        Expr.FALSE);
  }

  private Expr mark(CorrelatedSubquery inner) {
    Column mark = new Column("found", DataType.BOOLEAN);
    columns.add(mark);
    outer.join(JoinKind.MARK, inner.rows(), inner.conditions(), mark);
    return mark.ref();
  }

  private CorrelatedSubquery matches(Expr.Subquery subquery, CorrelatedSubquery inner) {
    List<Expr> conditions = new ArrayList<>(inner.conditions());
    if (subquery instanceof Expr.Any any) {
      conditions.addAll(comparisons(any, inner));
    }
    return forDistinctValues(inner.withConditions(conditions), JoinKind.SEMI);
  }

  /**
   * If many pairs would be tested one by one, joins the rows with the distinct outer values first.
   * Outer rows that are alike then share that work.
   */
  private CorrelatedSubquery forDistinctValues(CorrelatedSubquery inner, JoinKind kind) {
    Plan correlated = Plans.filter(inner.rows(), inner.conditions());
    // Pairs that come out could still meet a key from further up, so that takes evidence.
    if (!inner.testsManyPairs()
        || !outer.mayRepeat(Plans.outerColumns(correlated), kind == JoinKind.INNER)) {
      return inner;
    }
    OuterDomain domain = new OuterDomain(correlated, outer::read, null, exact);
    Plan values = domain.rows();
    Expr condition =
        Exprs.substitute(
            ((Plan.Filter) domain.subquery()).condition(),
            Exprs.pair(domain.variables(), Exprs.refs(values.outputs())));
    // With columns of its own, the join is not reordered with that of the outer rows.
    List<Column> keys = domain.newColumns();
    return inner
        .withRows(
            Plans.extend(
                new Plan.Join(kind, values, inner.rows(), condition),
                Exprs.refs(values.outputs()),
                keys))
        .withConditions(OuterDomain.same(domain.keys(), keys));
  }

  private static List<Expr> comparisons(Expr.Any any, CorrelatedSubquery inner) {
    return IntStream.range(0, any.operands().size())
        .<Expr>mapToObj(
            i -> new Expr.Compare(any.op(), any.operands().get(i), inner.outputs().get(i)))
        .toList();
  }

  /** Returns whether some row differs from the operands only where one of the two is NULL. */
  private Expr isUnknown(Expr.Any any, CorrelatedSubquery inner) {
    Expr outputIsNull = anyNull(inner.outputs());
    Expr operandIsNull = anyNull(any.operands());
    List<Expr> conditions = new ArrayList<>(inner.conditions());
    if (any.operands().size() > 1) {
      comparisons(any, inner)
          .forEach(match -> conditions.add(new Expr.Coalesce(List.of(match, Expr.TRUE))));
    }
    if (conditions.isEmpty()
        && inner.rows().outputs().containsAll(Exprs.freeColumns(outputIsNull))) {
      return Exprs.or(
          List.of(
              new Expr.Exists(new Plan.Filter(inner.rows(), outputIsNull)),
              Exprs.and(List.of(operandIsNull, new Expr.Exists(inner.rows())))));
    }
    return Exprs.or(
        Stream.of(outputIsNull, operandIsNull)
            .map(isNull -> mark(inner.withConditions(Plans.concat(conditions, List.of(isNull)))))
            .toList());
  }

  private static Expr anyNull(List<Expr> values) {
    return Exprs.or(values.stream().<Expr>map(Expr.IsNull::new).toList());
  }

  private Expr scalar(Expr.Scalar scalar) {
    Plan core = withoutProjections(scalar.plan());
    Expr value = inlinedOutputs(scalar.plan()).getFirst();
    if (core instanceof Plan.Aggregate group && group.keys().isEmpty()) {
      return Exprs.substitute(value, joinTotals(group));
    }
    if (Plans.hasAtMostOneRow(core)) {
      return joinRows(JoinKind.LEFT, scalar.plan(), Expr.TRUE).getFirst();
    }

    List<Column> used =
        core.outputs().stream().filter(Exprs.freeColumns(value)::contains).distinct().toList();
    AggregateCall count = AggregateCall.of(BuiltinAggregate.COUNT, List.of());
    List<AggregateCall> calls = new ArrayList<>(List.of(count));
    Map<Column, Expr> firsts = new HashMap<>();
    for (Column column : used) {
      calls.add(AggregateCall.of(BuiltinAggregate.FIRST, List.of(column)));
      firsts.put(column, calls.getLast().output().ref());
    }
    Expr only = Exprs.substitute(value, firsts);
    if (!(value instanceof Expr.Ref) || used.isEmpty()) {
      Expr isOne =
          new Expr.Compare(Comparison.EQUAL, count.output().ref(), new Expr.Literal(Value.of(1L)));
      only = Exprs.when(isOne, only, Exprs.nullOf(only.type()));
    }
    return Exprs.substitute(
        new Expr.Call(
            ScalarSubqueries.atMostOneRow(scalar.type()),
            List.of(count.output().ref(), only),
            scalar.position()),
        joinTotals(new Plan.Aggregate(core, List.of(), List.of(), calls)));
  }

  /** Joins a lateral subquery, and returns the expressions for its outputs. */
  List<Expr> lateral(JoinKind kind, Plan plan, Expr condition) {
    if (withoutProjections(plan) instanceof Plan.Aggregate group
        && group.keys().isEmpty()
        && condition.equals(Expr.TRUE)
        && !Plans.outerColumns(group).isEmpty()) {
      Map<Column, Expr> totals = joinTotals(group);
      return inlinedOutputs(plan).stream().map(output -> Exprs.substitute(output, totals)).toList();
    }
    return joinRows(kind, plan, condition);
  }

  private List<Expr> joinRows(JoinKind kind, Plan plan, Expr condition) {
    CorrelatedSubquery inner =
        forDistinctValues(takeApart(Plans.filter(plan, List.of(condition))), JoinKind.INNER);
    if (kind == JoinKind.INNER) {
      outer.join(kind, inner.rows(), inner.conditions(), null);
      return inner.outputs();
    }
    Column found = joinLeft(inner.rows(), inner.conditions());
    return inner.outputs().stream()
        .map(
            output ->
                output instanceof Expr.Ref(Column column) && inner.rows().outputs().contains(column)
                    ? output
                    : Exprs.when(found.ref(), output, Exprs.nullOf(output.type())))
        .toList();
  }

  /** Joins a grouping without keys, and returns the expression for each of its outputs. */
  private Map<Column, Expr> joinTotals(Plan.Aggregate group) {
    OuterDomain domain = domainOf(pushFilters(group));
    Plan rows = domain.subquery();
    List<Expr> conditions = List.of();
    if (!domain.variables().isEmpty()) {
      DependentJoin.Unnested groups = dependentJoin(domain).groups((Plan.Aggregate) rows);
      rows = groups.plan();
      conditions = OuterDomain.same(domain.keys(), groups.domain());
    }

    Column found = joinLeft(decorrelation.apply(rows), conditions);
    Map<Column, Expr> results = new HashMap<>();
    group
        .calls()
        .forEach(
            call ->
                results.put(
                    call.output(), SubqueryFunctions.orResultOfNoRows(call, call.output(), found)));
    return results;
  }

  /** Returns a column that is true where the left join found a row. */
  private Column joinLeft(Plan rows, List<Expr> conditions) {
    Column found = new Column("found", DataType.BOOLEAN);
    outer.join(
        JoinKind.LEFT, Plans.extend(rows, List.of(Expr.TRUE), List.of(found)), conditions, null);
    return found;
  }

  private CorrelatedSubquery takeApart(Expr.Subquery subquery) {
    return takeApart(visiblePart(subquery));
  }

  private CorrelatedSubquery takeApart(Plan subquery) {
    Plan plan = pushFilters(subquery);
    CorrelatedSubquery inner =
        DependentJoin.callsVolatile(plan)
            ? unnest(plan)
            : CorrelatedSubquery.of(plan, exact, this::unnest);
    return inner.withRows(decorrelation.apply(inner.rows()));
  }

  /** The lower the correlated conditions are, the fewer rows the domain is joined with. */
  private static Plan pushFilters(Plan subquery) {
    return Plans.keep(
        FilterPushdown.apply(ColumnPruning.keep(subquery, subquery.outputs())), subquery.outputs());
  }

  private CorrelatedSubquery unnest(Plan plan) {
    OuterDomain domain = domainOf(plan);
    DependentJoin.Unnested rows = dependentJoin(domain).push(domain.subquery());
    return new CorrelatedSubquery(
        rows.plan(), OuterDomain.same(domain.keys(), rows.domain()), Exprs.refs(plan.outputs()));
  }

  private OuterDomain domainOf(Plan plan) {
    return DependentJoin.callsVolatile(plan)
        ? new OuterDomain(plan, outer::readNumbered, outer.rowId(), exact)
        : new OuterDomain(plan, outer::read, null, exact);
  }

  private DependentJoin dependentJoin(OuterDomain domain) {
    return new DependentJoin(domain, !exact && !hasRecursion(domain.subquery()));
  }

  private static Plan withoutProjections(Plan plan) {
    return plan instanceof Plan.Project project && CorrelatedSubquery.canInline(project)
        ? withoutProjections(project.input())
        : plan;
  }

  /** Returns a plan's outputs as expressions over what is left {@link #withoutProjections}. */
  private static List<Expr> inlinedOutputs(Plan plan) {
    if (!(plan instanceof Plan.Project project && CorrelatedSubquery.canInline(project))) {
      return Exprs.refs(plan.outputs());
    }
    Map<Column, Expr> below =
        Exprs.pair(project.input().outputs(), inlinedOutputs(project.input()));
    return project.expressions().stream().map(expr -> Exprs.substitute(expr, below)).toList();
  }

  /**
   * EXISTS sees neither the outputs, nor a LIMIT of at least one row, nor the merging of rows into
   * groups.
   */
  static Plan visiblePart(Expr.Subquery subquery) {
    Plan plan = subquery.plan();
    if (!(subquery instanceof Expr.Exists)) {
      return plan;
    }
    while (plan instanceof Plan.Project
        || plan instanceof Plan.Sort
        || (plan instanceof Plan.Aggregate group && !group.keys().isEmpty())
        || (plan instanceof Plan.Limit limit && keepsFirstRow(limit))) {
      plan = Plans.inputs(plan).getFirst();
    }
    return Plans.keep(plan, List.of());
  }

  /** A LIMIT over a recursion stays, since it may be what ends that. */
  private static boolean keepsFirstRow(Plan.Limit limit) {
    RowRange range = RowRange.of(limit);
    return range != null && range.skipped() == 0 && range.last() > 0 && !hasRecursion(limit);
  }
}
