package dev.plimsoll.internal.optimize;

import static dev.plimsoll.internal.plan.Plans.concat;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.function.aggregate.BuiltinAggregate;
import dev.plimsoll.internal.plan.AggregateCall;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plan.JoinKind;
import dev.plimsoll.internal.plan.Plans;
import dev.plimsoll.internal.plan.RowOrder;
import dev.plimsoll.internal.plan.RowRange;
import dev.plimsoll.internal.plan.SortKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Pushes a dependent join with an {@link OuterDomain} down a subquery, until nothing below it
 * depends on the outer row (Neumann and Kemper, "Unnesting Arbitrary Queries", 2015).
 *
 * <p>It works from the top down (Neumann, "Improving Unnesting of Complex Queries", 2025): a
 * subquery inside this one comes to refer to the domain's columns, and is unnested afterwards.
 */
final class DependentJoin {
  /** A plan's rows for every value of the domain, and the columns that tell which. */
  record Unnested(Plan plan, List<Column> domain) {
    Unnested with(Plan other) {
      return new Unnested(other, domain);
    }

    List<Expr> sameDomain(Unnested other) {
      return OuterDomain.same(Exprs.refs(domain), other.domain);
    }

    /** Returns the plan with these outputs and then the domain's. */
    Plan keep(List<Column> outputs) {
      return Plans.keep(plan, concat(outputs, domain));
    }
  }

  private final OuterDomain domain;
  private final List<Column> variables;
  private final boolean substitutes;

  /** The work tables that hold the domain's columns too. */
  private final Set<Object> recursions = new HashSet<>();

  /** The limits above some of the recursions, by their keys. */
  private final Map<Object, LimitedRecursion> limits = new HashMap<>();

  /**
   * With {@code substitutes}, inner values that equal the variables may stand in for the domain.
   * That saves a join, and computes rows that no outer row asks for.
   */
  DependentJoin(OuterDomain domain, boolean substitutes) {
    this.domain = domain;
    this.variables = domain.variables();
    this.substitutes = substitutes;
  }

  Unnested push(Plan plan) {
    if (!depends(plan)) {
      return join(plan, List.of());
    }

    return switch (plan) {
      case Plan.Filter filter when !depends(filter.input()) ->
          join(filter.input(), Exprs.conjuncts(filter.condition()));
      case Plan.Filter _, Plan.Sort _, Plan.Unnest _ -> {
        Unnested input = push(Plans.inputs(plan).getFirst());
        yield input.with(
            Plans.mapExpressions(
                Plans.mapInputs(plan, _ -> input.plan), expr -> bind(expr, input)));
      }
      case Plan.Project project ->
          project(push(project.input()), project.expressions(), project.outputs());
      case Plan.Aggregate group -> group.keys().isEmpty() ? totals(group) : groups(group);
      case Plan.Window window -> {
        Unnested input = push(window.input());
        yield input.with(
            new Plan.Window(
                input.plan,
                concat(input.domain, window.partition()),
                window.order(),
                window.calls()));
      }
      case Plan.Limit limit -> limit(limit);
      case Plan.Union union ->
          union(union.inputs().stream().map(this::pushKeepingOutputs).toList(), union.outputs());
      case Plan.Values values ->
          union(
              values.rows().stream()
                  .map(row -> project(domainRows(), row, Column.copies(values.outputs())).plan)
                  .toList(),
              values.outputs());
      case Plan.Join join -> join(join);
      case Plan.AsofJoin join -> asofJoin(join);
      case Plan.Recursive loop -> recursive(loop);
      case Plan.Scan _,
          Plan.Sample _,
          Plan.Shared _,
          Plan.WorkTable _,
          Plan.With _,
          Plan.Speculative _ ->
          throw new IllegalStateException("This node never depends on an outer row");
    };
  }

  /** A volatile call counts as a dependency, since each outer row must make its own. */
  private boolean depends(Plan plan) {
    return !Collections.disjoint(Plans.outerColumns(plan), variables) || callsVolatile(plan);
  }

  /**
   * Returns whether each outer row makes volatile calls. All share a CTE's, and a sample's seed.
   */
  static boolean callsVolatile(Plan plan) {
    return !(plan instanceof Plan.Shared || plan instanceof Plan.Sample)
        && (Plans.expressions(plan).stream().anyMatch(Exprs::isVolatile)
            || Plans.inputs(plan).stream().anyMatch(DependentJoin::callsVolatile));
  }

  private Expr bind(Expr expr, Unnested rows) {
    return Exprs.substitute(expr, bindings(rows));
  }

  private Map<Column, Expr> bindings(Unnested rows) {
    return Exprs.pair(variables, Exprs.refs(rows.domain));
  }

