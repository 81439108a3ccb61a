package dev.plimsoll.internal.exec.physical;

import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.Operator;
import dev.plimsoll.internal.exec.asof.AsofJoinOperator;
import dev.plimsoll.internal.exec.eval.ConstantFolding;
import dev.plimsoll.internal.exec.eval.ExprCompiler;
import dev.plimsoll.internal.exec.group.GroupOperator;
import dev.plimsoll.internal.exec.join.JoinOperator;
import dev.plimsoll.internal.exec.recursion.RecursiveOperator;
import dev.plimsoll.internal.exec.sort.SortOperator;
import dev.plimsoll.internal.exec.stream.FilterOperator;
import dev.plimsoll.internal.exec.stream.LimitOperator;
import dev.plimsoll.internal.exec.stream.ProjectOperator;
import dev.plimsoll.internal.exec.stream.RowNumberOperator;
import dev.plimsoll.internal.exec.stream.SampleOperator;
import dev.plimsoll.internal.exec.stream.ScanOperator;
import dev.plimsoll.internal.exec.stream.SpeculativeOperator;
import dev.plimsoll.internal.exec.stream.UnionOperator;
import dev.plimsoll.internal.exec.stream.UnnestOperator;
import dev.plimsoll.internal.exec.stream.ValuesOperator;
import dev.plimsoll.internal.exec.subquery.SubqueryEvaluator;
import dev.plimsoll.internal.exec.vector.VectorPlanner;
import dev.plimsoll.internal.exec.window.WindowGroupLimit;
import dev.plimsoll.internal.exec.window.WindowOperator;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import dev.plimsoll.internal.plan.RowOrder;
import java.util.List;
import java.util.function.Supplier;

/** Chooses the operator for each node of a plan. */
final class PhysicalPlanner {
  private final Execution execution;
  private final QueryProfile profile;
  private final RunScope scope;
  private final ExprCompiler compiler;
  private final VectorPlanner vectors;

  PhysicalPlanner(RunScope scope, Execution execution, QueryProfile profile) {
    this.scope = scope;
    this.execution = execution;
    this.profile = profile;
    this.compiler =
        new ExprCompiler(
            execution.settings().useOptimizer(), new SubqueryEvaluator(execution, scope));
    this.vectors =
        new VectorPlanner(
            plan -> new PhysicalPlanner(scope, execution, profile.forSubquery()).build(plan),
            profile::report,
            compiler,
            execution);
  }

  Operator build(Plan plan) {
    vectors.consider(plan);
    return profile.watch(
        plan,
        switch (plan) {
          case Plan.Scan scan -> scan(scan, Expr.TRUE);
          case Plan.Values values -> new ValuesOperator(values, compiler, execution);
          case Plan.Filter filter ->
              new FilterOperator(filter, inputOf(filter), compiler, execution);
          case Plan.Project project ->
              new ProjectOperator(project, build(project.input()), compiler, execution);
          case Plan.Aggregate group -> new GroupOperator(group, build(group.input()), execution);
          case Plan.Join join when vectors.serves(join) -> vectors.join(join, this::build);
          case Plan.Join join ->
              RepeatedJoin.of(join, scope, () -> joinOperator(join, build(join.left())));
          case Plan.AsofJoin join ->
              new AsofJoinOperator(
                  join, build(join.left()), build(join.right()), compiler, execution);
          case Plan.Sort sort -> new SortOperator(sort, 0, -1, build(sort.input()), execution);
          case Plan.Limit limit ->
              limit(
                  limit.input(),
                  Math.max(0, count(limit.offset(), "OFFSET")),
                  count(limit.limit(), "LIMIT"));
          case Plan.Sample sample ->
              new SampleOperator(
                  sample, build(sample.input()), () -> build(sample.input()), compiler, execution);
          case Plan.Window window -> window(window, build(window.input()));
          case Plan.Union union ->
              new UnionOperator(union.inputs().stream().map(this::build).toList());
          case Plan.Unnest unnest -> new UnnestOperator(unnest, build(unnest.input()), execution);
          case Plan.Recursive loop ->
              new RecursiveOperator(
                  loop,
                  (round, previous, nested) -> scope.openRound(loop, round, previous, nested),
                  execution);
          case Plan.Shared reference -> {
            RunScope owner = scope.ownerOf(reference);
            yield owner.memo(
                reference.key(), Operator.class, () -> owner.materialized(reference.input()));
          }
          case Plan.With with -> {
            scope.define(
                with.key(),
                with.definition().outputs(),
                scope.materialized(with.definition())::open);
            yield build(with.body());
          }
          case Plan.WorkTable table -> () -> scope.read(table);
          case Plan.Speculative attempt ->
              new SpeculativeOperator(
                  build(attempt.input()), () -> build(fallbackOf(attempt)), execution);
        });
  }

