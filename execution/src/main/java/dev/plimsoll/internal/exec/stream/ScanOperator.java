package dev.plimsoll.internal.exec.stream;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.domain.RowFilter;
import dev.plimsoll.internal.exec.Operator;
import dev.plimsoll.internal.exec.Settings;
import dev.plimsoll.internal.exec.eval.Preimage;
import dev.plimsoll.internal.plan.DomainPredicate;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.ScanReport;
import dev.plimsoll.internal.scan.ScanRequest;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Reads a source, telling it which rows the operators above have no use for. */
public final class ScanOperator implements Operator {

  private static final int MAX_STRETCH = 4;
  private static final int VALUES_PER_BATCH_ROW = 16;

  private record Narrowing(int position, Supplier<Domain> domain) {}

  private final Plan.Scan plan;
  private final RowFilter filter;
  private final Settings settings;
  private final ScanReport report;
  private final List<Narrowing> narrowings = new ArrayList<>();

  /** The condition is the one that will be applied to the scan's rows. */
  public ScanOperator(Plan.Scan plan, Expr condition, Settings settings, ScanReport report) {
    this.plan = plan;
    this.settings = settings;
    this.report = report;
    this.filter = settings.useOptimizer() ? allOf(Exprs.conjuncts(condition)) : RowFilter.all();
  }

  @Override
  public void restrict(int output, Supplier<Domain> domain) {
    if (settings.useOptimizer() && isPrunable(output)) {
      narrowings.add(new Narrowing(plan.positions().get(output), domain));
    }
  }

  @Override
  public Morsels open() {
    return plan.source()
        .scan(
            new ScanRequest(
                plan.positions(),
                this::currentFilter,
                batchRows(),
                settings.useStatistics(),
                settings.indexUse(),
                settings.kernels(),
                report));
  }

  /** With few columns, longer batches still fit in the cache, and their fixed cost weighs less. */
  private int batchRows() {
    int factor =
        Integer.highestOneBit(
            Math.clamp(
                VALUES_PER_BATCH_ROW / Math.max(1, plan.positions().size()), 1, MAX_STRETCH));
    return Math.min(
        settings.batchRows() * factor,
        Math.max(settings.batchRows(), MAX_STRETCH * Batch.DEFAULT_ROWS));
  }

  private RowFilter currentFilter() {
    if (narrowings.isEmpty()) {
      return filter;
    }
    List<RowFilter> terms = new ArrayList<>(List.of(filter));
    narrowings.forEach(
        narrowing -> terms.add(new RowFilter.In(narrowing.position, narrowing.domain.get())));
    return intersect(terms);
  }

  private RowFilter allOf(List<Expr> terms) {
    return intersect(terms.stream().map(this::filterOf).toList());
  }

  /** Returns a filter that passes at least the rows where the condition is true. */
  private RowFilter filterOf(Expr condition) {
    DomainPredicate restriction = DomainPredicate.of(condition);
    Preimage preimage =
        restriction == null ? null : Preimage.of(restriction.operand(), restriction.whenTrue());
    int output = preimage == null ? -1 : plan.outputs().indexOf(preimage.column());
    if (preimage != null && output >= 0 && isPrunable(output)) {
      return new RowFilter.In(plan.positions().get(output), preimage.values());
    }
    return switch (condition) {
      case Expr.Prefilter early -> filterOf(early.condition());
      case Expr.And and -> allOf(and.terms());
      case Expr.Or or -> {
        List<RowFilter> terms = or.terms().stream().map(this::filterOf).toList();
        yield terms.contains(RowFilter.all()) ? RowFilter.all() : new RowFilter.Or(terms);
      }
      default -> RowFilter.all();
    };
  }

  /** Gives each column one domain, so that two bounds become one range. */
  private static RowFilter intersect(List<RowFilter> filters) {
    Map<Integer, List<Domain>> domains = new LinkedHashMap<>();
    List<RowFilter> terms = new ArrayList<>();
    for (RowFilter filter : filters) {
      for (RowFilter term : filter instanceof RowFilter.And and ? and.terms() : List.of(filter)) {
        if (term instanceof RowFilter.In in) {
          domains.computeIfAbsent(in.column(), _ -> new ArrayList<>()).add(in.domain());
        } else {
          terms.add(term);
        }
      }
    }
    domains.forEach(
        (column, parts) -> {
          Domain domain = Domain.intersection(parts);
          if (!domain.equals(Domain.ALL)) {
            terms.add(new RowFilter.In(column, domain));
          }
        });
    return terms.size() == 1 ? terms.getFirst() : new RowFilter.And(terms);
  }

  private boolean isPrunable(int output) {
    return plan.positions().get(output) != ScanRequest.ROW_ID
        && !plan.outputs().get(output).type().isNested();
  }
}