  private Unnested domainRows() {
    Plan rows = domain.rows();
    return new Unnested(rows, rows.outputs());
  }

  private Plan pushKeepingOutputs(Plan plan) {
    return push(plan).keep(plan.outputs());
  }

  /** Joins rows that do not depend on the outer row with the domain, on conditions that may. */
  private Unnested join(Plan rows, List<Expr> terms) {
    boolean holdsDomain = rows instanceof Plan.WorkTable table && recursions.contains(table.key());
    Unnested substituted = substitutes || holdsDomain ? substitute(rows, terms) : null;
    if (substituted != null) {
      return substituted;
    }

    if (isSorted(rows)) {
      Column place = new Column("place", DataType.BIGINT);
      Unnested joined = join(RowOrder.numbered(rows, List.of(), List.of(), place), terms);
      return joined.with(new Plan.Sort(joined.plan, List.of(new SortKey(place, false, false))));
    }

    Unnested values = domainRows();
    List<Expr> on = new ArrayList<>();
    List<Expr> above = new ArrayList<>();
    for (Expr term : terms) {
      (Exprs.isVolatile(term) || Exprs.hasCorrelatedSubquery(term) ? above : on)
          .add(bind(term, values));
    }
    if (!above.isEmpty()) {
      // A term that can fail stays beside those that may reject its bad rows.
      on.stream().filter(Exprs::mayFail).forEach(above::add);
      on.removeAll(above);
    }
    return values.with(
        Plans.filter(new Plan.Join(JoinKind.INNER, rows, values.plan, Exprs.and(on)), above));
  }

  /** A LIMIT or an ordered aggregate above sees such an order, which a join would lose. */
  private static boolean isSorted(Plan plan) {
    return plan instanceof Plan.Sort
        || ((plan instanceof Plan.Project
                || plan instanceof Plan.Filter
                || plan instanceof Plan.Limit)
            && isSorted(Plans.inputs(plan).getFirst()));
  }

  /** Takes each variable's value from an equality with it, or returns null if one has none. */
  private @Nullable Unnested substitute(Plan rows, List<Expr> terms) {
    Map<Column, Expr> values = new HashMap<>();
    List<Expr> rest = new ArrayList<>();
    for (Expr term : terms) {
      Column variable = define(term, values);
      if (variable == null) {
        rest.add(term);
      } else if (term instanceof Expr.Compare) {
        rest.add(new Expr.Not(new Expr.IsNull(variable.ref())));
      }
    }
    if (values.size() < variables.size()) {
      return null;
    }

    List<Column> columns = domain.newColumns();
    Unnested extended =
        new Unnested(
            Plans.extend(rows, variables.stream().map(values::get).toList(), columns), columns);
    return extended.with(
        Plans.filter(extended.plan, rest.stream().map(term -> bind(term, extended)).toList()));
  }

  /** Adds the value that a term gives to a variable without one, and returns that variable. */
  private @Nullable Column define(Expr term, Map<Column, Expr> values) {
    List<Expr> sides =
        Exprs.isEquality(term) && !Exprs.isVolatile(term) ? Exprs.children(term) : List.of();
    for (int side = 0; side < sides.size(); side++) {
      if (sides.get(side) instanceof Expr.Ref(Column variable)
          && variables.contains(variable)
          && !values.containsKey(variable)
          && !Exprs.usesAny(sides.get(1 - side), variables)) {
        Expr value = OuterDomain.widened(sides.get(1 - side), variable.type());
        if (value != null) {
          values.put(variable, value);
          return variable;
        }
      }
    }
    return null;
  }

  private Unnested project(Unnested input, List<Expr> expressions, List<Column> outputs) {
    return input.with(
        new Plan.Project(
            input.plan,
            concat(
                expressions.stream().map(expr -> bind(expr, input)).toList(),
                Exprs.refs(input.domain)),
            concat(outputs, input.domain)));
  }

  /** Groups by the domain too, and may give no group for a value without rows. */
  Unnested groups(Plan.Aggregate group) {
    // A range takes the rows in the order of its bound, and not in that of a sort among them.
    boolean seesSort =
        isSorted(group.input())
            && group.calls().stream().anyMatch(call -> call.function().ordered());
    CorrelatedRange range =
        substitutes && group.keys().isEmpty() && !seesSort
            ? CorrelatedRange.of(group.input(), variables)
            : null;
    if (range != null) {
      Unnested values = domainRows();
      Plan totals = range.totals(group, values.plan, bindings(values));
      if (totals != null) {
        return values.with(totals);
      }
    }
    Unnested input = push(group.input());
    List<Column> keys = domain.newColumns();
    return new Unnested(
        new Plan.Aggregate(
            input.plan,
            concat(input.domain, group.keys()),
            concat(keys, group.keyOutputs()),
            group.calls()),
        keys);
  }

