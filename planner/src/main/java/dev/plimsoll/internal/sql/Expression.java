package dev.plimsoll.internal.sql;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.plan.WindowCall;
import dev.plimsoll.kernels.Comparison;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A scalar expression as written. */
public sealed interface Expression {
  int position();

  /** NULL, TRUE, FALSE or a blob. */
  record Constant(Value value, int position) implements Expression {}

  /** A number's text, which may start with a minus. */
  record Numeral(String text, int position) implements Expression {}

  record Text(String value, int position) implements Expression {}

  /** A parameter, counted from 0. */
  record Parameter(int index, int position) implements Expression {}

  /** A column, perhaps after its table and before struct fields. */
  record Name(List<String> parts, int position) implements Expression {}

  /** The column at an index of the FROM clause, which is what {@code *} expands to. */
  record Positional(int index, int position) implements Expression {}

  /** {@code #1}: the first column of the FROM clause or, as a whole key, of the select list. */
  record Ordinal(int number, int position) implements Expression {}

  /** All the columns of the FROM clause as one struct, as in {@code content_hash(*)}. */
  record WholeRow(int position) implements Expression {}

  /** A prefix or infix operator, or one of the named forms. */
  record Operation(String symbol, List<Expression> operands, int position) implements Expression {
    public static final String SUBSCRIPT = "[]";
    public static final String SLICE = "[:]";
    public static final String SCATTER = "[]=";
    public static final String FIELD = ".";
    public static final String LIKE = "~~";
    public static final String ILIKE = "~~*";
  }

  record Compare(Comparison op, Expression left, Expression right, int position)
      implements Expression {}

  record NotDistinct(Expression left, Expression right, int position) implements Expression {}

  /** A chain of AND, or of OR. */
  record Logical(boolean isAnd, List<Expression> terms, int position) implements Expression {}

  record Not(Expression operand, int position) implements Expression {}

  record IsNull(Expression operand, int position) implements Expression {}

  record Between(Expression operand, Expression low, Expression high, int position)
      implements Expression {}

  record InList(Expression operand, List<Expression> items, int position) implements Expression {}

  /** {@code operand op ANY (query)}. IN and ALL are written in terms of it. */
  record Any(Comparison op, Expression operand, Subquery subquery, int position)
      implements Expression {}

  record Exists(Subquery subquery, int position) implements Expression {}

  /** A query in an expression, and its text. */
  record Subquery(Query query, CharSequence text, int position) implements Expression {}

  record Case(
      @Nullable Expression subject, List<When> arms, @Nullable Expression otherwise, int position)
      implements Expression {}

  record When(Expression condition, Expression result) {}

  record Cast(Expression operand, DataType type, boolean lenient, int position)
      implements Expression {}

  /** A call of any kind of function, by lower-case name. {@code count(*)} has no arguments. */
  record Call(String name, List<Argument> arguments, Modifiers modifiers, int position)
      implements Expression {
    public static Call of(String name, int position, List<Expression> arguments) {
      return new Call(
          name,
          arguments.stream().map(value -> new Argument(null, value)).toList(),
          Modifiers.NONE,
          position);
    }

    public boolean countsRows() {
      return arguments.isEmpty() && (name.equals("count") || name.equals("count_star"));
    }

    public List<Expression> values() {
      return arguments.stream().map(Argument::value).toList();
    }
  }

  /** A function of some named values, as an argument. */
  record Lambda(List<String> parameters, Expression body, int position) implements Expression {
    /** Returns whether a name in the body starts with one of the parameters. */
    boolean binds(Name name) {
      String first = Names.fold(name.parts().getFirst());
      return parameters.stream().map(Names::fold).anyMatch(first::equals);
    }
  }

  /** {@code COLUMNS(...)}: those columns of a star that a pattern, a list or a lambda selects. */
  record Columns(Query.Star star, @Nullable Expression selector, int position)
      implements Expression {}

  record Argument(@Nullable String name, Expression value) {}

  /** What only aggregates and window functions take. */
  record Modifiers(
      boolean distinct,
      List<SortItem> order,
      @Nullable Expression filter,
      boolean ignoreNulls,
      @Nullable Window window) {
    public static final Modifiers NONE = new Modifiers(false, List.of(), null, false, null);
  }

  record SortItem(Expression expression, Direction direction) {}

  /** The order of a key. With {@code nullsByDefault}, a setting may move the NULLs. */
  record Direction(boolean descending, boolean nullsFirst, boolean nullsByDefault) {
    public Direction(boolean descending, boolean nullsFirst) {
      this(descending, nullsFirst, false);
    }
  }

  /** A window, which may build on the one named {@code base}. */
  record Window(
      @Nullable Identifier base,
      List<Expression> partition,
      List<SortItem> order,
      @Nullable Frame frame) {}

  record Frame(
      WindowCall.Unit unit,
      FrameBound start,
      FrameBound end,
      WindowCall.Exclusion exclusion,
      int position) {}

  record FrameBound(WindowCall.Side side, @Nullable Expression offset) {}
}
