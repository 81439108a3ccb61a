package dev.plimsoll.internal.sql;

import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.plan.WindowCall;
import dev.plimsoll.internal.sql.Expression.Operation;
import dev.plimsoll.internal.text.ValueText;
import dev.plimsoll.kernels.Comparison;
import java.util.List;
import java.util.function.Function;

/** Writes an expression in one standard form, which names result columns as DuckDB does. */
public final class ExpressionText {
  private final StringBuilder text = new StringBuilder();
  private final Function<Expression.Name, String> namer;

  private ExpressionText(Function<Expression.Name, String> namer) {
    this.namer = namer;
  }

  public static String of(Expression expression) {
    return of(expression, ExpressionText::of);
  }

  /** Writes an expression, leaving the names of columns to {@code namer}. */
  public static String of(Expression expression, Function<Expression.Name, String> namer) {
    ExpressionText writer = new ExpressionText(namer);
    writer.expression(expression);
    return writer.text.toString();
  }

  private static String of(Expression.Name name) {
    return String.join(".", ReaderContext.each(name.parts(), Names::quoteIfNeeded));
  }

  /** Appends text and expressions. */
  private void write(Object... pieces) {
    for (Object piece : pieces) {
      if (piece instanceof Expression expression) {
        expression(expression);
      } else {
        text.append(piece);
      }
    }
  }

  private void join(List<Expression> items, String separator) {
    for (int i = 0; i < items.size(); i++) {
      write(i == 0 ? "" : separator, items.get(i));
    }
  }

  private void expression(Expression expression) {
    switch (expression) {
      case Expression.Name name -> write(namer.apply(name));
      case Expression.Positional column -> write('#', column.index());
      case Expression.Ordinal column -> write("# ", column.number());
      case Expression.Columns columns -> columns(columns);
      case Expression.WholeRow _ -> write('*');
      case Expression.Numeral number -> write(number.text());
      case Expression.Text string -> write(Names.quoteText(string.value()));
      case Expression.Constant constant -> {
        String value = ValueText.format(constant.value());
        write(
            constant.value().type().id() == TypeId.BLOB
                ? Names.quoteText(value) + "::BLOB"
                : value);
      }
      case Expression.Parameter parameter -> write('$', parameter.index() + 1);
      case Expression.Call call -> call(call);
      case Operation operation -> operation(operation);
      case Expression.Compare compare ->
          write('(', compare.left(), ' ', symbol(compare.op()), ' ', compare.right(), ')');
      case Expression.NotDistinct same ->
          write('(', same.left(), " IS NOT DISTINCT FROM ", same.right(), ')');
      case Expression.IsNull isNull -> write('(', isNull.operand(), " IS NULL)");
      case Expression.Not not -> not(not.operand());
      case Expression.Between between ->
          write('(', between.operand(), " BETWEEN ", between.low(), " AND ", between.high(), ')');
      case Expression.Any any ->
          write('(', any.operand(), ' ', symbol(any.op()), " ANY", any.subquery(), ')');
      case Expression.Exists exists -> write("EXISTS", exists.subquery());
      case Expression.Subquery subquery -> write('(', subquery.text(), ')');
      case Expression.Cast cast ->
          write(cast.lenient() ? "TRY_CAST(" : "CAST(", cast.operand(), " AS ", cast.type(), ')');
      case Expression.Case choice -> choice(choice);
      case Expression.Lambda lambda ->
          write(
              "(lambda ",
              String.join(", ", ReaderContext.each(lambda.parameters(), Names::quoteIfNeeded)),
              ": ",
              of(lambda.body(), name -> lambda.binds(name) ? of(name) : namer.apply(name)),
              ')');
      case Expression.Logical logical -> {
        write('(');
        join(logical.terms(), logical.isAnd() ? " AND " : " OR ");
        write(')');
      }
      case Expression.InList in -> {
        write('(', in.operand(), " IN (");
        join(in.items(), ", ");
        write("))");
      }
    }
  }

  private static String symbol(Comparison op) {
    return op == Comparison.NOT_EQUAL ? "!=" : op.symbol();
  }