  /** Without keys, a grouping gives a row for a value without rows too. */
  private Unnested totals(Plan.Aggregate group) {
    Unnested groups = groups(group);
    Unnested values = domainRows();
    Column found = new Column("found", DataType.BOOLEAN);
    List<Column> results = Column.copies(group.outputs());
    Plan renamed =
        new Plan.Project(
            groups.plan,
            concat(Exprs.refs(concat(groups.domain, group.outputs())), List.of(Expr.TRUE)),
            concat(concat(groups.domain, results), List.of(found)));
    return project(
        values.with(
            new Plan.Join(
                JoinKind.LEFT, values.plan, renamed, Exprs.and(values.sameDomain(groups)))),
        IntStream.range(0, results.size())
            .mapToObj(
                i ->
                    SubqueryFunctions.orResultOfNoRows(group.calls().get(i), results.get(i), found))
            .toList(),
        group.outputs());
  }

  /** Numbers the rows of each domain value, in the order of the sort below if there is one. */
  private Unnested limit(Plan.Limit limit) {
    if (LateProjections.above(limit) instanceof Plan.Project project) {
      return push(project);
    }
    Plan input = limit.input();
    RowRange kept = RowRange.of(limit);
    if (substitutes
        && kept != null
        && kept.last() <= Integer.MAX_VALUE
        && input instanceof Plan.Sort sort) {
      CorrelatedRange range = CorrelatedRange.of(sort.input(), variables);
      if (range != null) {
        Unnested values = domainRows();
        Plan nearest = range.nearest(sort, kept, values.plan, bindings(values));
        if (nearest != null) {
          return values.with(nearest);
        }
      }
    }
    LimitedRecursion limited = LimitedRecursion.of(limit);
    if (limited != null) {
      limits.put(limited.loop().key(), limited);
    }
    Unnested rows = push(input instanceof Plan.Sort sort ? sort.input() : input);
    List<SortKey> order = input instanceof Plan.Sort sort ? sort.keys() : List.of();
    if (RowRange.FIRST.equals(kept)) {
      return firstRows(rows, input.outputs(), order);
    }
    Column number = new Column("row_number", DataType.BIGINT);
    return rows.with(
        new Plan.Filter(
            RowOrder.numbered(rows.plan, rows.domain, order, number),
            SubqueryFunctions.isWithin(limit, number)));
  }

  /** Finds the first row of each domain value by a grouping, which needs no sort. */
  private Unnested firstRows(Unnested rows, List<Column> outputs, List<SortKey> order) {
    List<Column> values = outputs.stream().distinct().toList();
    List<AggregateCall> calls =
        values.stream()
            .map(value -> AggregateCall.of(BuiltinAggregate.FIRST, List.of(value), null, order))
            .toList();
    List<Column> keys = domain.newColumns();
    return project(
        new Unnested(new Plan.Aggregate(rows.plan, rows.domain, keys, calls), keys),
        calls.stream().<Expr>map(call -> call.output().ref()).toList(),
        values);
  }

  private Unnested union(List<Plan> inputs, List<Column> outputs) {
    List<Column> columns = domain.newColumns();
    return new Unnested(new Plan.Union(inputs, concat(outputs, columns)), columns);
  }

  /** A side needs the domain if it depends on it, or if its rows come out without a partner. */
  private Unnested join(Plan.Join join) {
    JoinKind kind = join.kind();
    if (Plans.isLateral(join)) {
      Unnested left = push(join.left());
      return left.with(
          join.with(
              left.plan,
              Plans.substitute(join.right(), bindings(left)),
              bind(join.condition(), left)));
    }

    if (!kind.keepsUnmatchedRight()
        && depends(join.left())
        && join.right() instanceof Plan.Filter filter
        && depends(filter)
        && !depends(filter.input())
        && !Exprs.isVolatile(filter.condition())
        && !Exprs.hasCorrelatedSubquery(filter.condition())) {
      // The left side brings the domain, which the right side alone might meet with a weak key.
      return join(
          join.with(
              join.left(),
              filter.input(),
              Exprs.and(List.of(join.condition(), filter.condition()))));
    }

    boolean toRight = depends(join.right()) || kind.keepsUnmatchedRight();
    boolean toLeft =
        depends(join.left()) || !toRight || (kind != JoinKind.INNER && kind != JoinKind.RIGHT);
    if (!toRight) {
      Unnested left = push(join.left());
      return left.with(join.with(left.plan, join.right(), bind(join.condition(), left)));
    }
    Unnested right = push(join.right());
    if (!toLeft) {
      return right.with(join.with(join.left(), right.plan, bind(join.condition(), right)));
    }

    Unnested left = push(join.left());
    Plan joined =
        join.with(
            left.plan,
            right.plan,
            Exprs.and(concat(left.sameDomain(right), List.of(bind(join.condition(), left)))));
    return joined(kind, left, right, joined);
  }

