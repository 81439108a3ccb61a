package dev.plimsoll.internal.session;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.scan.RowSource;
import dev.plimsoll.internal.sql.ParsedStatement;
import dev.plimsoll.internal.sql.SqlParser;
import dev.plimsoll.internal.sql.SqlStatement;
import dev.plimsoll.internal.text.Zone;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A parsed statement, with what its runs can share: see {@link KeptPlan}. */
public final class Prepared {
  private final Session session;
  private final String script;
  private final ParsedStatement parsed;
  private final Map<String, RowSource> ownSources;
  private volatile @Nullable KeptPlan kept;
  private volatile @Nullable Description described;
  private volatile @Nullable Prepared variant;

  Prepared(Session session, String script, ParsedStatement parsed) {
    this(session, script, parsed, Map.of());
  }

  private Prepared(
      Session session, String script, ParsedStatement parsed, Map<String, RowSource> ownSources) {
    this.ownSources = ownSources;
    this.session = session;
    this.script = script;
    this.parsed = parsed;
  }

  public int parameterCount() {
    return parsed.parameterCount();
  }

  /** Returns the time zone that a run would now have. */
  public Zone zone() {
    return session.settings().timeZone();
  }

  /** Returns a run that has not started, so that another thread can already cancel it. */
  public StatementRun newRun(List<Value> parameters) {
    if (parameters.size() != parameterCount()) {
      throw new PlimsollException(
          ErrorCode.INVALID_ARGUMENT,
          "The statement has "
              + parameterCount()
              + " parameters, but got "
              + parameters.size()
              + " values");
    }
    return new StatementRun(session, this, parameters);
  }

  /** Returns another statement, without parameters, whose errors point into this one's text. */
  public Prepared rewritten(SqlStatement statement) {
    return new Prepared(
        session,
        script,
        new ParsedStatement(statement, parsed.start(), parsed.end(), 0, List.of()));
  }

  /**
   * Returns another statement with this one's parameters and sources. The same syntax gives the
   * same one again, with its plan.
   */
  public Prepared withSyntax(SqlStatement statement) {
    Prepared other = variant;
    if (other == null || !other.parsed.statement().equals(statement)) {
      other =
          new Prepared(
              session,
              script,
              new ParsedStatement(
                  statement,
                  parsed.start(),
                  parsed.end(),
                  parameterCount(),
                  parsed.parameterNames()),
              ownSources);
      variant = other;
    }
    return other;
  }

  /** Returns this statement with a source that only it can see, instead of the session's. */
  public Prepared reading(String name, RowSource source) {
    return new Prepared(session, script, parsed, Map.of(Names.fold(name), source));
  }

  /** Binds the statement without running it. */
  public Description describe(List<Value> parameters) {
    Description description =
        Failures.explained(script, () -> Description.of(session, this, parameters, described));
    described = description.isReusable() ? description : null;
    return description;
  }

  Map<String, RowSource> sources() {
    return ownSources.isEmpty() ? session.registered() : ownSources;
  }

  String script() {
    return script;
  }

  /** Returns the statement as written or, for an EXECUTE, the one that it would now run. */
  public SqlStatement meaning() {
    String text =
        parsed.statement() instanceof SqlStatement.Execute execute
            ? session.preparedTexts().get(execute.name().folded())
            : null;
    return text == null
        ? parsed.statement()
        : SqlParser.parsePrepared(text, parsed.start()).statement();
  }

  public ParsedStatement parsed() {
    return parsed;
  }

  @Nullable KeptPlan kept() {
    return kept;
  }

  void keep(@Nullable KeptPlan plan) {
    kept = plan;
  }
}
