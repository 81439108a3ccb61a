package dev.plimsoll.internal.optimize;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.optimize.join.InnerJoins;
import dev.plimsoll.internal.optimize.join.NullRejection;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.DomainPredicate;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plan.JoinKind;
import dev.plimsoll.internal.plan.Plans;
import dev.plimsoll.kernels.Comparison;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Moves conditions towards the scans.
 *
 * <p>A condition that may fail stays where it was written, since below a join it would meet rows
 * that the query never shows it. So do volatile conditions and correlated subqueries.
 */
final class FilterPushdown {
  /** Each arm of a CASE that is written out repeats the conditions before it. */
  private static final int MAX_ARMS = 8;

  private final boolean bold;

  private FilterPushdown(boolean bold) {
    this.bold = bold;
  }

  static Plan apply(Plan plan) {
    return new FilterPushdown(false).push(plan, List.of());
  }

  /**
   * Also moves the conditions that can fail, and those on columns that are computed above a join.
   * The result must run as a speculation.
   */
  static Plan boldly(Plan plan) {
    return new FilterPushdown(true).push(plan, List.of());
  }

  /** Returns the plan filtered by the terms, all of which are free to move. */
  private Plan push(Plan plan, List<Expr> terms) {
    if (!(plan instanceof Plan.Union || plan instanceof Plan.Aggregate)) {
      return enter(plan, terms);
    }
    // Above these, a test of an outer row is a join's condition. Inside, it would need a domain.
    List<Expr> correlated =
        terms.stream().filter(term -> Exprs.usesOtherThan(term, plan.outputs())).toList();
    return correlated.isEmpty()
            || !Plans.outerColumns(plan).isEmpty()
            || SubqueryJoins.mayFail(plan)
        ? enter(plan, terms)
        : Plans.filter(
            enter(plan, terms.stream().filter(term -> !correlated.contains(term)).toList()),
            correlated);
  }

  private Plan enter(Plan plan, List<Expr> terms) {
    return switch (plan) {
      case Plan.Filter filter -> {
        List<Expr> moving = new ArrayList<>();
        List<Expr> staying = new ArrayList<>();
        termsOf(filter.condition()).forEach(term -> (mayMove(term) ? moving : staying).add(term));
        moving.addAll(terms);
        moving.addAll(NullRejection.testsFor(staying, filter.input()));
        yield filter(push(filter.input(), moving), staying);
      }
      case Plan.Project project -> throughProject(project, terms);
      case Plan.Join join -> intoJoin(join, terms);
      case Plan.With with ->
          new Plan.With(with.key(), apply(with.definition()), push(with.body(), terms));
      case Plan.AsofJoin join when !join.kind().keepsUnmatchedRight() -> {
        List<Expr> ofLeft = new ArrayList<>();
        List<Expr> above = new ArrayList<>();
        terms.forEach(
            term -> (Exprs.usesAny(term, join.right().outputs()) ? above : ofLeft).add(term));
        yield Plans.filter(join.with(push(join.left(), ofLeft), apply(join.right())), above);
      }
      case Plan.Sort _ -> pushSome(plan, terms, term -> term);
      case Plan.Aggregate group ->
          pushSome(
              plan,
              terms,
              term ->
                  !group.keys().isEmpty() && seesOnlyValues(term, plan, group.keyOutputs())
                      ? Exprs.substitute(
                          term, Exprs.pair(group.keyOutputs(), Exprs.refs(group.keys())))
                      : null);
      case Plan.Window window ->
          pushSome(
              plan, terms, term -> seesOnlyValues(term, plan, window.partition()) ? term : null);
      case Plan.Unnest unnest ->
          pushSome(plan, terms, term -> Exprs.usesAny(term, unnest.elements()) ? null : term);
      case Plan.Union union ->
          new Plan.Union(
              union.inputs().stream()
                  .map(
                      input -> {
                        Map<Column, Expr> columns =
                            Exprs.pair(union.outputs(), Exprs.refs(input.outputs()));
                        return push(
                            input,
                            terms.stream().map(term -> Exprs.substitute(term, columns)).toList());
                      })
                  .toList(),
              union.outputs());
      default -> Plans.filter(Plans.mapInputs(plan, FilterPushdown::apply), terms);
    };
  }

