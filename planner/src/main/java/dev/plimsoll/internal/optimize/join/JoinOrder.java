package dev.plimsoll.internal.optimize.join;

import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plan.JoinKind;
import dev.plimsoll.internal.plan.Plans;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Greedy operator ordering (Fegaras, 1998): joins the pair with the smallest estimated result
 * first, and builds on the smaller side.
 */
public final class JoinOrder {

  /** Some of the relations, joined. */
  private static final class Part {
    final Plan plan;
    final CardinalityEstimate estimate;
    final int number;

    Part(Plan plan, CardinalityEstimate estimate, int number) {
      this.plan = plan;
      this.estimate = estimate;
      this.number = number;
    }
  }

  /**
   * A condition, with the relations' columns that it uses and any {@link EquivalenceClasses} that
   * they are among.
   */
  private record Term(Expr condition, Set<Column> columns, @Nullable Set<Column> equal) {}

  private record Candidate(
      Part left,
      Part right,
      List<Term> terms,
      List<Expr> conditions,
      CardinalityEstimate estimate,
      boolean hasKey) {}

  private final List<Part> parts = new ArrayList<>();
  private final List<Term> terms = new ArrayList<>();
  private final List<Expr> conditions = new ArrayList<>();

  private final Map<Column, Part> owners = new HashMap<>();
  private int partsMade;

  /** Whether conditions that can fail may move too, as they may under a speculation. */
  private final boolean bold;

  private JoinOrder(boolean bold) {
    this.bold = bold;
  }

  public static Plan apply(Plan plan) {
    return apply(plan, false);
  }

  private static Plan apply(Plan plan, boolean bold) {
    Plan hoisted =
        withOuterJoinLast(plan instanceof Plan.Filter filter ? filter.input() : plan, bold);
    if (hoisted != null) {
      return apply(
          plan instanceof Plan.Filter filter
              ? new Plan.Filter(hoisted, filter.condition())
              : hoisted,
          bold);
    }
    if (plan instanceof Plan.Filter filter && InnerJoins.startAt(filter.input(), bold)) {
      return new JoinOrder(bold).reorder(filter.input(), filter.condition());
    }
    if (InnerJoins.startAt(plan, bold)) {
      return new JoinOrder(bold).reorder(plan, Expr.TRUE);
    }

    Plan result =
        Plans.mapInputs(plan, input -> apply(input, bold || plan instanceof Plan.Speculative));
    return result instanceof Plan.Join join
            && CardinalityEstimate.of(join.left()).rows()
                < CardinalityEstimate.of(join.right()).rows()
        ? Plans.keep(join.mirrored(), plan.outputs())
        : result;
  }

  /**
   * Moves a left join above some inner joins that use none of its right side, and that drop most of
   * its left rows. Returns null if there is none.
   */
  private static @Nullable Plan withOuterJoinLast(Plan joins, boolean bold) {
    if (!InnerJoins.startAt(joins, bold)) {
      return null;
    }
    InnerJoins flat = InnerJoins.of(joins, bold);
    for (Plan relation : flat.relations()) {
      Plan core = relation;
      while (core instanceof Plan.Project project && Plans.onlyDropsColumns(project)) {
        core = project.input();
      }
      if (core instanceof Plan.Join outer
          && outer.kind() == JoinKind.LEFT
          && Exprs.isMovable(outer.condition())
          && !Exprs.usesAny(Exprs.and(flat.conditions()), outer.right().outputs())
          && flat.crossProducts(InnerJoins::hasKey) == 0) {
        Plan inner = replaced(joins, relation, outer.left(), bold);
        if (2 * CardinalityEstimate.of(inner).rows()
            < CardinalityEstimate.of(outer.left()).rows()) {
          return Plans.keep(outer.with(inner, outer.right(), outer.condition()), joins.outputs());
        }
      }
    }
    return null;
  }

  /** Returns inner joins with another plan for one of their relations, and with all columns. */
  @SuppressWarnings("ReferenceEquality") // Comparing whole plans would only take longer.
  private static Plan replaced(Plan joins, Plan relation, Plan other, boolean bold) {
    if (!InnerJoins.startAt(joins, bold)) {
      return joins == relation ? other : joins;
    }
    Plan plan = Plans.mapInputs(joins, input -> replaced(input, relation, other, bold));
    return plan instanceof Plan.Project project ? project.input() : plan;
  }

