package dev.plimsoll.internal.exec.eval;

import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.function.Integers;
import dev.plimsoll.internal.function.ScalarFunction;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the value of an expression depends on.
 *
 * @param steps for each free column, a number at whose multiples alone the value can change
 * @param operations how many calls, casts and choices compute it from its columns
 * @param costly whether computing the value costs more than looking it up
 */
record Dependence(Map<Column, Long> steps, int operations, boolean costly) {
  private static final int MAX_COLUMNS = 3;

  /** Returns whether one pass over the rows is quicker than to unpack codes and look them up. */
  boolean isTrivial() {
    return operations == 1 && !costly;
  }

  /** Analyzes each part of an expression once. */
  static final class Analysis {
    private final IdentityHashMap<Expr, Optional<Dependence>> known = new IdentityHashMap<>();

    /** Returns null if the value depends on many columns, or must be computed only where wanted. */
    @Nullable Dependence of(Expr expr) {
      Optional<Dependence> found = known.get(expr);
      if (found == null) {
        found = Optional.ofNullable(analyze(expr));
        known.put(expr, found);
      }
      return found.orElse(null);
    }

    private @Nullable Dependence analyze(Expr expr) {
      if (expr instanceof Expr.Subquery
          || expr instanceof Expr.Lambda
          || Exprs.isVolatileCall(expr)
          || mayGrowWithoutBound(expr)) {
        return null;
      }
      // A struct only holds its members' vectors.
      Layout layout = expr.type().layout();
      boolean costly = layout != Layout.FIXED_WIDTH && layout != Layout.STRUCT;
      if (expr instanceof Expr.Ref ref) {
        return new Dependence(Map.of(ref.column(), 1L), 0, costly);
      }
      UnaryCall unary = UnaryCall.of(expr);
      long step = unary == null ? 0 : unary.variation().step();
      if (unary != null && step > 0 && unary.operand() instanceof Expr.Ref ref) {
        return new Dependence(Map.of(ref.column(), step), 1, true);
      }
      Map<Column, Long> steps = new LinkedHashMap<>();
      costly |= step > 0 || (expr instanceof Expr.Case choice && choice.arms().size() > 1);
      int operations = 1;
      for (Expr child : Exprs.children(expr)) {
        Dependence part = of(child);
        if (part == null) {
          return null;
        }
        part.steps.forEach((column, other) -> steps.merge(column, other, Integers::gcd));
        costly |= part.costly && !part.steps.isEmpty();
        operations += part.steps.isEmpty() ? 0 : part.operations;
      }
      if (expr instanceof Expr.Let let) {
        steps.remove(let.variable());
      }
      return steps.size() > MAX_COLUMNS
          ? null
          : new Dependence(
              steps, Exprs.withoutWidening(expr) instanceof Expr.Ref ? 0 : operations, costly);
    }

    /** A count that no wanted row holds could make {@code repeat} or {@code range} fill memory. */
    private static boolean mayGrowWithoutBound(Expr expr) {
      return expr instanceof Expr.Call call
          && call.function().behavior() == ScalarFunction.Behavior.MAY_FAIL
          && (call.type().isNested() || call.type().layout() == Layout.BYTES)
          && call.arguments().stream()
              .anyMatch(
                  argument -> argument.type().isNumeric() && !(argument instanceof Expr.Literal));
    }
  }
}
