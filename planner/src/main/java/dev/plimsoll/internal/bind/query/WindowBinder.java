package dev.plimsoll.internal.bind.query;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.bind.coercion.BoundTerm;
import dev.plimsoll.internal.bind.context.BindErrors;
import dev.plimsoll.internal.bind.scope.NamedExpr;
import dev.plimsoll.internal.bind.scope.ProjectionBuilder;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.function.FunctionDefinition;
import dev.plimsoll.internal.function.WindowKind;
import dev.plimsoll.internal.function.aggregate.AggregateDefinition;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.SortKey;
import dev.plimsoll.internal.plan.WindowCall;
import dev.plimsoll.internal.plan.WindowCall.Side;
import dev.plimsoll.internal.sql.Expression;
import dev.plimsoll.internal.sql.Expression.Window;
import dev.plimsoll.internal.sql.ExpressionText;
import dev.plimsoll.internal.sql.Identifier;
import dev.plimsoll.internal.sql.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The window functions of one SELECT, gathered by partitioning and order. */
final class WindowBinder {
  private record Ordering(
      List<NamedExpr> partition,
      List<NamedExpr.Sorted> order,
      List<Function<ProjectionBuilder, WindowCall>> calls) {}

  private final Map<String, Window> named = new HashMap<>();
  private final Map<Object, Ordering> orderings = new LinkedHashMap<>();
  private final CallDeduplicator written = new CallDeduplicator();

  WindowBinder(List<Query.NamedWindow> definitions) {
    for (Query.NamedWindow definition : definitions) {
      if (named.put(definition.name().folded(), expand(definition.window())) != null) {
        throw BindErrors.duplicate("window", definition.name());
      }
    }
  }

  /** Returns a binder of the same named windows, without any call. */
  WindowBinder empty() {
    WindowBinder empty = new WindowBinder(List.of());
    empty.named.putAll(named);
    return empty;
  }

  private Window expand(Window window) {
    Identifier name = window.base();
    if (name == null) {
      return window;
    }
    Window base = named.get(name.folded());
    if (base == null) {
      throw BindErrors.unknown("window", name, named.keySet());
    }
    if ((!window.partition().isEmpty() && !base.partition().isEmpty())
        || (!window.order().isEmpty() && !base.order().isEmpty())
        || (window.frame() != null && base.frame() != null)) {
      throw BindErrors.invalid("A window can add to " + name + ", but cannot replace its parts")
          .at(name.position());
    }
    return new Window(
        null,
        window.partition().isEmpty() ? base.partition() : window.partition(),
        window.order().isEmpty() ? base.order() : window.order(),
        window.frame() == null ? base.frame() : window.frame());
  }

  BoundTerm call(Expression.Call call, FunctionDefinition function, Clause clause) {
    return written.result(
        call, clause, () -> add(call, function, clause.beforeWindows("a window function")));
  }

  private Column add(Expression.Call call, FunctionDefinition function, Clause clause) {
    Expression.Modifiers modifiers = call.modifiers();
    Window window = expand(requireNonNull(modifiers.window()));
    WindowKind kind = kind(call, function);
    if (!modifiers.order().isEmpty()
        && (kind == WindowKind.DENSE_RANK || kind == WindowKind.EWMA)) {
      throw BindErrors.unsupported(
          call.name() + " is ordered by its OVER clause, not by an ORDER BY among its arguments");
    }

    if (modifiers.ignoreNulls() && !kind.navigates()) {
      throw BindErrors.invalid(call.name() + " takes no IGNORE NULLS");
    }
    if (kind != WindowKind.AGGREGATE && (modifiers.distinct() || modifiers.filter() != null)) {
      throw BindErrors.invalid(call.name() + " takes no DISTINCT or FILTER");
    }
    GroupingBinder.Resolved aggregate =
        kind == WindowKind.AGGREGATE
            ? GroupingBinder.resolve(call, (AggregateDefinition) function, clause)
            : null;
    Ordering ordering = ordering(window, clause);
    List<NamedExpr.Sorted> order = clause.sorted(modifiers.order());
    List<NamedExpr> arguments =
        switch (kind) {
          case AGGREGATE -> requireNonNull(aggregate).arguments();
          case FILL ->
              SeriesWindows.fill(call, function, order.isEmpty() ? ordering.order : order, clause);
          case EWMA -> SeriesWindows.ewma(call, function, ordering.order, window.frame(), clause);
          default -> arguments(kind, call, CallArguments.inOrder(call, function), clause);
        };
    boolean seesOrder = aggregate == null || aggregate.function().ordered();

    DataType type = aggregate != null ? aggregate.function().result() : resultType(kind, arguments);
    Column output = new Column(ExpressionText.of(call), type);
    NamedExpr filter = clause.filter(modifiers.filter());
    Function<ProjectionBuilder, WindowCall.Frame> frame = frame(window.frame(), ordering, clause);
    ordering.calls.add(
        operands -> {
          Column kept = operands.optional(filter);
          return new WindowCall(
              output,
              kind,
              operands.columns(arguments, kept),
              aggregate == null ? null : aggregate.function(),
              modifiers.distinct(),
              kept,
              modifiers.ignoreNulls(),
              frame.apply(operands),
              seesOrder ? operands.sortKeys(order, kept) : List.of());
        });
    return output;
  }

  private static WindowKind kind(Expression.Call call, FunctionDefinition function) {
    return switch (function) {
      case WindowKind kind -> kind;
      case AggregateDefinition aggregate ->
          call.modifiers().filter() == null ? aggregate.asWindow() : WindowKind.AGGREGATE;
      default ->
          throw BindErrors.invalid(
              call.name() + " is neither an aggregate nor a window function, so it takes no OVER");
    };
  }

