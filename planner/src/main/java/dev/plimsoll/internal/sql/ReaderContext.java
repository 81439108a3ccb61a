package dev.plimsoll.internal.sql;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.sql.grammar.DialectParser;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** What the readers of one statement's parse tree share: its text, parameters and depth. */
final class ReaderContext {
  private static final String DEFAULT_SCHEMA = "main";
  private static final int MAX_PARAMETER_CHARS = 9;

  private final String script;
  private final List<Token> tokens;
  private final int fixedPosition;
  private final Map<Token, Integer> parameters = new HashMap<>();
  private final Map<String, Integer> namedParameters = new LinkedHashMap<>();
  private int parameterCount;
  private int depth;

  ReaderContext(String script, List<Token> tokens, int fixedPosition) {
    this.script = script;
    this.tokens = tokens;
    this.fixedPosition = fixedPosition;
    // Numbered here, in text order, because the tree is not read in that order.
    for (Token token : tokens) {
      if (token.getType() == DialectParser.PARAMETER) {
        int number = parameterNumber(token);
        parameters.put(token, number - 1);
        parameterCount = Math.max(parameterCount, number);
      }
    }
  }

  private int parameterNumber(Token token) {
    String text = token.getText();
    boolean named = text.length() > 1 && (text.charAt(1) < '0' || text.charAt(1) > '9');
    if (parameterCount > 0 && named == namedParameters.isEmpty()) {
      throw SyntaxErrors.at(token, "Either all parameters of a statement have names, or none");
    }
    int number =
        named
            ? namedParameters.computeIfAbsent(
                Names.fold(text.substring(1)), _ -> parameterCount + 1)
            : text.equals("?")
                ? parameterCount + 1
                : text.length() > MAX_PARAMETER_CHARS
                    ? Integer.MAX_VALUE
                    : Integer.parseInt(text.substring(1));
    if (number == 0) {
      throw SyntaxErrors.at(token, "Parameters are numbered from $1");
    }
    if (number > SqlLimits.MAX_PARAMETERS) {
      throw SqlLimits.exceeded("parameters", SqlLimits.MAX_PARAMETERS, position(token));
    }
    return number;
  }

  List<Token> tokens() {
    return tokens;
  }

  List<String> parameterNames() {
    return List.copyOf(namedParameters.keySet());
  }

  int parameterCount() {
    return parameterCount;
  }

  /** Reads a token that is a number, a string, a parameter or a constant's keyword. */
  Expression constant(Token token) {
    int position = position(token);
    return switch (token.getType()) {
      case DialectParser.NUMBER ->
          new Expression.Numeral(token.getText().replace("_", ""), position);
      case DialectParser.STRING -> new Expression.Text(unquote(token), position);
      case DialectParser.PARAMETER ->
          new Expression.Parameter(requireNonNull(parameters.get(token)), position);
      case DialectParser.NULL -> new Expression.Constant(Value.ofNull(DataType.NULL), position);
      default -> new Expression.Constant(Value.of(token.getType() == DialectParser.TRUE), position);
    };
  }

  int position(Token token) {
    return fixedPosition == PlimsollException.NO_POSITION ? token.getStartIndex() : fixedPosition;
  }

  int position(ParserRuleContext node) {
    return position(node.start);
  }

  /** Returns a node's text as it was written, without copying it. */
  CharSequence text(ParserRuleContext node) {
    return CharBuffer.wrap(script, node.start.getStartIndex(), node.stop.getStopIndex() + 1);
  }

  /** Reads a node that ends with a name, a keyword or a string. */
  Identifier identifier(ParserRuleContext node) {
    String text = unquote(node.stop);
    if (text.isEmpty()) {
      throw SyntaxErrors.at(node.stop, "A name cannot be empty");
    }
    return new Identifier(text, position(node.stop));
  }

  List<Identifier> names(DialectParser.@Nullable NamesContext names) {
    return names == null ? List.of() : each(names.name(), this::identifier);
  }

  /** Reads a table's name. Dots stay in it, so that {@code data.csv} can name a file. */
  Identifier tableName(DialectParser.TableNameContext node) {
    List<String> parts = new ArrayList<>(List.of(identifier(node.name()).text()));
    node.label().forEach(label -> parts.add(identifier(label).text()));
    if (parts.size() == 2 && parts.getFirst().equalsIgnoreCase(DEFAULT_SCHEMA)) {
      parts.removeFirst();
    }
    return new Identifier(String.join(".", parts), position(node));
  }

  static String unquote(Token token) {
    String text = token.getText();
    if (token.getType() != DialectParser.STRING && token.getType() != DialectParser.QUOTED) {
      return text;
    }
    if (text.startsWith("$$")) {
      return text.substring(2, text.length() - 2);
    }
    if (Character.isLetter(text.charAt(0))) {
      return unescape(token, text.substring(2, text.length() - 1));
    }
    String quote = text.substring(0, 1);
    return text.substring(1, text.length() - 1).replace(quote + quote, quote);
  }

  /** Reads the inside of {@code E'...'}, which takes the backslash escapes of C. */
  private static String unescape(Token token, String text) {
    StringBuilder result = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if (next == '\'' || next == '\\') {
        int escape = "btnfr\\'\"".indexOf(text.charAt(++i));
        if (escape < 0) {
          throw SyntaxErrors.at(
              token, "Syntax error: the escape \\" + text.charAt(i) + " is not supported");
        }
        next = "\b\t\n\f\r\\'\"".charAt(escape);
      }
      result.append(next);
    }
    return result.toString();
  }

  /** Notes that what is read next lies this many levels deeper in the tree. */
  void descend(int levels, ParserRuleContext node) {
    depth += levels;
    if (depth > SqlLimits.MAX_DEPTH) {
      throw SqlLimits.tooDeep(position(node));
    }
  }

  void ascend(int levels) {
    depth -= levels;
  }

  PlimsollException unsupported(ParserRuleContext node, String message) {
    return new PlimsollException(ErrorCode.UNSUPPORTED, message).at(position(node));
  }

  /** Reads each node. A loop takes far less stack for each level than a stream does. */
  static <N, T> List<T> each(List<N> nodes, Function<N, T> reader) {
    List<T> results = new ArrayList<>(nodes.size());
    for (N node : nodes) {
      results.add(reader.apply(node));
    }
    return results;
  }
}
