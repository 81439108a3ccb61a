package dev.plimsoll.internal.plan;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.function.LambdaFunction;
import dev.plimsoll.internal.function.ScalarFunction;
import dev.plimsoll.internal.function.cast.Casts;
import dev.plimsoll.kernels.Comparison;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds, walks and rewrites expressions. */
public final class Exprs {
  private Exprs() {}

  public static Expr nullOf(DataType type) {
    return new Expr.Literal(Value.ofNull(type));
  }

  public static boolean isNull(Expr expr) {
    return expr instanceof Expr.Literal literal && literal.value().isNull();
  }

  /** Returns the conjunction of the terms, flattened; TRUE if there is none. */
  public static Expr and(List<Expr> terms) {
    List<Expr> flat = terms.stream().flatMap(term -> conjuncts(term).stream()).toList();
    return flat.isEmpty() ? Expr.TRUE : flat.size() == 1 ? flat.getFirst() : new Expr.And(flat);
  }

  /** Returns the terms that must all be true for a condition to be true. */
  public static List<Expr> conjuncts(Expr condition) {
    if (condition instanceof Expr.And and) {
      return and.terms().stream().flatMap(term -> conjuncts(term).stream()).toList();
    }
    return condition.equals(Expr.TRUE) ? List.of() : List.of(condition);
  }

  public static List<Expr> refs(List<Column> columns) {
    return columns.stream().map(Column::ref).toList();
  }

