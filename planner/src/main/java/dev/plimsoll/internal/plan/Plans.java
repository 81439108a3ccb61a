package dev.plimsoll.internal.plan;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.scan.RowSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Builds, walks and rewrites plans. */
public final class Plans {
  /** Names the test of a row number by a LIMIT and an OFFSET that a plan does not know yet. */
  public static final String WITHIN_LIMIT = "within LIMIT";

  private Plans() {}

  /** Returns a plan that gives just these columns of the input, in this order. */
  public static Plan keep(Plan input, List<Column> columns) {
    return input.outputs().equals(columns)
        ? input
        : new Plan.Project(input, Exprs.refs(columns), columns);
  }

  /** Returns whether a projection neither computes nor renames. */
  public static boolean onlyDropsColumns(Plan.Project project) {
    return project.expressions().equals(Exprs.refs(project.outputs()));
  }

  /** Returns a plan that gives the input's columns and then some computed ones. */
  public static Plan extend(Plan input, List<Expr> expressions, List<Column> outputs) {
    return new Plan.Project(
        input,
        Stream.concat(Exprs.refs(input.outputs()).stream(), expressions.stream()).toList(),
        Stream.concat(input.outputs().stream(), outputs.stream()).toList());
  }

  /** Returns the input filtered by all the terms, or as it is if there is none. */
  public static Plan filter(Plan input, List<Expr> terms) {
    Expr condition = Exprs.and(terms);
    return condition.equals(Expr.TRUE) ? input : new Plan.Filter(input, condition);
  }

  public static <T> List<T> concat(List<T> first, List<T> second) {
    List<T> all = new ArrayList<>(first);
    all.addAll(second);
    return all;
  }

  public static List<Plan> inputs(Plan plan) {
    return switch (plan) {
      case Plan.Scan _, Plan.Values _, Plan.WorkTable _ -> List.of();
      case Plan.Filter filter -> List.of(filter.input());
      case Plan.Project project -> List.of(project.input());
      case Plan.Aggregate aggregate -> List.of(aggregate.input());
      case Plan.Join join -> List.of(join.left(), join.right());
      case Plan.AsofJoin join -> List.of(join.left(), join.right());
      case Plan.Sort sort -> List.of(sort.input());
      case Plan.Limit limit -> List.of(limit.input());
      case Plan.Sample sample -> List.of(sample.input());
      case Plan.Window window -> List.of(window.input());
      case Plan.Union union -> union.inputs();
      case Plan.Unnest unnest -> List.of(unnest.input());
      case Plan.Shared shared -> List.of(shared.input());
      case Plan.Recursive loop -> List.of(loop.seed(), loop.step());
      case Plan.With with -> List.of(with.definition(), with.body());
      case Plan.Speculative attempt -> List.of(attempt.input());
    };
  }

  /** Returns the plan with each of its {@link #inputs} replaced. */
  public static Plan mapInputs(Plan plan, UnaryOperator<Plan> replace) {
    return switch (plan) {
      case Plan.Scan _, Plan.Values _, Plan.WorkTable _ -> plan;
      case Plan.Filter filter -> new Plan.Filter(replace.apply(filter.input()), filter.condition());
      case Plan.Project project ->
          new Plan.Project(
              replace.apply(project.input()), project.expressions(), project.outputs());
      case Plan.Aggregate group ->
          new Plan.Aggregate(
              replace.apply(group.input()), group.keys(), group.keyOutputs(), group.calls());
      case Plan.Join join ->
          join.with(replace.apply(join.left()), replace.apply(join.right()), join.condition());
      case Plan.AsofJoin join -> join.with(replace.apply(join.left()), replace.apply(join.right()));

      case Plan.Sort sort -> new Plan.Sort(replace.apply(sort.input()), sort.keys());
      case Plan.Limit limit ->
          new Plan.Limit(replace.apply(limit.input()), limit.limit(), limit.offset());
      case Plan.Sample sample -> sample.with(replace.apply(sample.input()), sample.seed());
      case Plan.Window window ->
          new Plan.Window(
              replace.apply(window.input()), window.partition(), window.order(), window.calls());
      case Plan.Union union -> new Plan.Union(Exprs.map(union.inputs(), replace), union.outputs());
      case Plan.Unnest unnest ->
          new Plan.Unnest(
              replace.apply(unnest.input()), unnest.lists(), unnest.elements(), unnest.byElement());
      case Plan.Shared shared ->
          new Plan.Shared(shared.key(), replace.apply(shared.input()), shared.outputs());
      case Plan.Recursive loop ->
          new Plan.Recursive(
              loop.key(),
              replace.apply(loop.seed()),
              replace.apply(loop.step()),
              loop.distinct(),
              loop.outputs(),
              loop.quota());
      case Plan.With with ->
          new Plan.With(with.key(), replace.apply(with.definition()), replace.apply(with.body()));
      case Plan.Speculative attempt ->
          new Plan.Speculative(replace.apply(attempt.input()), attempt.fallback());
    };
  }

