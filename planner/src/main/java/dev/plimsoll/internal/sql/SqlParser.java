package dev.plimsoll.internal.sql;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.sql.grammar.DialectParser;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/** Parses SQL text. */
public final class SqlParser {
  private SqlParser() {}

  /** Parses the statements of a script, leaving out empty ones. */
  public static List<ParsedStatement> parse(String script) {
    return parse(script, PlimsollException.NO_POSITION);
  }

  private static List<ParsedStatement> parse(String script, int fixedPosition) {
    List<ParsedStatement> statements = new ArrayList<>();
    Tokenizer tokenizer = new Tokenizer(script);
    try {
      for (List<Token> tokens = tokenizer.nextStatement();
          tokens != null;
          tokens = tokenizer.nextStatement()) {
        if (!tokens.isEmpty()) {
          ReaderContext reading = new ReaderContext(script, tokens, fixedPosition);
          SqlStatement statement = new StatementReader(reading).statement(tree(tokens));
          boolean prepares = statement instanceof SqlStatement.Prepare;
          statements.add(
              new ParsedStatement(
                  statement,
                  tokens.getFirst().getStartIndex(),
                  tokens.getLast().getStopIndex() + 1,
                  prepares ? 0 : reading.parameterCount(),
                  prepares ? List.of() : reading.parameterNames()));
        }
      }
    } catch (StackOverflowError _) {
      throw SqlLimits.outOfStack();
    }
    return statements;
  }

  /**
   * Parses the text of a view. All its parts get one position, that of the reference to the view,
   * because errors are shown against the text of the statement that holds the reference.
   */
  public static Query parseStoredQuery(String text, int position) {
    List<ParsedStatement> statements = parse(text, position);
    if (statements.size() == 1
        && statements.getFirst().statement() instanceof SqlStatement.Select select) {
      return select.query();
    }
    throw new PlimsollException(ErrorCode.SYNTAX, "The stored text is not one query").at(position);
  }

  /** Parses the text of a macro, as {@link #parseStoredQuery} does that of a view. */
  public static List<Macro> parseStoredMacro(String text, int position) {
    List<ParsedStatement> statements = parse(text, position);
    if (statements.size() == 1
        && statements.getFirst().statement() instanceof SqlStatement.CreateMacro create) {
      return create.overloads();
    }
    throw new PlimsollException(ErrorCode.SYNTAX, "The stored text is not one macro").at(position);
  }

  /** Parses the statement that PREPARE has kept, for the EXECUTE at a position. */
  public static ParsedStatement parsePrepared(String text, int position) {
    return parse(text, position).getFirst();
  }

  /** Parses the text of a default or a check, as {@link #parseStoredQuery} does a view's. */
  public static Expression parseStoredExpression(String text, int position) {
    if (parseStoredQuery("SELECT (" + text + ")", position) instanceof Query.Select select
        && select.items().getFirst() instanceof Query.Output output) {
      return output.expression();
    }
    throw new PlimsollException(ErrorCode.SYNTAX, "The stored text is not one expression")
        .at(position);
  }

  /** Returns the folded words and quoted names in an expression's text, except those of calls. */
  public static Set<String> names(String text) {
    List<Token> tokens = Objects.requireNonNullElse(new Tokenizer(text).nextStatement(), List.of());
    Set<String> names = new HashSet<>();
    for (int i = 0; i < tokens.size(); i++) {
      if (tokens.get(i).getType() != DialectParser.STRING
          && (i + 1 == tokens.size() || tokens.get(i + 1).getType() != DialectParser.OPEN)) {
        names.add(Names.fold(ReaderContext.unquote(tokens.get(i))));
      }
    }
    return names;
  }

  /** Parses the name of a type, such as {@code DECIMAL(9,2)[]}. */
  public static DataType parseType(String text) {
    List<Token> tokens = Objects.requireNonNullElse(new Tokenizer(text).nextStatement(), List.of());
    DialectParser parser = parser(tokens, PredictionMode.LL);
    try {
      DialectParser.TypeContext type = parser.type();
      if (parser.getCurrentToken().getType() == Token.EOF) {
        return new TypeReader(new ReaderContext(text, tokens, PlimsollException.NO_POSITION))
            .type(type);
      }
    } catch (ParseCancellationException _) {
      // Reported below.
    }
    throw new PlimsollException(ErrorCode.SYNTAX, "'" + text + "' is not the name of a type");
  }

  /** Returns whether a shell should run this text: it ends with a semicolon outside all quotes. */
  public static boolean isComplete(String text) {
    return new Tokenizer(text).endsWithSemicolon();
  }

  private static DialectParser.StatementContext tree(List<Token> tokens) {
    try {
      return tree(tokens, PredictionMode.SLL);
    } catch (ParseCancellationException _) {
      // The quick mode can fail on valid text, so only the full one may report an error.
      try {
        return tree(tokens, PredictionMode.LL);
      } catch (ParseCancellationException e) {
        RecognitionException cause = (RecognitionException) requireNonNull(e.getCause());
        throw SyntaxErrors.unexpected(tokens, cause.getOffendingToken());
      }
    }
  }

  private static DialectParser.StatementContext tree(List<Token> tokens, PredictionMode mode) {
    return parser(tokens, mode).single().statement();
  }

  private static DialectParser parser(List<Token> tokens, PredictionMode mode) {
    DialectParser parser = new DialectParser(new CommonTokenStream(new ListTokenSource(tokens)));
    parser.removeErrorListeners();
    parser.setErrorHandler(new BailErrorStrategy());
    parser.getInterpreter().setPredictionMode(mode);
    return parser;
  }
}
