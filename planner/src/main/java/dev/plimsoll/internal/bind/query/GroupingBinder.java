package dev.plimsoll.internal.bind.query;

import dev.plimsoll.internal.bind.coercion.BoundTerm;
import dev.plimsoll.internal.bind.coercion.TermCoercion;
import dev.plimsoll.internal.bind.context.BindErrors;
import dev.plimsoll.internal.bind.scope.NamedExpr;
import dev.plimsoll.internal.bind.scope.ProjectionBuilder;
import dev.plimsoll.internal.bind.scope.Scope;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.function.Argument;
import dev.plimsoll.internal.function.Signature.Trait;
import dev.plimsoll.internal.function.aggregate.AggregateDefinition;
import dev.plimsoll.internal.function.aggregate.AggregateFunction;
import dev.plimsoll.internal.function.aggregate.BuiltinAggregate;
import dev.plimsoll.internal.plan.AggregateCall;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.sql.Expression;
import dev.plimsoll.internal.sql.ExpressionText;
import dev.plimsoll.internal.sql.Expressions;
import dev.plimsoll.internal.sql.Identifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The keys and aggregates of one SELECT. Without either, the query turns out not to be grouped. */
final class GroupingBinder {
  /** An aggregate and its arguments, converted to the types that it takes. */
  record Resolved(AggregateFunction function, List<NamedExpr> arguments) {}

  private record Call(
      Column output,
      Resolved resolved,
      boolean distinct,
      @Nullable NamedExpr filter,
      List<NamedExpr.Sorted> order) {
    AggregateCall on(ProjectionBuilder operands) {
      Column kept = operands.optional(filter);
      return new AggregateCall(
          output,
          resolved.function,
          operands.columns(resolved.arguments, kept),
          distinct,
          kept,
          operands.sortKeys(order, kept));
    }
  }

  private final boolean declared;
  private final List<NamedExpr> keys = new ArrayList<>();
  private final List<Column> keyOutputs = new ArrayList<>();
  private final Map<Column, Column> columnKeys = new HashMap<>();
  private final Map<String, Column> computedKeys = new HashMap<>();
  private final IdentityHashMap<Expression, Column> writtenKeys = new IdentityHashMap<>();
  private final Set<Class<?>> computedKinds = new HashSet<>();
  private final List<Call> calls = new ArrayList<>();
  private final GroupingSets sets = new GroupingSets();
  private final CallDeduplicator written = new CallDeduplicator();
  private @Nullable Identifier firstUngrouped;

  /** Starts a grouping, which is {@code declared} by GROUP BY or HAVING. */
  GroupingBinder(boolean declared) {
    this.declared = declared;
  }

  boolean isActive() {
    return declared || !calls.isEmpty();
  }

  /** Returns whether a column was used outside the keys, even by what folded to a constant. */
  boolean sawColumn() {
    return firstUngrouped != null;
  }

  GroupingSets sets() {
    return sets;
  }

  /** Adds a key unless it is there already, and returns its output. */
  Column addKey(Expression expression, Clause clause) {
    NamedExpr key = clause.operand(expression);
    String signature = clause.signature(expression);
    Column column = key.expr() instanceof Expr.Ref ref ? ref.column() : null;
    Column output =
        writtenKeys.getOrDefault(
            expression, column != null ? columnKeys.get(column) : computedKeys.get(signature));
    if (output == null) {
      output = new Column(column != null ? column.name() : key.name(), key.expr().type());
      keys.add(key);
      keyOutputs.add(output);
    }
    writtenKeys.put(expression, output);
    if (column != null) {
      columnKeys.put(column, output);
    } else if (!(key.expr() instanceof Expr.Literal)
        || Expressions.parts(expression).stream().anyMatch(Expression.Name.class::isInstance)) {
      computedKeys.put(signature, output);
      computedKinds.add(expression.getClass());
    }
    return output;
  }

  /** Returns the key that an expression repeats, or null if it repeats none. */
  @Nullable BoundTerm key(Expression expression, Clause clause) {
    Column output = writtenKeys.get(expression);
    if (output == null && computedKinds.contains(expression.getClass())) {
      output = computedKeys.get(clause.signature(expression));
    }
    return output == null ? null : BoundTerm.of(output.ref());
  }

  /** Returns whether a column may be used only as a key or inside an aggregate. */
  boolean hides(Scope.Entry entry) {
    return isActive() && !columnKeys.containsKey(entry.column());
  }

  /** Binds a column outside any aggregate. Whether that is an error may only be known later. */
  BoundTerm column(Scope.Entry entry, int position) {
    Column output = columnKeys.get(entry.column());
    if (output != null) {
      return new BoundTerm.Typed(output.ref(), entry.nanAsNull());
    }
    if (firstUngrouped == null) {
      firstUngrouped = new Identifier(entry.name(), position);
    }
    return entry.term();
  }

