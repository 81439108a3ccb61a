package dev.plimsoll.internal.optimize;

import dev.plimsoll.internal.plan.AggregateCall;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import dev.plimsoll.internal.plan.SortKey;
import dev.plimsoll.internal.plan.WindowCall;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Drops the columns that nothing uses, so that scans do not read them and operators do not hold
 * them.
 */
final class ColumnPruning {
  private ColumnPruning() {}

  /** Returns a plan with just these outputs, in this order. */
  static Plan keep(Plan plan, List<Column> outputs) {
    return project(apply(plan, new HashSet<>(outputs)), Exprs.refs(outputs), outputs);
  }

  /** Returns a plan with at least the needed outputs. */
  private static Plan apply(Plan plan, Set<Column> needed) {
    return switch (plan) {
      case Plan.Scan scan ->
          new Plan.Scan(
              scan.source(),
              pick(scan.positions(), plan, needed),
              pick(scan.outputs(), plan, needed));
      case Plan.Project project -> {
        List<Expr> expressions = pick(project.expressions(), plan, needed);
        Set<Column> used = new HashSet<>();
        expressions.forEach(expr -> used.addAll(Exprs.freeColumns(expr)));
        yield project(
            apply(project.input(), used), expressions, pick(project.outputs(), plan, needed));
      }
      case Plan.Filter filter ->
          new Plan.Filter(
              apply(filter.input(), with(needed, Exprs.freeColumns(filter.condition()))),
              filter.condition());
      case Plan.Aggregate group -> {
        List<AggregateCall> calls =
            group.calls().stream().filter(call -> needed.contains(call.output())).toList();
        Set<Column> used = new HashSet<>(group.keys());
        calls.forEach(call -> used.addAll(call.inputs()));
        yield new Plan.Aggregate(
            exactly(group.input(), used), group.keys(), group.keyOutputs(), calls);
      }
      case Plan.Join join when join.kind() == Plan.JoinKind.MARK && !needed.contains(join.mark()) ->
          apply(join.left(), needed);
      case Plan.Join join when changesNothing(join, needed) -> apply(join.left(), needed);
      case Plan.Join join ->
          narrowInputs(
              plan,
              with(
                  with(needed, Exprs.freeColumns(join.condition())),
                  Plans.outerColumns(join.right())));
      case Plan.AsofJoin join -> {
        Set<Column> used = with(with(needed, join.leftKeys()), join.rightKeys());
        used.addAll(List.of(join.leftTime(), join.rightTime()));
        Plans.expressions(join).forEach(test -> used.addAll(Exprs.freeColumns(test)));
        yield narrowInputs(plan, used);
      }

      case Plan.Sort sort -> narrowInputs(plan, with(needed, columnsOf(sort.keys())));
      case Plan.Limit _, Plan.Sample _, Plan.Speculative _ -> narrowInputs(plan, needed);
      case Plan.Unnest unnest -> narrowInputs(plan, with(needed, unnest.lists()));
      case Plan.Window window -> window(window, needed);
      case Plan.Union union ->
          new Plan.Union(
              union.inputs().stream()
                  .map(input -> keep(input, pick(input.outputs(), plan, needed)))
                  .toList(),
              pick(union.outputs(), plan, needed));
      case Plan.Shared _, Plan.Recursive _ ->
          Plans.mapInputs(plan, input -> keep(input, input.outputs()));
      case Plan.With with -> {
        Plan body = apply(with.body(), needed);
        Set<Column> read = new HashSet<>();
        addStoredColumns(body, with.key(), read);
        yield new Plan.With(with.key(), exactly(with.definition(), read), body);
      }
      case Plan.WorkTable table ->
          new Plan.WorkTable(
              table.key(),
              pick(table.stored(), plan, needed),
              pick(table.outputs(), plan, needed),
              table.estimatedRows());
      case Plan.Values _ -> plan;
    };
  }

