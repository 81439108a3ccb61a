package dev.plimsoll.internal.exec.join;

import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import dev.plimsoll.kernels.Comparison;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The conjuncts of a join's condition, sorted by how they help to find a row's partners.
 *
 * @param keys the equalities between the inputs
 * @param bounds the inequalities between the inputs that a {@link RangeIndex} answers
 * @param leftOnly terms that can be tested before the lookup; likewise {@code rightOnly}
 * @param rest terms that are tested on each pair
 */
record JoinTerms(
    List<Link> keys,
    List<Link> bounds,
    List<Expr> leftOnly,
    List<Expr> rightOnly,
    List<Expr> rest) {
  /** Each option of a disjunction has an index of its own. */
  private static final int MAX_OPTIONS = 16;

  /** A term that says {@code right op left} of one operand from each input. */
  record Link(Expr term, Expr left, Expr right, Comparison op) {
    boolean isLowerBound() {
      return op.holds(1);
    }
  }

  /**
   * Returns a condition as alternatives. There are several if a disjunction has keys in its
   * options, and a pair then matches at most one of them, where that matters.
   *
   * @param failingLinks whether a term that can raise an error may be a key or a bound
   */
  static List<JoinTerms> alternativesOf(Plan.Join join, boolean failingLinks) {
    Sorter sorter = new Sorter(join.left().outputs(), join.right().outputs(), failingLinks);
    JoinTerms whole = sorter.sort(Exprs.conjuncts(join.condition()));
    for (Expr term : Exprs.isVolatile(join.condition()) ? List.<Expr>of() : whole.rest) {
      List<Expr> options = optionsOf(term);
      if (options.size() > 1
          && options.size() <= MAX_OPTIONS
          && whole.isNarrowedBy(
              options.stream().map(option -> sorter.sort(Exprs.conjuncts(option))).toList())) {
        boolean disjoint = JoinSemantics.of(join.kind()).pairs() || Exprs.mayFail(term);
        List<Expr> common = whole.all().filter(other -> !other.equals(term)).toList();
        List<JoinTerms> alternatives = new ArrayList<>();
        for (Expr option : options) {
          JoinTerms alternative =
              sorter.sort(
                  Stream.concat(common.stream(), Exprs.conjuncts(option).stream()).toList());
          for (Expr earlier : options.subList(0, disjoint ? alternatives.size() : 0)) {
            alternative.rest.add(new Expr.Not(new Expr.Coalesce(List.of(earlier, Expr.FALSE))));
          }
          alternatives.add(alternative);
        }
        return alternatives;
      }
    }
    return List.of(whole);
  }

  /** Returns the keys that all alternatives share. */
  static List<Link> commonKeysOf(Plan.Join join, boolean failingLinks) {
    return new Sorter(join.left().outputs(), join.right().outputs(), failingLinks)
        .sort(Exprs.conjuncts(join.condition()))
        .keys;
  }

  private static List<Expr> optionsOf(Expr term) {
    return term instanceof Expr.Or or
        ? or.terms().stream().flatMap(option -> optionsOf(option).stream()).toList()
        : List.of(term);
  }

  /**
   * Returns whether an index for each option finds fewer pairs than one for these terms. An option
   * such as {@code b.until IS NULL}, which tests each side alone, gives just its matches.
   */
  private boolean isNarrowedBy(List<JoinTerms> options) {
    boolean addsKey = options.stream().anyMatch(option -> !option.keys.isEmpty());
    boolean addsBound = options.stream().anyMatch(option -> !option.bounds.isEmpty());
    boolean needsBound = keys.isEmpty() && bounds.size() < 2;
    return options.stream()
            .allMatch(
                option ->
                    !option.keys.isEmpty()
                        || (option.bounds.isEmpty() ? option.rest.isEmpty() : needsBound))
        && (addsKey || (needsBound && (addsBound || bounds.isEmpty())));
  }

  static boolean usesOnly(Expr operand, List<Column> own, List<Column> other) {
    return Exprs.usesAny(operand, own) && !Exprs.usesAny(operand, other);
  }

  Stream<Link> links() {
    return Stream.concat(keys.stream(), bounds.stream());
  }

  private Stream<Expr> all() {
    return Stream.of(links().map(Link::term).toList(), leftOnly, rightOnly, rest)
        .flatMap(List::stream);
  }

  private record Sorter(List<Column> left, List<Column> right, boolean failingLinks) {
    JoinTerms sort(List<Expr> conjuncts) {
      JoinTerms terms =
          new JoinTerms(
              new ArrayList<>(),
              new ArrayList<>(),
              new ArrayList<>(),
              new ArrayList<>(),
              new ArrayList<>());
      List<Link> inequalities = new ArrayList<>();
      List<Expr> written = conjuncts.stream().flatMap(this::writtenOut).toList();
      for (Expr term : Plans.concat(written, Tolerance.bands(written, left, right))) {
        Link link = linkOf(term);
        if (link != null) {
          (link.op == Comparison.EQUAL ? terms.keys : inequalities).add(link);
        } else if (!Exprs.usesAny(term, right)) {
          addOneSided(term, terms.leftOnly, terms.rest);
        } else if (!Exprs.usesAny(term, left)) {
          addOneSided(term, terms.rightOnly, terms.rest);
        } else {
          terms.rest.add(term);
        }
      }

      terms.bounds.addAll(indexable(inequalities));
      inequalities.stream()
          .filter(link -> !terms.bounds.contains(link))
          .forEach(link -> terms.rest.add(link.term));
      return terms;
    }

    /** A term that can fail is tested on pairs. Only a copy that cannot comes before the lookup. */
    private static void addOneSided(Expr term, List<Expr> early, List<Expr> rest) {
      if (Exprs.isMovable(term) || term instanceof Expr.Prefilter) {
        early.add(term);
        return;
      }
      if (!Exprs.isVolatile(term) && !Exprs.hasSubquery(term)) {
        early.add(new Expr.Prefilter(term));
      }
      rest.add(term);
    }

    /** BETWEEN and IN hold a computed operand in a variable, which hides their comparisons. */
    private Stream<Expr> writtenOut(Expr term) {
      return term instanceof Expr.Let let
              && !Exprs.isVolatile(let)
              && Exprs.usesAny(let, left)
              && Exprs.usesAny(let, right)
          ? Exprs.conjuncts(Exprs.substitute(let.body(), Map.of(let.variable(), let.value())))
              .stream()
          : Stream.of(term);
    }

    private @Nullable Link linkOf(Expr term) {
      Comparison op =
          term instanceof Expr.Compare compare
              ? compare.op()
              : term instanceof Expr.NotDistinct ? Comparison.EQUAL : Comparison.NOT_EQUAL;
      if (op == Comparison.NOT_EQUAL
          || Exprs.isVolatile(term)
          || (!failingLinks && Exprs.mayFail(term))) {
        return null;
      }
      Expr first = Exprs.children(term).getFirst();
      Expr second = Exprs.children(term).getLast();
      if (usesOnly(first, left, right) && usesOnly(second, right, left)) {
        return new Link(term, first, second, op.swapped());
      }
      return usesOnly(second, left, right) && usesOnly(first, right, left)
          ? new Link(term, second, first, op)
          : null;
    }

    /**
     * Picks two opposite bounds on one operand if there are any, as they leave the fewest rows.
     * Then, unless it has two right operands already, it adds a bound on another.
     */
    private static List<Link> indexable(List<Link> inequalities) {
      List<Link> band = opposites(inequalities, Link::right);
      List<Link> interval = opposites(inequalities, Link::left);
      if (band.isEmpty() && !interval.isEmpty()) {
        return interval;
      }
      // With the lower bound first, the right rows ascend, as stored ones tend to already.
      List<Link> picked =
          band.isEmpty()
              ? inequalities.stream().limit(1).toList()
              : band.getFirst().isLowerBound() ? band : band.reversed();
      return Plans.concat(
          picked,
          inequalities.stream()
              .filter(link -> !link.right.equals(picked.getFirst().right))
              .limit(1)
              .toList());
    }

    /** Returns the first two opposite bounds that share an operand, or none. */
    private static List<Link> opposites(List<Link> inequalities, Function<Link, Expr> operand) {
      for (Link one : inequalities) {
        for (Link other : inequalities) {
          if (one.isLowerBound() != other.isLowerBound()
              && operand.apply(one).equals(operand.apply(other))) {
            return List.of(one, other);
          }
        }
      }
      return List.of();
    }
  }
}
