package dev.plimsoll.internal.optimize;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.domain.Key;
import dev.plimsoll.internal.function.Argument;
import dev.plimsoll.internal.function.ScalarFunction;
import dev.plimsoll.internal.function.nested.ListFunction;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.kernels.Comparison;
import java.util.ArrayList;
import java.util.List;

/** Turns long chains of comparisons with constants into searches of a list, which hash it. */
final class Lookups {
  /** Up to about this many, comparing a batch with each constant is quicker. */
  private static final int FEW = 48;

  private Lookups() {}

  /** Rewrites a CASE that maps the values of one operand to constants. */
  static Expr ofCase(Expr.Case choice) {
    if (choice.arms().size() <= FEW
        || !(choice.arms().getFirst().condition() instanceof Expr.Compare first)
        || !isSearchable(first.left())) {
      return choice;
    }
    VectorBuilder keys = new VectorBuilder(DataType.list(first.left().type()));
    VectorBuilder results = new VectorBuilder(DataType.list(choice.type()));
    for (Expr.When arm : choice.arms()) {
      if (!(arm.condition()
              instanceof Expr.Compare(Comparison op, Expr left, Expr.Literal(Value key))
          && op == Comparison.EQUAL
          && left.equals(first.left())
          && key.type().equals(left.type())
          && !key.isNull()
          && arm.result() instanceof Expr.Literal(Value result))) {
        return choice;
      }
      keys.child(0).append(key.vector(), 0);
      results.child(0).append(result.vector(), 0);
    }
    Column place = new Column("arm", DataType.INTEGER);
    return new Expr.Let(
        place,
        call(ListFunction.LIST_POSITION, list(keys), first.left()),
        Exprs.when(
            new Expr.IsNull(place.ref()),
            choice.otherwise(),
            call(ListFunction.LIST_EXTRACT, list(results), place.ref())));
  }

  /**
   * Rewrites the OR that {@code (a, b) IN (...)} stands for. The values of each member are tested
   * first, since statistics and indexes can answer that.
   */
  static Expr ofRows(Expr.Or or) {
    List<Expr> members =
        Exprs.conjuncts(or.terms().getFirst()).stream()
            .map(test -> test instanceof Expr.NotDistinct same ? same.left() : test)
            .toList();
    if (or.terms().size() <= FEW
        || members.size() < 2
        || !members.stream()
            .allMatch(member -> member instanceof Expr.Ref && isSearchable(member))) {
      return or;
    }
    Expr row = SubqueryFunctions.row(members);
    VectorBuilder rows = new VectorBuilder(DataType.list(row.type()));
    List<List<Key>> keys = members.stream().<List<Key>>map(_ -> new ArrayList<>()).toList();
    for (Expr option : or.terms()) {
      List<Expr> tests = Exprs.conjuncts(option);
      for (int i = 0; i < members.size(); i++) {
        if (!(tests.size() == members.size()
            && tests.get(i) instanceof Expr.NotDistinct(Expr left, Expr.Literal(Value value))
            && left.equals(members.get(i))
            && value.type().equals(left.type())
            && !value.isNull())) {
          return or;
        }
        rows.child(0).child(i).append(value.vector(), 0);
        keys.get(i).add(Key.of(value));
      }
      rows.child(0).endStruct();
    }
    List<Expr> terms = new ArrayList<>();
    for (int i = 0; i < members.size(); i++) {
      terms.add(new Expr.In(members.get(i), Domain.anyOf(keys.get(i))));
    }
    // A NULL member makes the search false, and with it the whole.
    terms.add(call(ListFunction.LIST_CONTAINS, list(rows), row));
    return new Expr.And(terms);
  }

  private static boolean isSearchable(Expr operand) {
    return !operand.type().isNested() && !Exprs.isVolatile(operand) && !Exprs.hasSubquery(operand);
  }

  private static Expr list(VectorBuilder elements) {
    return new Expr.Literal(Value.of(elements.endList(elements.child(0).size()).build(), 0));
  }

  private static Expr call(ListFunction function, Expr list, Expr operand) {
    ScalarFunction resolved =
        function.resolve(List.of(Argument.of(list.type()), Argument.of(operand.type())));
    return new Expr.Call(
        resolved,
        List.of(
            list, requireNonNull(OuterDomain.widened(operand, resolved.parameters().getLast()))),
        PlimsollException.NO_POSITION);
  }
}