  /**
   * Returns the map from each column to the value at its place, as {@link #substitute} takes it.
   */
  public static Map<Column, Expr> pair(List<Column> columns, List<Expr> values) {
    Map<Column, Expr> pairs = new HashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      pairs.put(columns.get(i), values.get(i));
    }
    return pairs;
  }

  /** Returns the direct operands; a subquery's plan is not among them. */
  public static List<Expr> children(Expr expr) {
    return switch (expr) {
      case Expr.Ref _, Expr.Literal _, Expr.Parameter _, Expr.Scalar _, Expr.Exists _ -> List.of();
      case Expr.Cast cast -> List.of(cast.operand());
      case Expr.Call call -> call.arguments();
      case Expr.Compare compare -> List.of(compare.left(), compare.right());
      case Expr.NotDistinct same -> List.of(same.left(), same.right());
      case Expr.In in -> List.of(in.operand());
      case Expr.IsNull isNull -> List.of(isNull.operand());
      case Expr.Prefilter early -> List.of(early.condition());
      case Expr.Not not -> List.of(not.operand());
      case Expr.And and -> and.terms();
      case Expr.Or or -> or.terms();
      case Expr.Case choice ->
          Stream.concat(
                  choice.arms().stream().flatMap(arm -> Stream.of(arm.condition(), arm.result())),
                  Stream.of(choice.otherwise()))
              .toList();
      case Expr.Coalesce coalesce -> coalesce.operands();
      case Expr.Let let -> List.of(let.value(), let.body());
      case Expr.Lambda lambda ->
          Stream.concat(lambda.operands().stream(), Stream.of(lambda.body())).toList();
      case Expr.Try attempt -> attempt.operands();
      case Expr.Any any -> any.operands();
    };
  }

  /** Returns the expression with each of its {@link #children} replaced. */
  public static Expr mapChildren(Expr expr, UnaryOperator<Expr> replace) {
    return switch (expr) {
      case Expr.Ref _, Expr.Literal _, Expr.Parameter _, Expr.Scalar _, Expr.Exists _ -> expr;
      case Expr.Cast cast ->
          new Expr.Cast(
              replace.apply(cast.operand()), cast.type(), cast.lenient(), cast.position());
      case Expr.Call call ->
          new Expr.Call(call.function(), map(call.arguments(), replace), call.position());
      case Expr.Compare compare ->
          new Expr.Compare(
              compare.op(), replace.apply(compare.left()), replace.apply(compare.right()));
      case Expr.NotDistinct same ->
          new Expr.NotDistinct(replace.apply(same.left()), replace.apply(same.right()));
      case Expr.In in -> new Expr.In(replace.apply(in.operand()), in.values());
      case Expr.IsNull isNull -> new Expr.IsNull(replace.apply(isNull.operand()));
      case Expr.Prefilter early -> new Expr.Prefilter(replace.apply(early.condition()));
      case Expr.Not not -> new Expr.Not(replace.apply(not.operand()));
      case Expr.And and -> new Expr.And(map(and.terms(), replace));
      case Expr.Or or -> new Expr.Or(map(or.terms(), replace));
      case Expr.Case choice ->
          new Expr.Case(
              map(
                  choice.arms(),
                  arm ->
                      new Expr.When(replace.apply(arm.condition()), replace.apply(arm.result()))),
              replace.apply(choice.otherwise()));
      case Expr.Coalesce coalesce -> new Expr.Coalesce(map(coalesce.operands(), replace));
      case Expr.Let let ->
          new Expr.Let(let.variable(), replace.apply(let.value()), replace.apply(let.body()));
      case Expr.Lambda lambda ->
          new Expr.Lambda(
              lambda.function(),
              map(lambda.operands(), replace),
              lambda.variables(),
              replace.apply(lambda.body()),
              lambda.position());
      case Expr.Try attempt ->
          new Expr.Try(map(attempt.operands(), replace), attempt.variables(), attempt.body());
      case Expr.Any any -> new Expr.Any(any.op(), map(any.operands(), replace), any.plan());
    };
  }

  /** Returns a subquery with its plan replaced, and any other expression as it is. */
  public static Expr mapPlan(Expr expr, UnaryOperator<Plan> replace) {
    return switch (expr) {
      case Expr.Scalar scalar -> new Expr.Scalar(replace.apply(scalar.plan()), scalar.position());
      case Expr.Exists exists -> new Expr.Exists(replace.apply(exists.plan()));
      case Expr.Any any -> new Expr.Any(any.op(), any.operands(), replace.apply(any.plan()));
      default -> expr;
    };
  }

  /** Returns the expression with the plan of each subquery in it replaced. */
  public static Expr mapPlans(Expr expr, UnaryOperator<Plan> replace) {
    return mapPlan(mapChildren(expr, child -> mapPlans(child, replace)), replace);
  }

  /** Replaces references to columns, inside subqueries too. */
  public static Expr substitute(Expr expr, Map<Column, Expr> replacements) {
    if (expr instanceof Expr.Ref ref) {
      return replacements.getOrDefault(ref.column(), expr);
    }
    // A subquery that is left as it is keeps its identity, and with that its remembered result.
    return mapPlan(
        mapChildren(expr, child -> substitute(child, replacements)),
        plan ->
            Collections.disjoint(Plans.outerColumns(plan), replacements.keySet())
                ? plan
                : Plans.substitute(plan, replacements));
  }

  /** Returns whether the test holds for the expression or any part of it, inside subqueries too. */
  public static boolean any(Expr expr, Predicate<Expr> test) {
    if (test.test(expr)
        || (expr instanceof Expr.Subquery subquery && Plans.anyExpression(subquery.plan(), test))) {
      return true;
    }
    for (Expr child : children(expr)) {
      if (any(child, test)) {
        return true;
      }
    }
    return false;
  }

  public static boolean isVolatile(Expr expr) {
    return any(expr, Exprs::isVolatileCall);
  }

  public static boolean isVolatileCall(Expr expr) {
    return expr instanceof Expr.Call call
        && call.function().behavior() == ScalarFunction.Behavior.VOLATILE;
  }

  /** Returns whether evaluating the expression can raise an error for some row. */
  public static boolean mayFail(Expr expr) {
    return any(expr, Exprs::mayFailItself);
  }

  static boolean mayFailItself(Expr expr) {
    return switch (expr) {
      case Expr.Call call -> call.function().behavior() == ScalarFunction.Behavior.MAY_FAIL;
      case Expr.Cast cast ->
          Casts.resolve(cast.operand().type(), cast.type(), cast.lenient()).behavior()
              == ScalarFunction.Behavior.MAY_FAIL;
      case Expr.Lambda lambda ->
          lambda.function() == LambdaFunction.LIST_REDUCE && lambda.operands().size() == 1;
      case Expr.Scalar scalar -> !Plans.hasAtMostOneRow(scalar.plan());
      default -> false;
    };
  }

  /** Returns whether the expression may be evaluated on other rows than written, or more often. */
  public static boolean isMovable(Expr expr) {
    return !any(expr, part -> isVolatileCall(part) || mayFailItself(part));
  }

  public static boolean hasSubquery(Expr expr) {
    return any(expr, Expr.Subquery.class::isInstance);
  }

  public static boolean hasCorrelatedSubquery(Expr expr) {
    return any(
        expr,
        part ->
            part instanceof Expr.Subquery subquery
                && !Plans.outerColumns(subquery.plan()).isEmpty());
  }

  /** Returns whether a condition is {@code =} or IS NOT DISTINCT FROM. */
  public static boolean isEquality(Expr condition) {
    return condition instanceof Expr.NotDistinct
        || (condition instanceof Expr.Compare compare && compare.op() == Comparison.EQUAL);
  }

  /** Returns a comparison, with IS NOT DISTINCT FROM as {@code =}, or null for anything else. */
  public static Expr.@Nullable Compare asComparison(Expr condition) {
    return switch (condition) {
      case Expr.Compare compare -> compare;
      case Expr.NotDistinct same -> new Expr.Compare(Comparison.EQUAL, same.left(), same.right());
      default -> null;
    };
  }

  /** Returns the disjunction of the terms; FALSE if there is none. */
  public static Expr or(List<Expr> terms) {
    return terms.isEmpty() ? Expr.FALSE : terms.size() == 1 ? terms.getFirst() : new Expr.Or(terms);
  }

  /** Returns {@code CASE WHEN condition THEN result ELSE otherwise END}. */
  public static Expr when(Expr condition, Expr result, Expr otherwise) {
    return new Expr.Case(List.of(new Expr.When(condition, result)), otherwise);
  }

  public static boolean usesAny(Expr expr, List<Column> columns) {
    return !Collections.disjoint(freeColumns(expr), columns);
  }

  /** Returns whether the expression needs a column that is not among these. */
  public static boolean usesOtherThan(Expr expr, List<Column> columns) {
    return !columns.containsAll(freeColumns(expr));
  }

  /** Takes off the casts that leave every value's key as it is, such as INTEGER to BIGINT. */
  public static Expr withoutWidening(Expr expr) {
    return expr instanceof Expr.Cast cast && Casts.preservesKeys(cast.operand().type(), cast.type())
        ? withoutWidening(cast.operand())
        : expr;
  }

  /** Returns the columns that the expression needs from outside itself. */
  public static Set<Column> freeColumns(Expr expr) {
    Set<Column> columns = new LinkedHashSet<>();
    addFreeColumns(expr, columns);
    return columns;
  }

  static void addFreeColumns(Expr expr, Set<Column> columns) {
    for (Expr child : children(expr)) {
      addFreeColumns(child, columns);
    }
    if (expr instanceof Expr.Ref ref) {
      columns.add(ref.column());
    } else if (expr instanceof Expr.Let let) {
      columns.remove(let.variable());
    } else if (expr instanceof Expr.Lambda lambda) {
      lambda.variables().forEach(columns::remove);
    } else if (expr instanceof Expr.Subquery subquery) {
      columns.addAll(Plans.outerColumns(subquery.plan()));
    }
  }

  static <T> List<T> map(List<T> items, UnaryOperator<T> replace) {
    List<T> replaced = new ArrayList<>(items.size());
    for (T item : items) {
      replaced.add(replace.apply(item));
    }
    return replaced;
  }
}