  /** Merges a filter with one below that cannot fail, so that the scan sees all the conditions. */
  private static Plan filter(Plan input, List<Expr> terms) {
    // Below a mere renaming, as in a view of a file, a condition meets the same rows.
    if (input instanceof Plan.Project project
        && !terms.isEmpty()
        && project.expressions().stream().allMatch(Expr.Ref.class::isInstance)
        && terms.stream().noneMatch(term -> Exprs.any(term, Expr.Subquery.class::isInstance))) {
      Map<Column, Expr> renamed = Exprs.pair(project.outputs(), project.expressions());
      return new Plan.Project(
          filter(
              project.input(),
              terms.stream().map(term -> Exprs.substitute(term, renamed)).toList()),
          project.expressions(),
          project.outputs());
    }
    if (input instanceof Plan.Filter below
        && !terms.isEmpty()
        && Exprs.isMovable(below.condition())
        && terms.stream().noneMatch(Exprs::isVolatile)) {
      return Plans.filter(
          below.input(), Stream.concat(Stream.of(below.condition()), terms.stream()).toList());
    }
    return Plans.filter(input, terms);
  }

  private static List<Expr> termsOf(Expr condition) {
    return Exprs.conjuncts(condition).stream().flatMap(FilterPushdown::plainTerms).toList();
  }

  /** To a conjunct NULL is as good as FALSE, so some can take a form in which a join sees keys. */
  private static Stream<Expr> plainTerms(Expr term) {
    return switch (term) {
      case Expr.NotDistinct(Expr.Condition test, Expr value)
          when value.equals(Expr.TRUE) && !Exprs.mayFail(test) ->
          termsOf(test).stream();
      case Expr.Coalesce(List<Expr> operands)
          when operands.size() == 2
              && operands.getLast().equals(Expr.FALSE)
              && !Exprs.mayFail(term) ->
          termsOf(operands.getFirst()).stream();
      case Expr.Case choice
          when choice.arms().size() <= MAX_ARMS
              && Exprs.isMovable(choice)
              && !Exprs.hasSubquery(choice) -> {
        Expr options = asOptions(choice);
        yield Stream.of(InnerJoins.hasKey(options) ? options : term);
      }
      default -> Stream.of(asNotDistinct(term));
    };
  }

  private static Expr asOptions(Expr.Case choice) {
    List<Expr> options = new ArrayList<>();
    List<Expr> passedOver = new ArrayList<>();
    for (Expr.When arm :
        Plans.concat(choice.arms(), List.of(new Expr.When(Expr.TRUE, choice.otherwise())))) {
      if (!arm.result().equals(Expr.FALSE) && !Exprs.isNull(arm.result())) {
        options.add(Exprs.and(Plans.concat(passedOver, List.of(arm.condition(), arm.result()))));
      }
      passedOver.add(new Expr.Not(new Expr.Coalesce(List.of(arm.condition(), Expr.FALSE))));
    }
    return Exprs.or(options);
  }

  /**
   * Turns {@code a = b OR (a IS NULL AND b IS NULL)}, as a conjunct, into a term that can be a key.
   */
  private static Expr asNotDistinct(Expr term) {
    List<Expr> options =
        term instanceof Expr.Or or && or.terms().size() == 2 ? or.terms() : List.of();
    for (int i = 0; i < options.size(); i++) {
      if (options.get(i) instanceof Expr.Compare(Comparison op, Expr left, Expr right)
          && op == Comparison.EQUAL
          && !Exprs.isVolatile(term)
          && Set.copyOf(Exprs.conjuncts(options.get(1 - i)))
              .equals(
                  Set.copyOf(
                      List.of(
                          new Expr.IsNull(Exprs.withoutWidening(left)),
                          new Expr.IsNull(Exprs.withoutWidening(right)))))) {
        return new Expr.NotDistinct(left, right);
      }
    }
    return term;
  }

