package dev.plimsoll.internal.bind.query;

import dev.plimsoll.internal.bind.coercion.BoundTerm;
import dev.plimsoll.internal.bind.coercion.TermCoercion;
import dev.plimsoll.internal.bind.context.BindErrors;
import dev.plimsoll.internal.bind.scope.BoundRelation;
import dev.plimsoll.internal.bind.scope.NamedExpr;
import dev.plimsoll.internal.bind.scope.ProjectionBuilder;
import dev.plimsoll.internal.bind.scope.Scope;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import dev.plimsoll.internal.sql.Expression;
import dev.plimsoll.internal.sql.Expressions;
import dev.plimsoll.internal.sql.Query;
import dev.plimsoll.internal.sql.TableRef;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Binds the relations that use the columns to their left. */
final class LateralBinder {
  private final Environment environment;
  private final BoundRelation left;
  private final UnnestBinder unnests = new UnnestBinder();

  LateralBinder(Environment environment, BoundRelation left) {
    this.environment = environment;
    this.left = left;
  }

  /** Binds a join, or returns null if its right side cannot see the left. */
  @Nullable BoundRelation join(TableRef.Join join) {
    TableRef.Aliased alias = join.right() instanceof TableRef.Aliased aliased ? aliased : null;
    UnaryOperator<BoundRelation> named =
        source -> alias == null ? source : RelationBinder.aliased(source, alias);
    boolean outer = join.kind() == Plan.JoinKind.LEFT;
    TableRef right = unaliased(join.right());
    if (right instanceof TableRef.TableFunction function && isMacro(function)) {
      right = new TableRef.Lateral(Query.Select.everything(function), function.position());
    }
    String table =
        unaliased(join.right()) instanceof TableRef.TableFunction function ? function.name() : "";
    return switch (right) {
      case TableRef.Lateral lateral ->
          subquery(
              named.apply(
                  BoundRelation.of(
                      table,
                      QueryBinder.nested(
                          lateral.query(),
                          environment.inside(environment.clause("FROM", left.scope()))))),
              join);
      case TableRef.TableFunction function when usesLeft(function) -> {
        BoundRelation elements = named.apply(elements(function, outer));
        Expr condition = condition(join, elements);
        if (!isPlain(join) || (outer && !condition.equals(Expr.TRUE))) {
          throw BindErrors.unsupported(
                  function.name()
                      + " of a column takes a comma, CROSS JOIN, JOIN ... ON, or LEFT JOIN ... ON true")
              .at(join.position());
        }
        yield new BoundRelation(
            Plans.filter(elements.plan(), List.of(condition)), left.scope().plus(elements.scope()));
      }
      default -> null;
    };
  }

  /**
   * Returns whether a relation may refer to the columns on its left: a chain of joins that never
   * pads its left side.
   */
  boolean reachesLeft(TableRef relation) {
    return switch (relation) {
      case TableRef.Join join ->
          join.kind() != Plan.JoinKind.RIGHT
              && join.kind() != Plan.JoinKind.FULL
              && (reachesLeft(join.left())
                  || (!(join.right() instanceof TableRef.Join) && reachesLeft(join.right())));
      case TableRef.Aliased aliased ->
          !(aliased.relation() instanceof TableRef.Join) && reachesLeft(aliased.relation());
      case TableRef.TableFunction function -> usesLeft(function);
      default -> relation instanceof TableRef.Lateral;
    };
  }

  private static TableRef unaliased(TableRef relation) {
    return relation instanceof TableRef.Aliased aliased ? aliased.relation() : relation;
  }

  private boolean isMacro(TableRef.TableFunction function) {
    return environment.binding().catalog().macro(function.name()) != null;
  }

  private boolean usesLeft(TableRef.TableFunction function) {
    return (RelationBinder.OWN_FUNCTIONS.contains(function.name()) || isMacro(function))
        && function.arguments().stream()
            .flatMap(argument -> Expressions.parts(argument.value()).stream())
            .anyMatch(
                part ->
                    part instanceof Expression.Name name
                        && left.scope().find(name.parts()) != null);
  }

  private static boolean isPlain(TableRef.Join join) {
    return !join.asof()
        && (join.kind() == Plan.JoinKind.INNER || join.kind() == Plan.JoinKind.LEFT)
        && (join.condition() instanceof TableRef.On || join.condition() instanceof TableRef.Cross);
  }

  private Expr condition(TableRef.Join join, BoundRelation right) {
    return join.condition() instanceof TableRef.On on
        ? environment.clause("ON", left.scope().plus(right.scope())).condition(on.expression())
        : Expr.TRUE;
  }

  private BoundRelation subquery(BoundRelation right, TableRef.Join join) {
    if (!isPlain(join)
        && !Collections.disjoint(Plans.outerColumns(right.plan()), left.plan().outputs())) {
      throw BindErrors.unsupported(
              "A LATERAL subquery takes a comma, CROSS JOIN, JOIN ... ON or LEFT JOIN ... ON")
          .at(join.position());
    }
    return new JoinBinder(environment, left, right).join(join);
  }

  /** Returns the left rows with the elements of a function's lists, which alone are in scope. */
  BoundRelation elements(TableRef.TableFunction function, boolean keepsEmpty) {
    if (function.arguments().isEmpty()
        || function.arguments().stream().anyMatch(argument -> argument.name() != null)) {
      throw BindErrors.invalid(function.name() + " takes one or more arguments, none of them named")
          .at(function.position());
    }
    Clause clause = environment.clause("unnest", left.scope());
    List<Expression> lists = function.arguments().stream().map(Expression.Argument::value).toList();
    if (!function.name().equals("unnest")) {
      lists = List.of(Expression.Call.of(function.name(), function.position(), lists));
    }
    ProjectionBuilder input = new ProjectionBuilder(left.plan());
    List<Column> operands = input.columns(lists.stream().map(clause::operand).toList());
    List<Column> elements = new ArrayList<>();
    operands.forEach(
        list -> elements.add(unnests.add(new NamedExpr(list.ref(), list.name()), function.name())));
    if (function.numbered()) {
      elements.add(unnests.add(places(operands, function.position()), RelationBinder.ORDINALITY));
    }
    return new BoundRelation(
        unnested(input.plan(), keepsEmpty, function.position()),
        Scope.of(function.name(), elements));
  }

  /** Returns the list of the numbers from 1 to the length of the longest list. */
  private NamedExpr places(List<Column> lists, int position) {
    FunctionBinder calls = new FunctionBinder(environment.binding(), position);
    List<BoundTerm> lengths =
        lists.stream()
            .map(list -> calls.call("array_length", List.of(BoundTerm.of(list.ref()))))
            .toList();
    BoundTerm places =
        calls.call(
            "generate_series",
            List.of(BoundTerm.of(Value.of(1L)), calls.call("greatest", lengths)));
    return new NamedExpr(places.expr(), RelationBinder.ORDINALITY);
  }

  private Plan unnested(Plan input, boolean keepsEmpty, int position) {
    if (keepsEmpty) {
      // A shorter list is padded with NULL, so a list of one beside the others keeps every row.
      BoundTerm padding =
          TermCoercion.nested(
              BoundTerm.Nested.LIST, List.of(BoundTerm.of(Expr.TRUE)), List.of(), position);
      unnests.add(new NamedExpr(padding.expr(), "padding"), "padding");
    }
    return unnests.over(input);
  }
}
