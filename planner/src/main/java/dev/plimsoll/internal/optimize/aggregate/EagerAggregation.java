package dev.plimsoll.internal.optimize.aggregate;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.function.aggregate.AggregateFunction;
import dev.plimsoll.internal.optimize.join.CardinalityEstimate;
import dev.plimsoll.internal.plan.AggregateCall;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Eager aggregation (Yan and Larson, VLDB 1995): groups rows before a join, or before grouping sets
 * repeat them, and merges the groups' states afterwards. States are exact, so no bit changes.
 */
public final class EagerAggregation {
  /** More states would leave the cache, and cost more than the join that they spare. */
  private static final int MAX_GROUPS = 1 << 14;

  private static final int MIN_ROWS_PER_GROUP = 8;

  /** A call, with its arguments and its filter as expressions of some plan's columns. */
  private record Call(AggregateFunction function, List<Expr> arguments, Expr filter) {
    Stream<Expr> inputs() {
      return Stream.concat(arguments.stream(), Stream.of(filter));
    }

    Call over(Map<Column, Expr> definitions) {
      return new Call(
          function,
          arguments.stream().map(argument -> Exprs.substitute(argument, definitions)).toList(),
          Exprs.substitute(filter, definitions));
    }
  }

  /** A plan that gives the wanted columns, under their own names, and a state for each call. */
  private record Partial(Plan plan, List<Column> states) {}

  private EagerAggregation() {}

  public static Plan apply(Plan plan) {
    Plan result = Plans.mapInputs(plan, EagerAggregation::apply);
    if (!(result instanceof Plan.Aggregate group)
        || group.keys().isEmpty()
        || !group.calls().stream().allMatch(call -> isKey(call) || PartialStates.canSplit(call))) {
      return result;
    }
    List<Column> wanted = new ArrayList<>(group.keys());
    List<Call> split = new ArrayList<>();
    for (AggregateCall call : group.calls()) {
      if (isKey(call)) {
        wanted.addAll(call.inputs());
      } else {
        split.add(callOf(call));
      }
    }
    Partial partial = push(group.input(), wanted.stream().distinct().toList(), split);
    if (partial == null) {
      return result;
    }
    List<AggregateCall> calls = new ArrayList<>();
    Iterator<Column> states = partial.states.iterator();
    for (AggregateCall call : group.calls()) {
      calls.add(
          isKey(call)
              ? call
              : new AggregateCall(
                  call.output(),
                  PartialStates.merging(call.function()),
                  List.of(states.next()),
                  false,
                  null,
                  List.of()));
    }
    return new Plan.Aggregate(partial.plan, group.keys(), group.keyOutputs(), calls);
  }

  /** A DISTINCT call needs each value only once, so its inputs become keys of the first step. */
  private static boolean isKey(AggregateCall call) {
    return call.distinct() && !call.function().ordered();
  }

  private static Call callOf(AggregateCall call) {
    Column filter = call.filter();
    return new Call(
        call.function(), Exprs.refs(call.arguments()), filter == null ? Expr.TRUE : filter.ref());
  }

  /**
   * Groups somewhere inside a plan, or returns null if that would not pay. Only the value of a
   * wanted column counts, and not its bits.
   */
  private static @Nullable Partial push(Plan plan, List<Column> wanted, List<Call> calls) {
    return switch (plan) {
      case Plan.Project project -> belowProject(project, wanted, calls);
      case Plan.Union union -> belowUnion(union, wanted, calls);
      case Plan.Unnest unnest -> belowUnnest(unnest, wanted, calls);
      case Plan.Join join -> belowJoin(join, wanted, calls);
      default -> null;
    };
  }

  private static @Nullable Partial belowProject(
      Plan.Project project, List<Column> wanted, List<Call> calls) {
    if (project.expressions().stream()
        .anyMatch(expr -> Exprs.isVolatile(expr) || Exprs.hasSubquery(expr))) {
      return null;
    }
    Map<Column, Expr> definitions = Exprs.pair(project.outputs(), project.expressions());
    List<Expr> keys = wanted.stream().map(key -> requireNonNull(definitions.get(key))).toList();
    Partial partial =
        keys.stream().allMatch(EagerAggregation::ignoresBits)
            ? push(
                project.input(),
                columnsOf(keys.stream(), project.input()),
                over(calls, definitions))
            : null;
    return partial == null
        ? null
        : new Partial(
            new Plan.Project(
                partial.plan,
                Plans.concat(keys, Exprs.refs(partial.states)),
                Plans.concat(wanted, partial.states)),
            partial.states);
  }

  /** Returns whether a key's value is the same for operands that a grouping takes as equal. */
  private static boolean ignoresBits(Expr key) {
    return switch (key) {
      case Expr.Ref _ -> true;
      case Expr.Case choice ->
          ignoresBits(choice.otherwise())
              && choice.arms().stream()
                  .allMatch(arm -> hasOneSpelling(arm.condition()) && ignoresBits(arm.result()));
      default -> hasOneSpelling(key);
    };
  }

  private static boolean hasOneSpelling(Expr expr) {
    return Exprs.freeColumns(expr).stream().map(Column::type).allMatch(DataType::hasOneSpelling);
  }