  private Plan reorder(Plan joins, Expr filter) {
    InnerJoins flat = InnerJoins.of(joins, bold);
    conditions.addAll(flat.conditions());
    for (Plan relation : flat.relations()) {
      Plan ordered = apply(relation, bold);
      add(ordered, CardinalityEstimate.of(ordered));
    }
    Set<Column> all = new HashSet<>(owners.keySet());
    EquivalenceClasses equal = new EquivalenceClasses(conditions, owners::get);
    Function<Expr, Term> toTerm =
        condition ->
            new Term(
                condition,
                Exprs.freeColumns(condition).stream()
                    .filter(all::contains)
                    .collect(Collectors.toSet()),
                equal.setOf(condition));
    equal.complete(conditions).forEach(condition -> terms.add(toTerm.apply(condition)));
    List<Term> above = new ArrayList<>(Exprs.conjuncts(filter).stream().map(toTerm).toList());
    while (parts.size() > 1) {
      joinBest(above);
    }
    terms.addAll(above);
    return Plans.keep(
        Plans.filter(parts.getFirst().plan, terms.stream().map(Term::condition).toList()),
        joins.outputs());
  }

  private void add(Plan plan, CardinalityEstimate estimate) {
    Part part = new Part(plan, estimate, partsMade++);
    parts.add(part);
    plan.outputs().forEach(column -> owners.put(column, part));
  }

  private void joinBest(List<Term> above) {
    // The last join sees the same pairs of rows as the filter above it, so it may take computed
    // keys and bounds from there.
    // It takes all terms or none, as one may reject the rows in which another fails.
    if (parts.size() == 2
        && above.stream().anyMatch(term -> ownersOf(term).size() == 2)
        && above.stream().allMatch(term -> canJoinOn(term.condition))) {
      terms.addAll(above);
      above.clear();
    }
    join(best());
  }

  public static boolean canJoinOn(Expr condition) {
    return !Exprs.isVolatile(condition) && !Exprs.hasCorrelatedSubquery(condition);
  }

  private List<Part> ownersOf(Term term) {
    return inOrder(term.columns.stream().map(owners::get));
  }

  private void join(Candidate best) {
    terms.removeAll(best.terms);
    parts.remove(best.left);
    parts.remove(best.right);
    boolean swap = best.left.estimate.rows() < best.right.estimate.rows();
    Expr condition = Exprs.and(best.conditions);
    add(
        new Plan.Join(
            JoinKind.INNER,
            (swap ? best.right : best.left).plan,
            (swap ? best.left : best.right).plan,
            condition),
        best.estimate);
  }

  /** Tries the pairs of parts that a term connects, and the smallest cross product. */
  private Candidate best() {
    Map<List<Part>, List<Term>> termsByParts = new LinkedHashMap<>();
    for (Term term : terms) {
      termsByParts.computeIfAbsent(ownersOf(term), _ -> new ArrayList<>()).add(term);
    }
    termsByParts.putIfAbsent(
        inOrder(
            parts.stream().sorted(Comparator.comparingLong(part -> rank(part.estimate))).limit(2)),
        List.of());
    return termsByParts.keySet().stream()
        .filter(connected -> connected.size() == 2)
        .map(pair -> candidate(pair.getFirst(), pair.getLast(), termsByParts))
        .min(
            Comparator.comparing((Candidate candidate) -> !candidate.hasKey)
                .thenComparingLong(candidate -> rank(candidate.estimate)))
        .orElseThrow();
  }

  /** A count of rows is never negative, so its bits are in its order. */
  private static long rank(CardinalityEstimate estimate) {
    return Double.doubleToLongBits(estimate.rows());
  }

  private static List<Part> inOrder(Stream<Part> parts) {
    return parts.distinct().sorted(Comparator.comparingInt(part -> part.number)).toList();
  }

  private static Candidate candidate(
      Part left, Part right, Map<List<Part>, List<Term>> termsByParts) {
    List<Term> usable =
        Stream.<List<Part>>of(List.of(left, right), List.of(left), List.of(right), List.of())
            .flatMap(used -> termsByParts.getOrDefault(used, List.of()).stream())
            .toList();
    List<Expr> conditions = withoutImplied(usable, left.estimate.join(right.estimate, List.of()));
    return new Candidate(
        left,
        right,
        usable,
        conditions,
        left.estimate.join(right.estimate, conditions),
        conditions.stream().anyMatch(InnerJoins::hasKey));
  }

  /**
   * Keeps one equality of each equivalence class: that between the largest tables, which best
   * predicts the join's size.
   */
  private static List<Expr> withoutImplied(List<Term> terms, CardinalityEstimate both) {
    Map<Set<Column>, Term> kept = new HashMap<>();
    for (Term term : terms) {
      if (term.equal != null) {
        kept.merge(
            term.equal,
            term,
            (one, other) ->
                both.fewestSourceRows(other.columns) > both.fewestSourceRows(one.columns)
                    ? other
                    : one);
      }
    }
    return terms.stream()
        .filter(term -> term.equal == null || term.equals(kept.get(term.equal)))
        .map(Term::condition)
        .toList();
  }
}