  private void columns(Expression.Columns columns) {
    Query.Star star = columns.star();
    write("COLUMNS(");
    if (columns.selector() != null) {
      write(columns.selector());
    } else {
      write(star.table() == null ? "*" : star.table() + ".*");
    }
    star.excluded().forEach(column -> write(" EXCLUDE ", column));
    star.replaced().forEach(each -> write(" REPLACE ", each.value(), " AS ", each.column()));
    star.renamed().forEach(each -> write(" RENAME ", each.column(), " AS ", each.name()));
    write(')');
  }

  private void not(Expression operand) {
    switch (operand) {
      case Expression.IsNull isNull -> write('(', isNull.operand(), " IS NOT NULL)");
      case Expression.NotDistinct same ->
          write('(', same.left(), " IS DISTINCT FROM ", same.right(), ')');
      default -> write("(NOT ", operand, ')');
    }
  }

  private void operation(Operation operation) {
    List<Expression> operands = operation.operands();
    Expression first = operands.getFirst();
    switch (operation.symbol()) {
      case Operation.SUBSCRIPT, Operation.SLICE -> {
        write(first, '[');
        join(operands.subList(1, operands.size()), ":");
        write(']');
      }
      case Operation.FIELD ->
          write(
              '(',
              first,
              ").",
              Names.quoteIfNeeded(((Expression.Text) operands.getLast()).value()));
      default -> {
        if (operands.size() == 1) {
          write('(', operation.symbol(), '(', first, "))");
        } else {
          write('(');
          join(operands, " " + operation.symbol() + " ");
          write(')');
        }
      }
    }
  }

  private void choice(Expression.Case choice) {
    write("CASE ");
    if (choice.subject() != null) {
      write(choice.subject());
    }
    for (Expression.When arm : choice.arms()) {
      write(" WHEN (", arm.condition(), ") THEN (", arm.result(), ')');
    }
    write(" ELSE ", choice.otherwise() == null ? "NULL" : choice.otherwise(), " END");
  }

  private void call(Expression.Call call) {
    Expression.Modifiers modifiers = call.modifiers();
    write(
        call.countsRows()
            ? "count_star"
            : call.name().equals("coalesce") ? "COALESCE" : call.name());
    write(modifiers.distinct() ? "(DISTINCT " : "(");
    String separator = "";
    for (Expression.Argument argument : call.arguments()) {
      write(separator);
      if (argument.name() != null) {
        write(Names.quoteIfNeeded(argument.name()), " := ");
      }
      write(argument.value());
      separator = ", ";
    }
    order(" ", modifiers.order());
    write(modifiers.ignoreNulls() ? " IGNORE NULLS)" : ")");
    if (modifiers.filter() != null) {
      write(" FILTER (WHERE ", modifiers.filter(), ')');
    }
    if (modifiers.window() != null) {
      window(modifiers.window());
    }
  }

  private void order(String prefix, List<Expression.SortItem> items) {
    for (int i = 0; i < items.size(); i++) {
      Expression.Direction direction = items.get(i).direction();
      write(i == 0 ? prefix.concat("ORDER BY ") : ", ", items.get(i).expression());
      write(direction.descending() ? " DESC" : "");
      if (!direction.nullsByDefault()) {
        write(direction.nullsFirst() ? " NULLS FIRST" : " NULLS LAST");
      }
    }
  }

  private void window(Expression.Window window) {
    write(" OVER (");
    int start = text.length();
    if (window.base() != null) {
      write(Names.quoteIfNeeded(window.base().text()));
    }
    if (!window.partition().isEmpty()) {
      write(spaceAfter(start), "PARTITION BY ");
      join(window.partition(), ", ");
    }
    order(spaceAfter(start), window.order());
    Expression.Frame frame = window.frame();
    if (frame != null) {
      write(spaceAfter(start), frame.unit(), " BETWEEN ");
      bound(frame.start());
      write(" AND ");
      bound(frame.end());
      if (frame.exclusion() != WindowCall.Exclusion.NO_OTHERS) {
        write(" EXCLUDE ", frame.exclusion().name().replace('_', ' '));
      }
    }
    write(')');
  }

  private String spaceAfter(int start) {
    return text.length() == start ? "" : " ";
  }

  private void bound(Expression.FrameBound bound) {
    if (bound.offset() != null) {
      write(bound.offset(), ' ');
    }
    write(bound.side().name().replace('_', ' '));
  }
}