  private boolean mayMove(Expr term) {
    return (bold ? !Exprs.isVolatile(term) : Exprs.isMovable(term))
        && !Exprs.hasCorrelatedSubquery(term);
  }

  /**
   * Pushes the terms that have a form below a node with one input, and keeps the others above it.
   */
  private Plan pushSome(Plan plan, List<Expr> terms, Function<Expr, @Nullable Expr> formBelow) {
    List<Expr> above = new ArrayList<>();
    List<Expr> below = new ArrayList<>();
    for (Expr term : terms) {
      Expr moved = formBelow.apply(term);
      if (moved == null) {
        above.add(term);
      } else {
        below.add(moved);
      }
    }
    return Plans.filter(Plans.mapInputs(plan, input -> push(input, below)), above);
  }

  /**
   * Only renamed columns pass: a computed one would be computed twice, and projections are lazy
   * anyway.
   */
  private Plan throughProject(Plan.Project project, List<Expr> terms) {
    Map<Column, Expr> definitions =
        terms.isEmpty() ? Map.of() : Exprs.pair(project.outputs(), project.expressions());
    boolean inlines = bold && isAboveJoin(project) && CorrelatedSubquery.canInline(project);
    return pushSome(
        project,
        terms,
        term -> {
          for (Column column : Exprs.freeColumns(term)) {
            if (definitions.containsKey(column)
                && !isPlain(definitions.get(column))
                && !(inlines && mayMove(definitions.get(column)))) {
              return null;
            }
          }
          return Exprs.substitute(term, definitions);
        });
  }

  static boolean isAboveJoin(Plan plan) {
    return plan instanceof Plan.Join
        || ((plan instanceof Plan.Project || plan instanceof Plan.Filter)
            && isAboveJoin(Plans.inputs(plan).getFirst()));
  }

  static boolean isPlain(Expr expr) {
    return Exprs.withoutWidening(expr) instanceof Expr.Ref || expr instanceof Expr.Literal;
  }

  /**
   * Returns whether a term uses only key columns, and cannot tell apart the rows of one key. {@code
   * 1 / x < 0} can: it tells -0.0 from 0.0.
   */
  private static boolean seesOnlyValues(Expr term, Plan plan, List<Column> keys) {
    Set<Column> used = Exprs.freeColumns(term);
    used.retainAll(new HashSet<>(plan.outputs()));
    DomainPredicate restriction = DomainPredicate.of(term);
    return keys.containsAll(used)
        && ((restriction != null && restriction.column() != null)
            || used.stream().allMatch(column -> ExactBits.hasOneFormPerValue(column.type())));
  }

