package dev.plimsoll.internal.bind.series;

import dev.plimsoll.internal.bind.coercion.ComparisonKeys;
import dev.plimsoll.internal.bind.context.BindContext;
import dev.plimsoll.internal.bind.context.BindErrors;
import dev.plimsoll.internal.bind.scope.ProjectionBuilder;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plan.JoinKind;
import dev.plimsoll.internal.plan.SortKey;
import dev.plimsoll.kernels.Comparison;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sorts the conditions of an ASOF join into keys, the comparison of times, and tests of pairs. */
public final class AsofBinder {
  private final BindContext binding;
  private final Plan left;
  private final Plan right;
  private final ProjectionBuilder lefts;
  private final ProjectionBuilder rights;

  public AsofBinder(BindContext binding, Plan left, Plan right) {
    this.binding = binding;
    this.left = left;
    this.right = right;
    this.lefts = new ProjectionBuilder(left);
    this.rights = new ProjectionBuilder(right);
  }

  public Plan join(JoinKind kind, Expr condition) {
    List<Expr> tests = new ArrayList<>(Exprs.conjuncts(condition));
    Expr.Compare time = takeTime(tests);
    List<Column> leftKeys = new ArrayList<>();
    List<Column> rightKeys = new ArrayList<>();
    int nullSafeKeys = 0;
    List<Expr> ofLeft = new ArrayList<>();
    List<Expr> ofRight = new ArrayList<>();
    List<Expr> bounds = new ArrayList<>();
    List<Expr> others = new ArrayList<>();
    for (Expr test : tests) {
      Expr.Compare key = leftToRight(test);
      if (key != null && key.op() == Comparison.EQUAL) {
        int place = test instanceof Expr.NotDistinct ? nullSafeKeys++ : leftKeys.size();
        leftKeys.add(place, lefts.column(key.left(), "key"));
        rightKeys.add(place, rights.column(key.right(), "key"));
      } else if (!Exprs.usesAny(test, right.outputs())) {
        ofLeft.add(test);
      } else if (!Exprs.usesAny(test, left.outputs())) {
        ofRight.add(test);
      } else if (Exprs.isVolatile(test)) {
        throw BindErrors.unsupported("A volatile condition of an ASOF join cannot use both sides");
      } else {
        Expr flat = overColumns(test);
        Expr bound =
            new AsofTolerance(time, rights.plan().outputs(), binding.functions()).bound(flat);
        bounds.add(bound == null ? Expr.TRUE : bound);
        others.add(flat);
      }
    }

    // A row that fails a test of its own side gets no time, and so no partner.
    Column leftTime = lefts.column(where(ofLeft, time.left()), "time");
    Column rightTime = rights.column(where(ofRight, time.right()), "time");
    // Times that tie only as comparison keys are put in their own order, which the join keeps.
    Expr merged = ComparisonKeys.mergedSource(time.right());
    List<SortKey> order =
        merged == null
            ? List.of()
            : List.of(new SortKey(rights.column(merged, "time"), false, false));
    Plan joined =
        new Plan.AsofJoin(
            kind == JoinKind.SEMI ? JoinKind.INNER : kind == JoinKind.ANTI ? JoinKind.LEFT : kind,
            lefts.plan(),
            order.isEmpty() ? rights.plan() : new Plan.Sort(rights.plan(), order),
            leftKeys,
            rightKeys,
            nullSafeKeys,
            time.op(),
            leftTime,
            rightTime,
            Exprs.and(bounds),
            Exprs.and(others));
    return kind == JoinKind.ANTI
        ? new Plan.Filter(joined, new Expr.IsNull(rightTime.ref()))
        : joined;
  }

  /** Removes the first inequality of two columns, or failing that the first of any kind. */
  private Expr.Compare takeTime(List<Expr> tests) {
    for (boolean ofColumns : List.of(true, false)) {
      for (int i = 0; i < tests.size(); i++) {
        Expr.Compare test = leftToRight(tests.get(i));
        if (test != null
            && test.op().swapped() != test.op()
            && (!ofColumns
                || (AsofTolerance.source(test.left()) instanceof Expr.Ref
                    && AsofTolerance.source(test.right()) instanceof Expr.Ref))) {
          tests.remove(i);
          return test;
        }
      }
    }
    throw BindErrors.invalid(
        "An ASOF join needs a comparison of its left side with its right side by <, <=, > or >=");
  }

  private static Expr where(List<Expr> tests, Expr value) {
    return tests.isEmpty()
        ? value
        : Exprs.when(Exprs.and(tests), value, Exprs.nullOf(value.type()));
  }

  /** Lets a side compute the subqueries and the outer columns in a test of pairs. */
  private Expr overColumns(Expr test) {
    Map<Column, Expr> outer = new HashMap<>();
    Expr flat = withoutSubqueries(test);
    for (Column column : Exprs.freeColumns(test)) {
      if (!left.outputs().contains(column) && !right.outputs().contains(column)) {
        outer.put(column, lefts.column(column.ref(), column.name()).ref());
      }
    }
    return Exprs.substitute(flat, outer);
  }

  private Expr withoutSubqueries(Expr expr) {
    if (!(expr instanceof Expr.Subquery)) {
      return Exprs.mapChildren(expr, this::withoutSubqueries);
    }
    boolean ofRight = Exprs.usesAny(expr, right.outputs());
    if (ofRight && Exprs.usesAny(expr, left.outputs())) {
      throw BindErrors.unsupported(
          "A subquery in the condition of an ASOF join cannot use both sides");
    }
    return (ofRight ? rights : lefts).column(expr, "subquery").ref();
  }

  private Expr.@Nullable Compare leftToRight(Expr test) {
    Expr.Compare compare = Exprs.asComparison(test);
    if (compare != null) {
      if (isOf(compare.left(), left, right) && isOf(compare.right(), right, left)) {
        return compare;
      }
      if (isOf(compare.left(), right, left) && isOf(compare.right(), left, right)) {
        return compare.swapped();
      }
    }
    return null;
  }

  private static boolean isOf(Expr expr, Plan side, Plan other) {
    return Exprs.usesAny(expr, side.outputs()) && !Exprs.usesAny(expr, other.outputs());
  }
}