  BoundTerm call(Expression.Call call, AggregateDefinition aggregate, Clause clause) {
    return written.result(
        call,
        clause,
        () -> {
          Clause rows = clause.perRow("another aggregate");
          Expression.Modifiers modifiers = call.modifiers();
          if (modifiers.ignoreNulls()) {
            throw BindErrors.invalid("Only window functions take IGNORE NULLS");
          }
          Resolved resolved = resolve(call, aggregate, rows);
          Column output = new Column(ExpressionText.of(call), resolved.function.result());
          calls.add(
              new Call(
                  output,
                  resolved,
                  modifiers.distinct(),
                  rows.filter(modifiers.filter()),
                  rows.sorted(modifiers.order())));
          return output;
        });
  }

  /** Binds {@code grouping(keys)}, which tells the keys that a row's grouping set leaves out. */
  BoundTerm absentKeys(Expression.Call call, Clause clause) {
    CallArguments.requireCount(call, 1, Long.SIZE - 1);
    List<Column> asked = new ArrayList<>();
    for (Expression key : call.values()) {
      if (!(clause.expr(key) instanceof Expr.Ref ref) || !keyOutputs.contains(ref.column())) {
        throw BindErrors.invalid("grouping takes only keys of the GROUP BY").at(key.position());
      }
      asked.add(ref.column());
    }
    return BoundTerm.of(sets.absence(asked));
  }

  static Resolved resolve(Expression.Call call, AggregateDefinition aggregate, Clause clause) {
    List<Expression> values = CallArguments.inOrder(call, aggregate);
    List<Expression.SortItem> order = call.modifiers().order();
    if (aggregate.has(Trait.RANKS_VALUES)
        && values.size() == 2
        && !order.isEmpty()
        && order.getFirst().direction().descending()) {
      values = List.of(values.getFirst(), fromTheTop(values.getLast(), clause));
    }
    List<BoundTerm> terms = clause.terms(values);
    List<Argument> arguments = new ArrayList<>();
    for (BoundTerm term : terms) {
      // Only a later argument, such as a quantile's fraction, can need to be constant.
      Value constant = arguments.isEmpty() ? null : clause.binding().tryEvaluate(term.expr());
      arguments.add(new Argument(term.type(), constant, null));
    }
    AggregateFunction function = aggregate.resolve(arguments);
    List<NamedExpr> operands = new ArrayList<>();
    for (Expr expr : TermCoercion.convertAll(terms, function.parameters(), call.position())) {
      operands.add(NamedExpr.of(expr, values.get(operands.size())));
    }
    return new Resolved(function, operands);
  }

  /** A negative fraction counts from the greatest value. Zero has no sign, so it becomes 1. */
  private static Expression fromTheTop(Expression fraction, Clause clause) {
    int at = fraction.position();
    if (clause.term(fraction).type().isNested()) {
      List<String> name = List.of("fraction");
      return Expression.Call.of(
          "list_transform",
          at,
          List.of(
              fraction, new Expression.Lambda(name, negated(new Expression.Name(name, at)), at)));
    }
    return negated(fraction);
  }

  private static Expression negated(Expression fraction) {
    int at = fraction.position();
    return new Expression.Case(
        fraction,
        List.of(
            new Expression.When(new Expression.Numeral("0", at), new Expression.Numeral("1", at))),
        new Expression.Operation("-", List.of(fraction), at),
        at);
  }

  /** Returns a subquery's one column as a list, which is NULL without rows. */
  static Expr listOf(Plan rows, int position) {
    return new Expr.Scalar(
        by(rows, List.of(), List.of(AggregateCall.of(BuiltinAggregate.LIST, rows.outputs()))),
        position);
  }

  /** Groups rows by columns, whose outputs keep their names. */
  static Plan.Aggregate by(Plan input, List<Column> keys, List<AggregateCall> calls) {
    return new Plan.Aggregate(input, keys, Column.copies(keys), calls);
  }

  /** Returns the grouped rows, or the input itself if the query is not grouped. */
  Plan over(Plan input) {
    if (!isActive()) {
      return input;
    }
    if (firstUngrouped != null) {
      throw BindErrors.invalid(
              "The column " + firstUngrouped + " must be in GROUP BY or inside an aggregate")
          .at(firstUngrouped.position());
    }
    ProjectionBuilder operands = new ProjectionBuilder(input);
    List<Column> keyColumns = operands.columns(keys);
    List<AggregateCall> aggregates = calls.stream().map(call -> call.on(operands)).toList();
    if (keyColumns.isEmpty() && aggregates.isEmpty()) {
      aggregates = List.of(AggregateCall.of(BuiltinAggregate.COUNT, List.of()));
    }
    return sets.group(new Plan.Aggregate(operands.plan(), keyColumns, keyOutputs, aggregates));
  }
}