  /** Returns the expressions of this one node. */
  public static List<Expr> expressions(Plan plan) {
    return switch (plan) {
      case Plan.Values values -> values.rows().stream().flatMap(List::stream).toList();
      case Plan.Filter filter -> List.of(filter.condition());
      case Plan.Project project -> project.expressions();
      case Plan.Join join -> List.of(join.condition());
      case Plan.AsofJoin join -> List.of(join.tolerance(), join.condition());
      case Plan.Limit limit -> List.of(limit.limit(), limit.offset());
      case Plan.Sample sample -> List.of(sample.seed());
      default -> List.of();
    };
  }

  /** Returns this one node with each of its {@link #expressions} replaced. */
  public static Plan mapExpressions(Plan plan, UnaryOperator<Expr> replace) {
    return switch (plan) {
      case Plan.Values values ->
          new Plan.Values(
              Exprs.map(values.rows(), row -> Exprs.map(row, replace)), values.outputs());
      case Plan.Filter filter -> new Plan.Filter(filter.input(), replace.apply(filter.condition()));
      case Plan.Project project ->
          new Plan.Project(
              project.input(), Exprs.map(project.expressions(), replace), project.outputs());
      case Plan.Join join -> join.with(join.left(), join.right(), replace.apply(join.condition()));
      case Plan.AsofJoin join ->
          join.testing(replace.apply(join.tolerance()), replace.apply(join.condition()));
      case Plan.Limit limit ->
          new Plan.Limit(
              limit.input(), replace.apply(limit.limit()), replace.apply(limit.offset()));
      case Plan.Sample sample -> sample.with(sample.input(), replace.apply(sample.seed()));
      default -> plan;
    };
  }

  /** Replaces references to outer columns throughout a plan. */
  public static Plan substitute(Plan plan, Map<Column, Expr> replacements) {
    return mapExpressions(
        mapInputs(plan, input -> substitute(input, replacements)),
        expr -> Exprs.substitute(expr, replacements));
  }

  /** Returns whether the test holds for any part of any expression in the plan. */
  public static boolean anyExpression(Plan plan, Predicate<Expr> test) {
    return expressions(plan).stream().anyMatch(expr -> Exprs.any(expr, test))
        || inputs(plan).stream().anyMatch(input -> anyExpression(input, test));
  }

  /** Returns the columns of enclosing queries that the plan refers to. Only expressions do so. */
  public static Set<Column> outerColumns(Plan plan) {
    Set<Column> columns = new LinkedHashSet<>();
    expressions(plan).forEach(expr -> Exprs.addFreeColumns(expr, columns));
    for (Plan input : inputs(plan)) {
      if (!columns.isEmpty()) {
        input.outputs().forEach(columns::remove);
      }
    }
    inputs(plan).forEach(input -> columns.addAll(outerColumns(input)));
    if (plan instanceof Plan.Join join && !columns.isEmpty()) {
      join.left().outputs().forEach(columns::remove);
    }
    return columns;
  }

  /** Returns whether a join's right side refers to the columns of its left side. */
  public static boolean isLateral(Plan.Join join) {
    Set<Column> used = outerColumns(join.right());
    return !used.isEmpty() && join.left().outputs().stream().anyMatch(used::contains);
  }

  /** Returns the inputs of a node, and the plans of the subqueries in its expressions. */
  public static List<Plan> inputsAndSubqueries(Plan plan) {
    List<Plan> plans = new ArrayList<>(inputs(plan));
    expressions(plan).forEach(expr -> addSubqueries(expr, plans));
    return plans;
  }

  private static void addSubqueries(Expr expr, List<Plan> plans) {
    if (expr instanceof Expr.Subquery subquery) {
      plans.add(subquery.plan());
    }
    Exprs.children(expr).forEach(child -> addSubqueries(child, plans));
  }

  /** Returns this one node with each of its {@link #inputsAndSubqueries} replaced. */
  public static Plan mapInputsAndSubqueries(Plan plan, UnaryOperator<Plan> replace) {
    return mapExpressions(mapInputs(plan, replace), expr -> Exprs.mapPlans(expr, replace));
  }

  /** Returns a plan with each outermost subquery replaced that refers to no outer query. */
  public static Plan mapUncorrelated(Plan plan, UnaryOperator<Plan> replace) {
    return mapExpressions(
        mapInputs(plan, input -> mapUncorrelated(input, replace)),
        expr ->
            Exprs.mapPlans(
                expr,
                subquery -> outerColumns(subquery).isEmpty() ? replace.apply(subquery) : subquery));
  }

