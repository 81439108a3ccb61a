package dev.plimsoll.internal.plan;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.function.LambdaFunction;
import dev.plimsoll.internal.function.ScalarFunction;
import dev.plimsoll.kernels.Comparison;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A typed scalar expression. Every conversion is explicit, and a {@code position} is an offset in
 * the SQL text for errors.
 */
public sealed interface Expr {
  Expr TRUE = new Literal(Value.TRUE);
  Expr FALSE = new Literal(Value.FALSE);

  DataType type();

  /** An expression of type BOOLEAN that is computed as masks. */
  sealed interface Condition extends Expr {
    @Override
    default DataType type() {
      return DataType.BOOLEAN;
    }
  }

  /** A column of the input, of an enclosing query, or of an enclosing {@link Let}. */
  record Ref(Column column) implements Expr {
    @Override
    public DataType type() {
      return column.type();
    }
  }

  record Literal(Value value) implements Expr {
    @Override
    public DataType type() {
      return value.type();
    }
  }

  /**
   * A bound parameter, counted from 0. A plan is kept for as long as its parameters' types stay the
   * same.
   */
  record Parameter(int index, DataType type) implements Expr {}

  /** CAST, or with {@code lenient} TRY_CAST. */
  record Cast(Expr operand, DataType type, boolean lenient, int position) implements Expr {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Cast cast
          && operand.equals(cast.operand)
          && type.equals(cast.type)
          && lenient == cast.lenient;
    }

    @Override
    public int hashCode() {
      return Objects.hash(operand, type, lenient);
    }
  }

  record Call(ScalarFunction function, List<Expr> arguments, int position) implements Expr {
    @Override
    public DataType type() {
      return function.result();
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Call call
          && function.equals(call.function)
          && arguments.equals(call.arguments);
    }

    @Override
    public int hashCode() {
      return Objects.hash(function, arguments);
    }
  }

  /** The operands have one layout, order, scale and unit; their widths may differ. */
  record Compare(Comparison op, Expr left, Expr right) implements Condition {
    /** Returns the same test with its operands in the other order. */
    public Compare swapped() {
      return new Compare(op.swapped(), right, left);
    }
  }

  /** IS NOT DISTINCT FROM, with operands as in {@link Compare}. */
  record NotDistinct(Expr left, Expr right) implements Condition {}

  /**
   * Whether a scalar is one of a domain's values, or NULL if it is NULL. The domain has no NULL.
   */
  record In(Expr operand, Domain values) implements Condition {}

  record IsNull(Expr operand) implements Condition {}

  /**
   * An early copy of a condition that is tested again later. It never fails: it is true at least
   * wherever the condition is true or raises an error.
   */
  record Prefilter(Expr condition) implements Condition {}

  record Not(Expr operand) implements Condition {}

  record And(List<Expr> terms) implements Condition {}

  record Or(List<Expr> terms) implements Condition {}

  /** One arm of a {@link Case}. */
  record When(Expr condition, Expr result) {}

  /** A searched CASE, whose results all have one type. */
  record Case(List<When> arms, Expr otherwise) implements Expr {
    @Override
    public DataType type() {
      return otherwise.type();
    }
  }

  /** The first operand that is not NULL; all have one type. */
  record Coalesce(List<Expr> operands) implements Expr {
    @Override
    public DataType type() {
      return operands.getFirst().type();
    }
  }

  /** Computes a value once for a body that uses it several times, as BETWEEN and NULLIF do. */
  record Let(Column variable, Expr value, Expr body) implements Expr {
    @Override
    public DataType type() {
      return body.type();
    }
  }

  /**
   * Evaluates a body for each element of a list.
   *
   * @param operands the list, and for a reduction perhaps its initial value
   * @param variables the element and its position, after the running value if it is a reduction
   */
  record Lambda(
      LambdaFunction function, List<Expr> operands, List<Column> variables, Expr body, int position)
      implements Expr {
    @Override
    public DataType type() {
      return switch (function) {
        case LIST_TRANSFORM -> DataType.list(body.type());
        case LIST_FILTER -> DataType.list(variables.getFirst().type());
        case LIST_REDUCE -> body.type();
      };
    }
  }

  /**
   * The body's value, or NULL where computing it fails. The body is closed, and no rewrite sees it,
   * so none can move an error into it or out of it.
   *
   * @param variables all that the body refers to, which stand for the operands
   */
  record Try(List<Expr> operands, List<Column> variables, Expr body) implements Expr {
    @Override
    public DataType type() {
      return body.type();
    }
  }

  /** A query inside an expression. It may refer to the columns of the queries around it. */
  sealed interface Subquery extends Expr {
    Plan plan();
  }

  /** The only column of the only row, NULL if there is none, and an error if there are several. */
  record Scalar(Plan plan, int position) implements Subquery {
    @Override
    public DataType type() {
      return plan.outputs().getFirst().type();
    }
  }

  record Exists(Plan plan) implements Subquery, Condition {}

  /**
   * {@code operands op ANY (plan)}, which is IN for EQUAL. Each operand meets one output as in
   * {@link Compare}; there are several only for EQUAL.
   */
  record Any(Comparison op, List<Expr> operands, Plan plan) implements Subquery, Condition {}
}