  /** Takes the domain of a join of two sides that both have it from one that is never padded. */
  private Unnested joined(JoinKind kind, Unnested left, Unnested right, Plan joined) {
    if (kind != JoinKind.FULL) {
      return (kind == JoinKind.RIGHT ? right : left).with(joined);
    }
    List<Column> columns = domain.newColumns();
    List<Expr> either =
        IntStream.range(0, columns.size())
            .<Expr>mapToObj(
                i ->
                    new Expr.Coalesce(List.of(left.domain.get(i).ref(), right.domain.get(i).ref())))
            .toList();
    return new Unnested(Plans.extend(joined, either, columns), columns);
  }

  private Unnested asofJoin(Plan.AsofJoin join) {
    Unnested left = push(join.left());
    if (!depends(join.right()) && !join.kind().keepsUnmatchedRight()) {
      return left.with(join.with(left.plan, join.right()));
    }
    // As one struct, the domain's columns are one more key, which is never NULL.
    Unnested right = push(join.right());
    Plan leftRows = withDomainAsRow(left);
    Plan rightRows = withDomainAsRow(right);
    return joined(
        join.kind(),
        left,
        right,
        join.with(
            leftRows,
            rightRows,
            concat(join.leftKeys(), List.of(leftRows.outputs().getLast())),
            concat(join.rightKeys(), List.of(rightRows.outputs().getLast()))));
  }

  private static Plan withDomainAsRow(Unnested rows) {
    Expr row = SubqueryFunctions.row(Exprs.refs(rows.domain));
    return Plans.extend(rows.plan, List.of(row), List.of(new Column("outer row", row.type())));
  }

  /** The recursions of all domain values go through their rounds together. */
  private Unnested recursive(Plan.Recursive loop) {
    List<Column> columns = domain.newColumns();
    List<Column> outputs = concat(loop.outputs(), columns);
    recursions.add(loop.key());
    Plan seed = pushKeepingOutputs(loop.seed());
    Plan step = pushKeepingOutputs(readingOwnRows(loop.step(), loop.key(), columns));
    LimitedRecursion limited = limits.get(loop.key());
    if (limited == null) {
      return new Unnested(
          new Plan.Recursive(loop.key(), seed, step, loop.distinct(), outputs, null), columns);
    }
    Plan.Quota quota =
        new Plan.Quota(
            columns, new Column("weight", DataType.BIGINT), new Column("needed", DataType.BIGINT));
    return new Unnested(
        new Plan.Recursive(
            loop.key(),
            weighed(seed, limited, quota),
            weighed(step, limited, quota),
            loop.distinct(),
            concat(outputs, List.of(quota.weight(), quota.needed())),
            quota),
        columns);
  }

  /** Adds a quota's columns to a round, which ends in the domain's. */
  private Plan weighed(Plan round, LimitedRecursion limited, Plan.Quota quota) {
    List<Column> columns = Column.copies(round.outputs());
    int width = limited.loop().outputs().size();
    Unnested rows =
        new Unnested(
            new Plan.Project(round, Exprs.refs(round.outputs()), columns),
            columns.subList(width, columns.size()));
    return Plans.extend(
        rows.plan,
        List.of(
            bind(limited.weightOf(Exprs.refs(columns.subList(0, width))), rows), limited.needed()),
        List.of(quota.weight().copy(), quota.needed().copy()));
  }

  /** Makes each read of a recursion's last round take only the rows of the current outer values. */
  private Plan readingOwnRows(Plan plan, Object key, List<Column> stored) {
    if (plan instanceof Plan.Shared && Plans.workTables(plan).contains(key)) {
      throw new PlimsollException(
          ErrorCode.UNSUPPORTED,
          "A volatile CTE that refers to an outer query can be used only once");
    }
    if (!(plan instanceof Plan.WorkTable table && table.key().equals(key))) {
      return Plans.mapInputsAndSubqueries(plan, part -> readingOwnRows(part, key, stored));
    }
    List<Column> columns = domain.newColumns();
    Plan rows =
        new Plan.WorkTable(
            key,
            concat(table.stored(), stored),
            concat(table.outputs(), columns),
            table.estimatedRows());
    return Plans.keep(
        Plans.filter(rows, OuterDomain.same(Exprs.refs(variables), columns)), table.outputs());
  }
}
