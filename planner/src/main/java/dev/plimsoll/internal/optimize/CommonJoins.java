package dev.plimsoll.internal.optimize;

import dev.plimsoll.internal.optimize.join.CardinalityEstimate;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Runs once a join that a statement repeats, as it does by using a CTE or a view twice. Uses with
 * different filters stay apart. This comes before column pruning, which then keeps the columns that
 * any use needs.
 */
final class CommonJoins {
  /** A result with more than this many times the rows of its sources is not worth holding. */
  private static final int MAX_GROWTH = 2;

  /** The joins and groupings that may repeat, by their number of nodes, with the largest first. */
  private final Map<Integer, List<Plan>> bySize = new TreeMap<>(Comparator.reverseOrder());

  private CommonJoins() {}

  static Plan apply(Plan plan) {
    if (new CommonJoins().count(plan) < 2) {
      return plan;
    }
    Plan pushed = pushFiltersInSubqueries(plan);
    CommonJoins common = new CommonJoins();
    List<Plan> copies = common.count(pushed) > 1 ? common.largestRepeatedJoin() : List.of();
    if (copies.isEmpty()) {
      return plan;
    }
    Plan definition = copies.getFirst();
    Object key = new Object();
    double rows = CardinalityEstimate.of(definition).rows();
    IdentityHashMap<Plan, Plan> readers = new IdentityHashMap<>();
    copies.forEach(
        copy ->
            readers.put(copy, new Plan.WorkTable(key, definition.outputs(), copy.outputs(), rows)));
    return apply(new Plan.With(key, definition, replace(pushed, readers)));
  }

  private static Plan pushFiltersInSubqueries(Plan plan) {
    return Plans.mapUncorrelated(
        plan, subquery -> pushFiltersInSubqueries(FilterPushdown.apply(subquery)));
  }

  private static Plan replace(Plan plan, IdentityHashMap<Plan, Plan> readers) {
    Plan reader = readers.get(plan);
    return reader != null
        ? reader
        : Plans.mapInputsAndSubqueries(plan, part -> replace(part, readers));
  }

  /** Collects what may repeat, and returns how many joins are among that. */
  private long count(Plan plan) {
    collect(plan, false, false);
    return bySize.values().stream()
        .flatMap(List::stream)
        .filter(Plan.Join.class::isInstance)
        .count();
  }

  /**
   * Returns a plan's number of nodes. It passes over a join that is part of a larger one, which may
   * take another order, and one that a LIMIT may cut short.
   */
  private int collect(Plan plan, boolean isPart, boolean isLimited) {
    if (plan instanceof Plan.Shared || plan instanceof Plan.Recursive) {
      return 1;
    }
    int size = 1;
    boolean limits =
        plan instanceof Plan.Limit
            || (isLimited && !(plan instanceof Plan.Sort || plan instanceof Plan.Aggregate));
    List<Plan> parts = Plans.inputsAndSubqueries(plan);
    for (int i = 0; i < parts.size(); i++) {
      if (i < Plans.inputs(plan).size()) {
        size += collect(parts.get(i), plan instanceof Plan.Join, limits);
      } else if (Plans.outerColumns(parts.get(i)).isEmpty()) {
        size += collect(parts.get(i), false, false);
      }
    }
    if (plan instanceof Plan.Aggregate || (plan instanceof Plan.Join && !isPart && !isLimited)) {
      bySize.computeIfAbsent(size, _ -> new ArrayList<>()).add(plan);
    }
    return size;
  }

  /** Leaves the joins in a repeated grouping to {@link CommonGroupings}, which holds fewer rows. */
  private List<Plan> largestRepeatedJoin() {
    Set<Plan> grouped = Collections.newSetFromMap(new IdentityHashMap<>());
    for (List<Plan> sameSize : bySize.values()) {
      Map<List<Object>, List<Plan>> byDescription = new LinkedHashMap<>();
      for (Plan plan : sameSize) {
        List<Object> description =
            sameSize.size() < 2 || grouped.contains(plan) ? null : PlanDescription.of(plan);
        if (description != null) {
          byDescription.computeIfAbsent(description, _ -> new ArrayList<>()).add(plan);
        }
      }
      for (List<Plan> copies : byDescription.values()) {
        if (copies.size() > 1 && copies.getFirst() instanceof Plan.Aggregate) {
          copies.forEach(copy -> addNodes(copy, grouped));
        } else if (copies.size() > 1 && isWorthHolding(copies.getFirst())) {
          return copies;
        }
      }
    }
    return List.of();
  }

  private static void addNodes(Plan plan, Set<Plan> nodes) {
    nodes.add(plan);
    Plans.inputs(plan).forEach(input -> addNodes(input, nodes));
  }

  /** Holding computes a column for all rows, of which a use might ask for only some. */
  private static boolean isWorthHolding(Plan join) {
    return !SubqueryJoins.mayFail(join)
        && Plans.workTables(join).isEmpty()
        && CardinalityEstimate.of(join).rows() <= MAX_GROWTH * sourceRows(join);
  }

  private static double sourceRows(Plan plan) {
    return plan instanceof Plan.Scan scan
        ? (double) scan.source().estimatedRows()
        : Plans.inputs(plan).stream().mapToDouble(CommonJoins::sourceRows).sum();
  }
}
