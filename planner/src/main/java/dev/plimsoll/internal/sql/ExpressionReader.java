package dev.plimsoll.internal.sql;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.sql.Expression.Call;
import dev.plimsoll.internal.sql.Expression.Operation;
import dev.plimsoll.internal.sql.grammar.DialectParser;
import dev.plimsoll.kernels.Comparison;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Reads the operators of an expression's parse tree, and applies their precedence. */
final class ExpressionReader {
  private final ReaderContext reading;
  private final TypeReader types;
  private final PrimaryReader primaries;

  ExpressionReader(ReaderContext reading, QueryReader queries) {
    this.reading = reading;
    this.types = new TypeReader(reading);
    this.primaries = new PrimaryReader(reading, this, queries);
  }

  PrimaryReader primaries() {
    return primaries;
  }

  @Nullable Expression optional(DialectParser.@Nullable ExpressionContext node) {
    return node == null ? null : expression(node);
  }

  List<Expression> list(DialectParser.@Nullable ExpressionsContext node) {
    return node == null ? List.of() : ReaderContext.each(node.item(), this::item);
  }

  private Expression item(DialectParser.ItemContext node) {
    if (node.expression() != null) {
      return expression(node.expression());
    }
    Expression constant = reading.constant(node.stop);
    return node.MINUS() == null ? constant : prefixed("-", constant, reading.position(node));
  }

  Expression expression(DialectParser.ExpressionContext node) {
    reading.descend(1, node);
    List<Expression> alternatives = new ArrayList<>();
    for (DialectParser.ConjunctionContext conjunction : node.conjunction()) {
      List<Expression> terms = new ArrayList<>();
      for (DialectParser.PredicateContext predicate : conjunction.predicate()) {
        terms.add(predicate(predicate));
      }
      alternatives.add(chain(true, terms));
    }
    reading.ascend(1);
    return chain(false, alternatives);
  }

  private static Expression chain(boolean isAnd, List<Expression> terms) {
    return terms.size() == 1
        ? terms.getFirst()
        : new Expression.Logical(isAnd, terms, terms.getFirst().position());
  }

  private Expression predicate(DialectParser.PredicateContext node) {
    int levels = node.getChildCount() - 1;
    reading.descend(levels, node);
    Expression result = membership(node.membership());
    for (DialectParser.TestContext test : node.test()) {
      result = test(result, test);
    }
    reading.ascend(levels);
    return negated(result, node.NOT().size(), reading.position(node));
  }

  private static Expression negated(Expression operand, int times, int position) {
    Expression result = operand;
    for (int i = 0; i < times; i++) {
      result = new Expression.Not(result, position);
    }
    return result;
  }

  private Expression test(Expression left, DialectParser.TestContext node) {
    int position = reading.position(node);
    int nots = node.NOT().size();
    if (node.quantifier != null) {
      return quantified(left, node);
    }
    if (node.comparator() != null) {
      reading.descend(nots, node);
      Expression right = negated(membership(node.membership()), nots, position);
      reading.ascend(nots);
      return new Expression.Compare(comparison(node.start), left, right, position);
    }
    if (node.DISTINCT() != null) {
      return negated(
          new Expression.NotDistinct(left, membership(node.membership()), position),
          1 - nots,
          position);
    }
    if (node.TRUE() != null || node.FALSE() != null) {
      Expression truth = new Expression.Cast(left, DataType.BOOLEAN, false, position);
      return negated(
          new Expression.NotDistinct(truth, reading.constant(node.stop), position), nots, position);
    }
    return negated(
        new Expression.IsNull(left, position), node.NOTNULL() != null ? 1 : nots, position);
  }

  /** Reads ANY, and {@code x op ALL (q)} as {@code NOT (x negated-op ANY (q))}. */
  private Expression quantified(Expression left, DialectParser.TestContext node) {
    int position = reading.position(node);
    boolean all = node.ALL() != null;
    Comparison op = all ? comparison(node.start).negated() : comparison(node.start);
    Expression.Subquery subquery =
        node.query() != null
            ? primaries.subquery(node.query())
            : new Expression.Subquery(
                elementsOf(expression(node.expression())),
                reading.text(node.expression()),
                position);
    return negated(new Expression.Any(op, left, subquery, position), all ? 1 : 0, position);
  }