  private Plan intoJoin(Plan.Join join, List<Expr> terms) {
    List<Column> left = join.left().outputs();
    List<Column> right = join.right().outputs();
    List<Column> required =
        join.kind() == JoinKind.INNER ? List.of() : NullRejection.requiredBy(terms);
    JoinKind kind =
        strengthen(
            join.kind(),
            !Collections.disjoint(required, left),
            !Collections.disjoint(required, right));
    List<Expr> toLeft = new ArrayList<>();
    List<Expr> toRight = new ArrayList<>();
    List<Expr> condition = new ArrayList<>();
    List<Expr> above = new ArrayList<>();

    // From above, a term enters a side whose rows come out as they are, never padded with NULL.
    boolean leftIntact = !kind.keepsUnmatchedRight();
    boolean rightIntact = !kind.keepsUnmatchedLeft();
    for (Expr term : terms) {
      boolean usesLeft = Exprs.usesAny(term, left);
      boolean usesRight = Exprs.usesAny(term, right);
      (join.mark() != null && Exprs.usesAny(term, List.of(join.mark()))
              ? above
              : leftIntact && !usesRight
                  ? toLeft
                  : rightIntact && !usesLeft ? toRight : kind == JoinKind.INNER ? condition : above)
          .add(term);
    }

    // From ON, a term enters a side whose unmatched rows are dropped.
    boolean leftDropped = !kind.keepsUnmatchedLeft();
    boolean rightDropped = !kind.keepsUnmatchedRight();
    for (Expr term : termsOf(join.condition())) {
      boolean moves = mayMove(term);
      (moves && leftDropped && !Exprs.usesAny(term, right)
              ? toLeft
              : moves && rightDropped && !Exprs.usesAny(term, left) ? toRight : condition)
          .add(term);
    }
    if (kind == JoinKind.INNER) {
      for (Expr term : condition) {
        addImplied(term, right, toLeft);
        addImplied(term, left, toRight);
      }
    }
    if (rightDropped) {
      toRight.addAll(acrossKeys(toLeft, condition, join.right()));
    }
    if (leftDropped) {
      toLeft.addAll(acrossKeys(toRight, condition, join.left()));
    }
    return Plans.filter(
        new Plan.Join(
            kind,
            push(join.left(), toLeft),
            push(join.right(), toRight),
            Exprs.and(condition),
            join.mark()),
        above);
  }

  /** From {@code (l1 AND r1) OR (l2 AND r2)} follows {@code l1 OR l2}, which one side can apply. */
  private void addImplied(Expr term, List<Column> otherSide, List<Expr> implied) {
    if (term instanceof Expr.Or or && mayMove(or)) {
      List<Expr> parts =
          or.terms().stream()
              .map(
                  option ->
                      Exprs.and(
                          Exprs.conjuncts(option).stream()
                              .filter(part -> !Exprs.usesAny(part, otherSide))
                              .toList()))
              .toList();
      if (!parts.contains(Expr.TRUE)) {
        implied.add(new Expr.Or(parts));
      }
    }
  }

  /**
   * Returns what the restrictions of one side's keys say of the other's. Only a window needs that,
   * since the join's runtime filter reaches through all else.
   */
  private static List<Expr> acrossKeys(List<Expr> terms, List<Expr> condition, Plan other) {
    Map<Column, Expr> partners = new HashMap<>();
    for (Expr key : terms.isEmpty() ? List.<Expr>of() : condition) {
      List<Expr> sides = Exprs.isEquality(key) ? Exprs.children(key) : List.of();
      for (int side = 0; side < sides.size(); side++) {
        Expr partner = sides.get(1 - side);
        if (Exprs.withoutWidening(sides.get(side)) instanceof Expr.Ref own
            && Exprs.withoutWidening(partner) instanceof Expr.Ref ref
            && other.outputs().contains(ref.column())) {
          partners.put(own.column(), partner);
        }
      }
    }
    if (partners.isEmpty() || !Plans.any(other, Plan.Window.class::isInstance)) {
      return List.of();
    }
    return terms.stream()
        .map(DomainPredicate::of)
        .filter(
            test ->
                test != null && !test.whenTrue().hasNull() && partners.containsKey(test.column()))
        .<Expr>map(
            test -> new Expr.In(requireNonNull(partners.get(test.column())), test.whenTrue()))
        .toList();
  }

  /** An outer join need not pad rows that the filter above throws away. */
  private static JoinKind strengthen(JoinKind kind, boolean needsLeft, boolean needsRight) {
    return switch (kind) {
      case LEFT -> needsRight ? JoinKind.INNER : kind;
      case RIGHT -> needsLeft ? JoinKind.INNER : kind;
      case FULL ->
          needsLeft
              ? strengthen(JoinKind.LEFT, true, needsRight)
              : needsRight ? JoinKind.RIGHT : kind;
      default -> kind;
    };
  }
}