  JoinOperator joinOperator(Plan.Join join, Operator left) {
    return new JoinOperator(join, left, build(join.right()), compiler, execution);
  }

  /** Returns some outputs of a plan's operator, in another order. */
  Operator keep(Plan plan, Operator operator, List<Column> outputs) {
    return Plans.keep(plan, outputs) instanceof Plan.Project project
            && !plan.outputs().equals(outputs)
        ? new ProjectOperator(project, operator, compiler, execution)
        : operator;
  }

  private Plan fallbackOf(Plan.Speculative failed) {
    return scope.root().memo(failed, Plan.class, () -> scope.runner().fallbackOf(failed));
  }

  /** Opens the scans and nothing else. */
  void planScans(Plan plan) {
    vectors.consider(plan);
    switch (plan) {
      case Plan.Scan scan -> scan(scan, Expr.TRUE).open();
      case Plan.Filter(Plan.Scan scan, Expr condition) -> scan(scan, condition).open();
      default -> Plans.inputs(plan).forEach(this::planScans);
    }
  }

  /**
   * Pushes a filter's condition into a scan, for pruning, or into a window, as a limit on ranks.
   */
  private Operator inputOf(Plan.Filter filter) {
    return switch (filter.input()) {
      case Plan.Scan scan -> profile.watch(scan, scan(scan, filter.condition()));
      case Plan.Window window ->
          profile.watch(
              window,
              window(
                  window,
                  WindowGroupLimit.before(
                      window, filter.condition(), build(window.input()), execution)));
      default -> build(filter.input());
    };
  }

  private Operator window(Plan.Window window, Operator input) {
    boolean rereads = Plans.isCheapToReread(window.input());
    Supplier<Operator> again = rereads ? () -> build(window.input()) : null;
    return RowOrder.onlyNumbers(window)
        ? new RowNumberOperator(input, again, execution)
        : new WindowOperator(window, input, again, execution);
  }

  private Operator scan(Plan.Scan scan, Expr condition) {
    return vectors.scan(
        scan,
        read -> new ScanOperator(read, condition, execution.settings(), profile.report(scan)));
  }

  /** A sort that knows the limit keeps only the best rows. */
  private Operator limit(Plan input, long offset, long limit) {
    Plan below = input;
    while (below instanceof Plan.Project project) {
      below = project.input();
    }
    if (limit == 0 || !(below instanceof Plan.Sort sort)) {
      return new LimitOperator(offset, limit, build(input), execution);
    }
    Operator rows =
        input instanceof Plan.Project project
            ? new ProjectOperator(
                project, limit(project.input(), offset, limit), compiler, execution)
            : new SortOperator(sort, offset, limit, build(sort.input()), execution);
    // Filtering below a limit would change which rows it keeps, so dynamic filters stop here.
    return profile.watch(input, () -> rows.open());
  }

  /** Returns a row count, or -1 for NULL. */
  private long count(Expr expr, String clause) {
    return Plans.rowCount(
        ConstantFolding.evaluate(expr, compiler, execution.newWorkspace()), clause);
  }
}