  private static Query elementsOf(Expression list) {
    return Query.Select.everything(
        new TableRef.TableFunction(
            "unnest", List.of(new Expression.Argument(null, list)), list.position()));
  }

  private static Comparison comparison(Token token) {
    return switch (token.getType()) {
      case DialectParser.EQ -> Comparison.EQUAL;
      case DialectParser.NE -> Comparison.NOT_EQUAL;
      case DialectParser.LT -> Comparison.LESS;
      case DialectParser.LE -> Comparison.LESS_OR_EQUAL;
      case DialectParser.GT -> Comparison.GREATER;
      default -> Comparison.GREATER_OR_EQUAL;
    };
  }

  private Expression membership(DialectParser.MembershipContext node) {
    int levels = node.getChildCount() - 1;
    reading.descend(levels, node);
    Expression result = operation(node.operation());
    for (DialectParser.MemberContext member : node.member()) {
      result = tested(result, member);
    }
    reading.ascend(levels);
    return result;
  }

  Expression tested(Expression left, DialectParser.MemberContext node) {
    return negated(member(left, node), node.NOT() == null ? 0 : 1, reading.position(node));
  }

  private Expression member(Expression left, DialectParser.MemberContext node) {
    int position = reading.position(node);
    if (node.BETWEEN() != null) {
      return new Expression.Between(
          left, operation(node.operation(0)), operation(node.operation(1)), position);
    }
    if (node.NULL() != null) {
      if (node.NOT() == null) {
        throw SyntaxErrors.at(node.start, "Syntax error at \"NULL\". Did you mean IS NULL?");
      }
      return new Expression.IsNull(left, position);
    }
    if (node.IN() != null) {
      if (node.query() != null) {
        return new Expression.Any(
            Comparison.EQUAL, left, primaries.subquery(node.query()), position);
      }
      return new Expression.InList(left, list(node.expressions()), position);
    }
    if (node.IN_VALUE() != null) {
      return Call.of("contains", position, List.of(operation(node.operation(0)), left));
    }
    List<Expression> operands = new ArrayList<>(List.of(left, operation(node.operation(0))));
    if (node.operand() != null) {
      if (node.SIMILAR() != null || node.GLOB() != null) {
        throw reading.unsupported(
            node,
            (node.GLOB() != null ? "GLOB" : "SIMILAR TO")
                + " takes no ESCAPE; a backslash escapes a character");
      }
      operands.add(operand(node.operand()));
    }
    if (node.GLOB() != null) {
      return Call.of("glob_matches", position, operands);
    }
    return node.SIMILAR() != null
        ? Call.of("regexp_full_match", position, operands)
        : new Operation(node.LIKE() != null ? Operation.LIKE : Operation.ILIKE, operands, position);
  }

  Expression operation(DialectParser.OperationContext node) {
    if (node.getChildCount() == 1) {
      return operand(node.operand(0));
    }
    List<DialectParser.OperatorContext> operators = node.operator();
    reading.descend(operators.size(), node);
    Deque<Expression> operands = new ArrayDeque<>();
    Deque<Token> waiting = new ArrayDeque<>();
    int next = 0;
    for (DialectParser.OperandContext operand : node.operand()) {
      operands.push(operand(operand));
      Token operator = next < operators.size() ? operators.get(next++).start : null;
      while (!waiting.isEmpty()
          && (operator == null || precedence(waiting.getFirst()) >= precedence(operator))) {
        Expression right = operands.pop();
        operands.push(infix(operands.pop(), waiting.pop(), right));
      }
      if (operator != null) {
        waiting.push(operator);
      }
    }
    reading.ascend(operators.size());
    return operands.pop();
  }