  /** Grouping sets are a union of the repeated rows and of a few values. */
  private static @Nullable Partial belowUnion(
      Plan.Union union, List<Column> wanted, List<Call> calls) {
    List<Plan> inputs = new ArrayList<>();
    boolean pays = false;
    for (Plan input : union.inputs()) {
      Map<Column, Expr> names = Exprs.pair(union.outputs(), Exprs.refs(input.outputs()));
      List<Column> own =
          wanted.stream().map(key -> input.outputs().get(union.outputs().indexOf(key))).toList();
      List<Column> keys = own.stream().distinct().toList();
      Partial partial =
          input instanceof Plan.Values
              ? groupHere(input, keys, over(calls, names))
              : push(input, keys, over(calls, names));
      if (partial == null) {
        return null;
      }
      pays |= !(input instanceof Plan.Values);
      List<Column> all = Plans.concat(own, partial.states);
      inputs.add(new Plan.Project(partial.plan, Exprs.refs(all), Column.copies(all)));
    }
    List<Column> states = newStates(calls);
    return pays ? new Partial(new Plan.Union(inputs, Plans.concat(wanted, states)), states) : null;
  }

  /** A constant list repeats every row, so grouping first always pays. */
  private static @Nullable Partial belowUnnest(
      Plan.Unnest unnest, List<Column> wanted, List<Call> calls) {
    if (!(unnest.input() instanceof Plan.Project project)) {
      return null;
    }
    Map<Column, Expr> definitions = Exprs.pair(project.outputs(), project.expressions());
    List<Expr> lists =
        unnest.lists().stream().map(list -> requireNonNull(definitions.get(list))).toList();
    List<Column> keys = wanted.stream().filter(key -> !unnest.elements().contains(key)).toList();
    if (!lists.stream().allMatch(Expr.Literal.class::isInstance)
        || keys.stream().anyMatch(unnest.lists()::contains)
        || !canMove(calls, project)) {
      return null;
    }
    Partial partial = groupHere(project, keys, calls);
    if (partial == null) {
      return null;
    }
    List<Column> own = Column.copies(unnest.lists());
    return new Partial(
        new Plan.Unnest(
            Plans.extend(partial.plan, lists, own), own, unnest.elements(), unnest.byElement()),
        partial.states);
  }

  /** The left side is the larger, so it is the one to shrink. */
  private static @Nullable Partial belowJoin(
      Plan.Join join, List<Column> wanted, List<Call> calls) {
    Plan left = join.left();
    if ((join.kind() != Plan.JoinKind.INNER && join.kind() != Plan.JoinKind.LEFT)
        || !Exprs.isMovable(join.condition())
        || Exprs.hasSubquery(join.condition())
        || !hasOneSpelling(join.condition())
        || !canMove(calls, left)
        || Plans.mayFail(left)) {
      return null;
    }
    List<Column> keys =
        columnsOf(Stream.concat(Exprs.refs(wanted).stream(), Stream.of(join.condition())), left);
    Partial partial = push(left, keys, calls);
    if (partial == null) {
      CardinalityEstimate input = CardinalityEstimate.of(left);

      // A join that drops most rows does so sooner than they could be grouped.
      boolean pays =
          input.groups(keys) <= Math.min(MAX_GROUPS, input.rows() / MIN_ROWS_PER_GROUP)
              && 4 * CardinalityEstimate.of(join).rows() >= input.rows();
      partial = pays ? groupHere(left, keys, calls) : null;
    }
    return partial == null
        ? null
        : new Partial(join.with(partial.plan, join.right(), join.condition()), partial.states);
  }

  /** Returns whether the calls can be computed on a plan's rows, of which some may be dropped. */
  private static boolean canMove(List<Call> calls, Plan plan) {
    return calls.stream()
        .flatMap(Call::inputs)
        .allMatch(
            input ->
                Exprs.isMovable(input) && plan.outputs().containsAll(Exprs.freeColumns(input)));
  }

  /** Without keys there would be a group even for no rows, so that gives null. */
  private static @Nullable Partial groupHere(Plan plan, List<Column> keys, List<Call> calls) {
    if (keys.isEmpty()) {
      return null;
    }
    Map<Expr, Column> operands = new LinkedHashMap<>();
    Function<Expr, Column> operand =
        expr ->
            operands.computeIfAbsent(
                expr,
                _ ->
                    expr instanceof Expr.Ref ref
                        ? ref.column().copy()
                        : new Column("operand", expr.type()));
    List<Column> inputKeys = Exprs.refs(keys).stream().map(operand).toList();
    List<Column> states = newStates(calls);
    List<AggregateCall> partials = new ArrayList<>();
    for (Call call : calls) {
      partials.add(
          new AggregateCall(
              states.get(partials.size()),
              PartialStates.partial(call.function),
              call.arguments.stream().map(operand).toList(),
              false,
              call.filter.equals(Expr.TRUE) ? null : operand.apply(call.filter),
              List.of()));
    }
    Plan rows =
        new Plan.Project(plan, List.copyOf(operands.keySet()), List.copyOf(operands.values()));
    return new Partial(new Plan.Aggregate(rows, inputKeys, keys, partials), states);
  }

  private static List<Column> newStates(List<Call> calls) {
    return calls.stream().map(_ -> new Column("state", DataType.BLOB)).toList();
  }

  private static List<Call> over(List<Call> calls, Map<Column, Expr> definitions) {
    return calls.stream().map(call -> call.over(definitions)).toList();
  }

  /** Returns those of a plan's outputs that some expressions use. */
  private static List<Column> columnsOf(Stream<Expr> expressions, Plan plan) {
    Set<Column> used = new HashSet<>();
    expressions.forEach(expr -> used.addAll(Exprs.freeColumns(expr)));
    return plan.outputs().stream().filter(used::contains).distinct().toList();
  }
}
