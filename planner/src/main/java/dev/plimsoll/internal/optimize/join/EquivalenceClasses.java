package dev.plimsoll.internal.optimize.join;

import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.kernels.Comparison;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The sets of columns, each of another relation, that a join's equalities make equal. Any two of a
 * set may then be joined first, and one equality between two parts stands for all others.
 */
final class EquivalenceClasses {
  /** A set has an equality for each pair. */
  private static final int MAX_COLUMNS = 8;

  private final Map<Column, Set<Column>> sets = new LinkedHashMap<>();

  EquivalenceClasses(List<Expr> conditions, Function<Column, @Nullable Object> relations) {
    for (Expr condition : conditions) {
      List<Column> sides = sidesOf(condition);
      if (!sides.isEmpty()) {
        Set<Column> one = setOf(sides.getFirst());
        Set<Column> other = setOf(sides.getLast());
        Set<Column> larger = one.size() < other.size() ? other : one;
        for (Column column : List.copyOf(one.size() < other.size() ? one : other)) {
          larger.add(column);
          sets.put(column, larger);
        }
      }
    }
    sets.values()
        .removeIf(
            set ->
                set.size() < 3
                    || set.size() > MAX_COLUMNS
                    || set.stream().map(relations).filter(Objects::nonNull).distinct().count()
                        < set.size());
  }

  private Set<Column> setOf(Column column) {
    return sets.computeIfAbsent(column, _ -> new LinkedHashSet<>(List.of(column)));
  }

  private static List<Column> sidesOf(Expr condition) {
    return condition
                instanceof
                Expr.Compare(Comparison op, Expr.Ref(Column left), Expr.Ref(Column right))
            && op == Comparison.EQUAL
            && !left.equals(right)
            && left.type().equals(right.type())
            && !left.type().isNested()
        ? List.of(left, right)
        : List.of();
  }

  /** Returns the set whose columns a condition equates, or null. */
  @Nullable Set<Column> setOf(Expr condition) {
    List<Column> sides = sidesOf(condition);
    return sides.isEmpty() ? null : sets.get(sides.getFirst());
  }

  /**
   * Returns the conditions, with an equality for each pair of a set in place of the written ones.
   */
  List<Expr> complete(List<Expr> conditions) {
    List<Expr> all = new ArrayList<>();
    Set<Set<Column>> done = new HashSet<>();
    for (Expr condition : conditions) {
      Set<Column> set = setOf(condition);
      if (set == null) {
        all.add(condition);
      } else if (done.add(set)) {
        List<Expr> columns = Exprs.refs(List.copyOf(set));
        for (int right = 1; right < columns.size(); right++) {
          for (int left = 0; left < right; left++) {
            all.add(new Expr.Compare(Comparison.EQUAL, columns.get(left), columns.get(right)));
          }
        }
      }
    }
    return all;
  }
}