  private Expression infix(Expression left, Token operator, Expression right) {
    int position = reading.position(operator);
    if (operator.getType() == DialectParser.AT_ZONE) {
      return Call.of("timezone", position, List.of(right, left));
    }
    return switch (operator.getText()) {
      case "~" -> Call.of("regexp_matches", position, List.of(left, right));
      case "!~" ->
          new Expression.Not(Call.of("regexp_matches", position, List.of(left, right)), position);
      case "~*", "!~*" ->
          negated(
              Call.of(
                  "regexp_matches",
                  position,
                  List.of(left, right, new Expression.Text("i", position))),
              operator.getText().length() - 2,
              position);
      case Operation.LIKE, Operation.ILIKE ->
          new Operation(operator.getText(), List.of(left, right), position);
      case "!" + Operation.LIKE, "!" + Operation.ILIKE ->
          new Expression.Not(
              new Operation(operator.getText().substring(1), List.of(left, right), position),
              position);
      case "->" -> Call.of("json_extract", position, List.of(left, right));
      case "->>" -> Call.of("json_extract_string", position, List.of(left, right));
      case "@>" -> Call.of("list_has_all", position, List.of(left, right));
      case "<@" -> Call.of("list_has_all", position, List.of(right, left));
      case "&&" -> Call.of("list_has_any", position, List.of(left, right));
      case "^@" -> Call.of("starts_with", position, List.of(left, right));
      case "<->" -> Call.of("list_distance", position, List.of(left, right));
      case "<=>" -> Call.of("list_cosine_distance", position, List.of(left, right));
      case "**" -> new Operation("^", List.of(left, right), position);
      default -> new Operation(operator.getText(), List.of(left, right), position);
    };
  }

  private static int precedence(Token operator) {
    return switch (operator.getText()) {
      case "->", "->>" -> 4;
      case "^", "**" -> 3;
      case "*", "/", "//", "%" -> 2;
      case "+", "-" -> 1;
      default -> operator.getType() == DialectParser.AT_ZONE ? 4 : 0;
    };
  }

  private Expression operand(DialectParser.OperandContext node) {
    int levels = node.getChildCount() - 1;
    reading.descend(levels, node);
    Expression result = primaries.primary(node.primary());
    for (DialectParser.SuffixContext suffix : node.suffix()) {
      result = suffixed(result, suffix);
    }
    for (DialectParser.SignContext sign : node.sign().reversed()) {
      result = prefixed(sign.getText(), result, reading.position(sign));
    }
    reading.ascend(levels);
    return result;
  }

  static Expression prefixed(String symbol, Expression operand, int position) {
    if (symbol.equals("@")) {
      return Call.of("abs", position, List.of(operand));
    }
    return symbol.equals("-")
            && operand instanceof Expression.Numeral number
            && !number.text().startsWith("-")
        ? new Expression.Numeral(symbol.concat(number.text()), position)
        : new Operation(symbol, List.of(operand), position);
  }

  private Expression suffixed(Expression operand, DialectParser.SuffixContext node) {
    int position = reading.position(node);
    if (node.factorial != null) {
      return Call.of("factorial", position, List.of(operand));
    }
    if (node.type() != null) {
      return new Expression.Cast(operand, types.type(node.type()), false, position);
    }
    if (node.label() != null) {
      String field = reading.identifier(node.label()).text();
      if (node.OPEN() != null) {
        List<Expression.Argument> arguments = primaries.arguments(node.arguments());
        arguments.addFirst(new Expression.Argument(null, operand));
        return new Call(
            reading.identifier(node.label()).folded(),
            arguments,
            Expression.Modifiers.NONE,
            position);
      }
      return operand instanceof Expression.Name name
          ? new Expression.Name(
              Stream.concat(name.parts().stream(), Stream.of(field)).toList(), name.position())
          : new Operation(
              Operation.FIELD, List.of(operand, new Expression.Text(field, position)), position);
    }
    Expression from =
        node.from == null ? new Expression.Numeral("1", position) : expression(node.from);
    if (node.COLON().isEmpty()) {
      return new Operation(Operation.SUBSCRIPT, List.of(operand, from), position);
    }
    Expression to = node.to == null ? new Expression.Numeral("-1", position) : expression(node.to);
    if (node.step == null) {
      return new Operation(Operation.SLICE, List.of(operand, from, to), position);
    }
    // Walking backwards, the bounds that are left out change places.
    Expression step = expression(node.step);
    boolean backwards = step instanceof Expression.Numeral number && number.text().startsWith("-");
    return new Operation(
        Operation.SLICE,
        List.of(
            operand,
            backwards && node.from == null ? new Expression.Numeral("-1", position) : from,
            backwards && node.to == null ? new Expression.Numeral("1", position) : to,
            step),
        position);
  }
}