  /** Returns whether the test holds for any node of the plan, inside subqueries too. */
  public static boolean any(Plan plan, Predicate<Plan> test) {
    if (test.test(plan)) {
      return true;
    }
    for (Plan part : inputsAndSubqueries(plan)) {
      if (any(part, test)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Returns the keys of the work tables that the plan reads, and that something around it holds.
   */
  public static Set<Object> workTables(Plan plan) {
    Set<Object> keys = new HashSet<>();
    inputsAndSubqueries(plan).forEach(part -> keys.addAll(workTables(part)));
    switch (plan) {
      case Plan.WorkTable table -> keys.add(table.key());
      case Plan.With with -> keys.remove(with.key());
      case Plan.Recursive loop -> keys.remove(loop.key());
      default -> {}
    }
    return keys;
  }

  public static boolean isVolatile(Plan plan) {
    return anyExpression(plan, Exprs::isVolatileCall);
  }

  /** Rewrites every part of every expression, operands first, inside subqueries too. */
  public static Plan rewriteExpressions(Plan plan, UnaryOperator<Expr> rule) {
    return mapExpressions(
        mapInputs(plan, input -> rewriteExpressions(input, rule)), expr -> rewrite(expr, rule));
  }

  private static Expr rewrite(Expr expr, UnaryOperator<Expr> rule) {
    return rule.apply(
        Exprs.mapPlan(
            Exprs.mapChildren(expr, child -> rewrite(child, rule)),
            plan -> rewriteExpressions(plan, rule)));
  }

  /** Returns whether any expression in the plan can raise an error. */
  public static boolean mayFail(Plan plan) {
    return anyExpression(plan, Exprs::mayFailItself);
  }

  /**
   * Returns whether two runs give the same rows: nothing is volatile, and nothing depends on an
   * unspecified row order.
   */
  public static boolean isRepeatable(Plan plan) {
    boolean seesOrder =
        plan instanceof Plan.Limit
            || plan instanceof Plan.Window
            || plan instanceof Plan.AsofJoin
            || (plan instanceof Plan.Aggregate group
                && group.calls().stream().anyMatch(call -> call.function().ordered()));
    return !seesOrder
        && expressions(plan).stream().noneMatch(Exprs::isVolatile)
        && inputs(plan).stream().allMatch(Plans::isRepeatable);
  }

  /** Returns whether reading some of a plan's columns again costs less than storing them all. */
  public static boolean isCheapToReread(Plan plan) {
    return isColumnarScan(plan) && isRepeatable(plan);
  }

  private static boolean isColumnarScan(Plan plan) {
    return switch (plan) {
      case Plan.Scan scan -> scan.source().isColumnar();
      case Plan.Filter _, Plan.Project _, Plan.Sample _ -> isColumnarScan(inputs(plan).getFirst());
      default -> false;
    };
  }

  /** Returns the value of a LIMIT or an OFFSET, or -1 for NULL. */
  public static long rowCount(Value count, String clause) {
    if (!count.isNull() && count.raw() < 0) {
      throw new PlimsollException(
          ErrorCode.INVALID_ARGUMENT, clause + " must not be negative, but is " + count.raw());
    }
    return count.isNull() ? -1 : count.raw();
  }

  public static boolean hasAtMostOneRow(Plan plan) {
    return switch (plan) {
      case Plan.Aggregate aggregate -> aggregate.keys().isEmpty();
      case Plan.Values values -> values.rows().size() <= 1;
      case Plan.Project project -> hasAtMostOneRow(project.input());
      case Plan.Filter filter -> hasAtMostOneRow(filter.input());
      case Plan.Limit limit ->
          limit.limit().equals(new Expr.Literal(Value.of(1L))) || hasAtMostOneRow(limit.input());
      default -> false;
    };
  }

  /** Returns where each of the wanted columns stands among a plan's outputs. */
  public static int[] positions(Plan plan, List<Column> wanted) {
    Map<Column, Integer> positions = new HashMap<>();
    List<Column> outputs = plan.outputs();
    for (int i = outputs.size() - 1; i >= 0; i--) {
      positions.put(outputs.get(i), i);
    }
    return wanted.stream().mapToInt(column -> positions.getOrDefault(column, -1)).toArray();
  }

  /** Returns a plan whose scans read other sources with the same fields. */
  public static Plan mapSources(Plan plan, Function<Plan.Scan, RowSource> replace) {
    return plan instanceof Plan.Scan scan
        ? new Plan.Scan(replace.apply(scan), scan.positions(), scan.outputs())
        : mapInputsAndSubqueries(plan, input -> mapSources(input, replace));
  }
}