  /**
   * Returns whether a left join finds at most one partner for each row, and none of its columns is
   * needed.
   */
  private static boolean changesNothing(Plan.Join join, Set<Column> needed) {
    if (join.kind() != Plan.JoinKind.LEFT
        || join.right().outputs().stream().anyMatch(needed::contains)) {
      return false;
    }
    Set<Column> keys = new HashSet<>();
    for (Expr term : Exprs.conjuncts(join.condition())) {
      List<Expr> sides =
          Exprs.isEquality(term) && !Exprs.isVolatile(term) ? Exprs.children(term) : List.of();
      for (int side = 0; side < sides.size(); side++) {
        if (Exprs.withoutWidening(sides.get(side)) instanceof Expr.Ref key
            && !Exprs.usesAny(sides.get(1 - side), join.right().outputs())) {
          keys.add(key.column());
        }
      }
    }
    return isUniqueIn(join.right(), keys) && !Plans.isVolatile(join.right());
  }

  /** Returns whether no two rows are equal in all of some columns. */
  private static boolean isUniqueIn(Plan plan, Set<Column> columns) {
    return switch (plan) {
      case Plan.Aggregate group -> columns.containsAll(group.keyOutputs());
      case Plan.Filter filter -> isUniqueIn(filter.input(), columns);
      case Plan.Project project ->
          isUniqueIn(
              project.input(),
              pick(project.expressions(), plan, columns).stream()
                  .flatMap(
                      expr ->
                          expr instanceof Expr.Ref ref ? Stream.of(ref.column()) : Stream.empty())
                  .collect(Collectors.toSet()));
      default -> false;
    };
  }

  private static void addStoredColumns(Plan plan, Object key, Set<Column> read) {
    if (plan instanceof Plan.WorkTable table && table.key().equals(key)) {
      read.addAll(table.stored());
    } else if (plan instanceof Plan.Speculative attempt) {
      addStoredColumns(keep(attempt.fallback(), attempt.outputs()), key, read);
    }
    Plans.inputsAndSubqueries(plan).forEach(part -> addStoredColumns(part, key, read));
  }

  private static Plan window(Plan.Window window, Set<Column> needed) {
    List<WindowCall> calls =
        window.calls().stream().filter(call -> needed.contains(call.output())).toList();
    Set<Column> used = with(with(needed, window.partition()), columnsOf(window.order()));
    for (WindowCall call : calls) {
      used.addAll(call.arguments());
      used.addAll(columnsOf(call.order()));
      used.addAll(
          Arrays.asList(call.filter(), call.frame().start().value(), call.frame().end().value()));
    }
    return calls.isEmpty()
        ? apply(window.input(), needed)
        : new Plan.Window(exactly(window.input(), used), window.partition(), window.order(), calls);
  }

  private static Plan narrowInputs(Plan plan, Set<Column> needed) {
    return Plans.mapInputs(plan, input -> exactly(input, needed));
  }

  private static Plan exactly(Plan plan, Set<Column> needed) {
    Plan pruned = apply(plan, needed);
    List<Column> outputs = pruned.outputs().stream().filter(needed::contains).distinct().toList();
    return project(pruned, Exprs.refs(outputs), outputs);
  }

  /** Builds a projection, absorbing one below that only renames. */
  private static Plan project(Plan input, List<Expr> expressions, List<Column> outputs) {
    if (input instanceof Plan.Project below
        && below.expressions().stream().allMatch(Expr.Ref.class::isInstance)) {
      Map<Column, Expr> renamed = Exprs.pair(below.outputs(), below.expressions());
      return project(
          below.input(),
          expressions.stream().map(expr -> Exprs.substitute(expr, renamed)).toList(),
          outputs);
    }
    return input.outputs().equals(outputs) && expressions.equals(Exprs.refs(outputs))
        ? input
        : new Plan.Project(input, expressions, outputs);
  }

  /** Returns the items that stand at the places of a plan's needed outputs. */
  private static <T> List<T> pick(List<T> items, Plan plan, Set<Column> needed) {
    List<Column> outputs = plan.outputs();
    return IntStream.range(0, items.size())
        .filter(i -> needed.contains(outputs.get(i)))
        .mapToObj(items::get)
        .toList();
  }

  private static List<Column> columnsOf(List<SortKey> keys) {
    return keys.stream().map(SortKey::column).toList();
  }

  private static Set<Column> with(Set<Column> columns, Collection<Column> more) {
    Set<Column> all = new HashSet<>(columns);
    all.addAll(more);
    return all;
  }
}
