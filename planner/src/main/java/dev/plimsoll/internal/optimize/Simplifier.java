package dev.plimsoll.internal.optimize;

import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.plan.ConstantFolder;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Folds constants and tidies logic. It applies no arithmetic identity, since none holds for zeros,
 * infinities and NaN alike.
 */
final class Simplifier {
  private final ConstantFolder constants;

  Simplifier(ConstantFolder constants) {
    this.constants = constants;
  }

  /** Simplifies an expression whose operands are already simple. */
  Expr simplify(Expr expr) {
    return switch (expr) {
      case Expr.Ref _, Expr.Literal _, Expr.Parameter _, Expr.Scalar _ -> expr;
      case Expr.Subquery test -> Quantifiers.simplify(test);
      case Expr.Let let when let.value() instanceof Expr.Literal ->
          simplifyAll(Exprs.substitute(let.body(), Map.of(let.variable(), let.value())));
      case Expr.And and ->
          and.terms().contains(Expr.FALSE) ? Expr.FALSE : fold(Exprs.and(and.terms()));
      case Expr.Or or when or.terms().contains(Expr.FALSE) ->
          simplifyOr(or.terms().stream().filter(term -> !term.equals(Expr.FALSE)).toList());
      case Expr.Or or ->
          or.terms().contains(Expr.TRUE)
              ? Expr.TRUE
              : fold(Lookups.ofRows(or) instanceof Expr.And search ? search : factor(or));
      case Expr.Case choice -> fold(Lookups.ofCase(choice));
      case Expr.Not not -> fold(negate(not.operand()));
      case Expr.Compare compare
          when Exprs.isNull(compare.left()) || Exprs.isNull(compare.right()) ->
          Exprs.nullOf(compare.type());
      default -> fold(expr);
    };
  }

  private Expr simplifyOr(List<Expr> terms) {
    return terms.size() > 1 ? simplify(new Expr.Or(terms)) : Exprs.or(terms);
  }

  private Expr simplifyAll(Expr expr) {
    return simplify(Exprs.mapChildren(expr, this::simplifyAll));
  }

  /** Evaluates by the same code as a query. An error is left for the rows that really reach it. */
  Expr fold(Expr expr) {
    List<Expr> operands = Exprs.children(expr);
    if (expr instanceof Expr.Subquery
        || Exprs.isVolatileCall(expr)
        || (operands.isEmpty() && !(expr instanceof Expr.Call))
        || !operands.stream().allMatch(Expr.Literal.class::isInstance)) {
      return expr;
    }
    try {
      Value value = constants.evaluate(expr);
      return value.type().equals(expr.type()) ? new Expr.Literal(value) : expr;
    } catch (PlimsollException _) {
      return expr;
    }
  }

  /** The order is total, NaN included, so the negation of a comparison is a comparison. */
  private static Expr negate(Expr operand) {
    return switch (operand) {
      case Expr.Not not -> not.operand();
      case Expr.Compare compare ->
          new Expr.Compare(compare.op().negated(), compare.left(), compare.right());
      case Expr.Or or when !Exprs.mayFail(or) ->
          Exprs.and(or.terms().stream().map(Simplifier::negate).toList());
      case Expr.And and when !Exprs.mayFail(and) ->
          new Expr.Or(and.terms().stream().map(Simplifier::negate).toList());
      default -> new Expr.Not(operand);
    };
  }

  /** Turns {@code (p AND q) OR (p AND r)} into {@code p AND (q OR r)}, which frees a join key. */
  private static Expr factor(Expr.Or or) {
    Set<Expr> common = new LinkedHashSet<>(Exprs.conjuncts(or.terms().getFirst()));
    for (int i = 1; i < or.terms().size() && !common.isEmpty(); i++) {
      common.retainAll(new HashSet<>(Exprs.conjuncts(or.terms().get(i))));
    }
    common.removeIf(term -> !Exprs.isMovable(term));
    if (common.isEmpty()) {
      return or;
    }
    List<Expr> rest =
        or.terms().stream()
            .map(
                term ->
                    Exprs.and(
                        Exprs.conjuncts(term).stream()
                            .filter(part -> !common.contains(part))
                            .toList()))
            .toList();
    return Exprs.and(
        Stream.concat(
                common.stream(),
                Stream.of(rest.contains(Expr.TRUE) ? Expr.TRUE : new Expr.Or(rest)))
            .toList());
  }
}
