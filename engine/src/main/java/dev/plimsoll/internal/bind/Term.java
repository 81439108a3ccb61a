package dev.plimsoll.internal.bind;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.plan.Expr;
import java.util.List;

/** A bound expression. A literal stays open until it meets the type beside it. */
sealed interface Term permits Term.Typed, Term.Text, Term.Nested, ExactNumber {
  /** Returns the type that it has when nothing beside it suggests another. */
  DataType type();

  /** Returns it as an expression of that type. */
  Expr expr();

  static Term of(Expr expr) {
    return new Typed(expr, false);
  }

  static Term of(Value value) {
    return of(new Expr.Literal(value));
  }

  /** An expression whose type is fixed. With {@code nanAsNull} it is such a column itself. */
  record Typed(Expr expr, boolean nanAsNull) implements Term {
    @Override
    public DataType type() {
      return expr.type();
    }
  }

  /** A string literal, which may spell a value of any type. */
  record Text(String value) implements Term {
    @Override
    public DataType type() {
      return DataType.VARCHAR;
    }

    @Override
    public Expr expr() {
      return new Expr.Literal(Value.of(value));
    }
  }

  /** A list, struct or row that is written out, so that the literals in it are still open. */
  record Nested(String function, List<Term> items, Expr expr) implements Term {
    static final String LIST = "list_value";
    static final String STRUCT = "struct_pack";
    static final String ROW = "row";

    @Override
    public DataType type() {
      return expr.type();
    }

    boolean isList() {
      return function.equals(LIST);
    }

    boolean isRow() {
      return function.equals(ROW);
    }
  }
}