  /**
   * Binds the value of a navigation function, then a BIGINT count, then a default of the value's
   * type.
   */
  private static List<NamedExpr> arguments(
      WindowKind kind, Expression.Call call, List<Expression> values, Clause clause) {
    CallArguments.requireCount(call, kind.signature().fewest(), kind.signature().most());
    List<NamedExpr> arguments = new ArrayList<>();
    for (int i = 0; i < kind.signature().most(); i++) {
      if (i == 0 && kind.navigates()) {
        arguments.add(clause.operand(values.getFirst()));
      } else if (i < 2) {
        arguments.add(
            i < values.size()
                ? count(values.get(i), clause)
                : new NamedExpr(new Expr.Literal(Value.of(1L)), "1"));
      } else {
        DataType type = arguments.getFirst().expr().type();
        arguments.add(
            i < values.size()
                ? NamedExpr.of(clause.expr(values.get(i), type), values.get(i))
                : new NamedExpr(Exprs.nullOf(type), "NULL"));
      }
    }
    return arguments;
  }

  private static NamedExpr count(Expression expression, Clause clause) {
    return NamedExpr.of(clause.expr(expression, DataType.BIGINT), expression);
  }

  private static DataType resultType(WindowKind kind, List<NamedExpr> arguments) {
    return switch (kind) {
      case ROW_NUMBER, RANK, DENSE_RANK, NTILE -> DataType.BIGINT;
      case PERCENT_RANK, CUME_DIST -> DataType.DOUBLE;
      default -> arguments.getFirst().expr().type();
    };
  }

  /** Finds the calls that sort in the same way. A volatile key is shared only if written once. */
  private Ordering ordering(Window window, Clause clause) {
    int volatileCalls = clause.binding().volatileCalls().size();
    Ordering fresh =
        new Ordering(
            window.partition().stream().map(clause::operand).toList(),
            clause.sorted(window.order()),
            new ArrayList<>());
    Object key =
        clause.binding().volatileCalls().size() > volatileCalls
            ? List.of(window.partition(), window.order())
            : List.of(
                window.partition().stream().map(clause::signature).toList(),
                window.order().stream()
                    .map(
                        item ->
                            clause.signature(item.expression())
                                + clause.binding().resolved(item.direction()))
                    .toList());
    return orderings.computeIfAbsent(key, _ -> fresh);
  }

  private static Function<ProjectionBuilder, WindowCall.Frame> frame(
      Expression.@Nullable Frame frame, Ordering ordering, Clause clause) {
    if (frame == null) {
      return _ -> WindowCall.Frame.DEFAULT;
    }
    try {

      Side start = frame.start().side();
      Side end = frame.end().side();
      if (start == Side.UNBOUNDED_FOLLOWING
          || end == Side.UNBOUNDED_PRECEDING
          || (start.compareTo(end) > 0 && (start == Side.CURRENT_ROW || end == Side.CURRENT_ROW))) {
        throw BindErrors.invalid("A frame cannot start after it ends");
      }
      Function<ProjectionBuilder, WindowCall.Bound> from = bound(frame, true, ordering, clause);
      Function<ProjectionBuilder, WindowCall.Bound> to = bound(frame, false, ordering, clause);
      return operands ->
          new WindowCall.Frame(
              frame.unit(), from.apply(operands), to.apply(operands), frame.exclusion());
    } catch (PlimsollException e) {
      throw e.at(frame.position());
    }
  }

  private static Function<ProjectionBuilder, WindowCall.Bound> bound(
      Expression.Frame frame, boolean isStart, Ordering ordering, Clause clause) {
    Expression.FrameBound bound = isStart ? frame.start() : frame.end();
    Expression offset = bound.offset();
    if (offset == null) {
      return _ -> new WindowCall.Bound(bound.side(), null);
    }
    if (frame.unit() != WindowCall.Unit.RANGE) {
      NamedExpr rows = count(offset, clause);
      return operands -> new WindowCall.Bound(bound.side(), operands.column(rows));
    }
    if (ordering.order.size() != 1) {
      throw BindErrors.invalid("A RANGE frame with an offset needs exactly one ORDER BY key");
    }
    NamedExpr.Sorted key = ordering.order.getFirst();
    if (Exprs.isVolatile(key.operand().expr())) {
      throw BindErrors.unsupported(
          "A RANGE frame with an offset cannot have a volatile key; compute it in a subquery");
    }
    boolean downward = (bound.side() == Side.PRECEDING) != key.direction().descending();
    Expr limit =
        RangeFrames.limit(
            key.operand().expr(),
            clause.term(offset),
            downward,
            isStart != key.direction().descending(),
            clause.binding(),
            offset.position());
    return operands -> new WindowCall.Bound(bound.side(), operands.column(limit, "frame bound"));
  }

  Plan over(Plan input) {
    Plan plan = input;
    for (Ordering ordering : orderings.values()) {
      ProjectionBuilder operands = new ProjectionBuilder(plan);
      List<Column> partition = operands.columns(ordering.partition);
      List<SortKey> order = operands.sortKeys(ordering.order, null);
      List<WindowCall> calls = ordering.calls.stream().map(call -> call.apply(operands)).toList();
      plan = new Plan.Window(operands.plan(), partition, order, calls);
    }
    return plan;
  }

  /** Returns how many operations {@link #over} stacks. */
  int depth() {
    return orderings.size();
  }
}
