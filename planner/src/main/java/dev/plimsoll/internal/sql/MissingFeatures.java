package dev.plimsoll.internal.sql;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.sql.grammar.DialectParser;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/**
 * Names the parts of DuckDB's dialect that are missing, so that their errors can say what to write.
 */
public final class MissingFeatures {
  /** How many words before a syntax error a feature's phrase may start. */
  private static final int WORDS_LOOKED_BACK = 4;

  /**
   * The pattern is for upper-case words with one space between them. A ^ means the statement's
   * start.
   */
  private record Feature(String pattern, String name, String instead) {
    PlimsollException refusal() {
      return new PlimsollException(ErrorCode.UNSUPPORTED, name + " is not supported; " + instead);
    }
  }

  private static final String CREATE =
      "^(CREATE( OR REPLACE)?( TEMP| TEMPORARY| PERSISTENT)?|DROP) ";
  private static final String NO_SCHEMAS = "a database is one folder with the one schema main";
  private static final String BUILT_IN = "every format and function is built in";
  private static final String LOOK_AROUND =
      "use information_schema, DESCRIBE, SHOW or current_setting";

  private static final List<Feature> SYNTAX =
      List.of(
          new Feature("^ATTACH", "ATTACH", "move rows between databases with COPY and Parquet"),
          new Feature("^DETACH", "DETACH", NO_SCHEMAS),
          new Feature("^USE", "USE", NO_SCHEMAS),
          new Feature(CREATE + "SCHEMA", "SCHEMA", NO_SCHEMAS),
          new Feature("^SHOW (DATABASES|SCHEMAS)", "SHOW DATABASES or SCHEMAS", NO_SCHEMAS),
          new Feature(
              CREATE + "TYPE", "CREATE TYPE", "use VARCHAR for an ENUM, and spell other types out"),
          new Feature(CREATE + "TRIGGER", "TRIGGER", "run both statements in one transaction"),
          new Feature("^(FORCE )?INSTALL", "INSTALL", BUILT_IN),
          new Feature("^LOAD", "LOAD", BUILT_IN),
          new Feature("^PRAGMA", "PRAGMA", "use SET, DESCRIBE or information_schema"),
          new Feature("^CALL", "CALL", "write FROM before a table function"),
          new Feature(
              "^(FORCE )?CHECKPOINT",
              "CHECKPOINT",
              "each commit is already durable, and VACUUM frees space"),
          new Feature("^(VACUUM )?ANALYZE", "ANALYZE", "statistics are always up to date"),
          new Feature("^EXPORT DATABASE", "EXPORT DATABASE", "COPY each table to Parquet"),
          new Feature("^IMPORT DATABASE", "IMPORT DATABASE", "create each table from its file"),
          new Feature("^COPY FROM DATABASE", "COPY FROM DATABASE", "COPY each table to Parquet"),
          new Feature("^COMMENT ON", "COMMENT ON", "keep such notes in a table"),
          new Feature("^(SET|RESET) VARIABLE", "SET VARIABLE", "use a macro without parameters"),
          new Feature(
              "^(SET|RESET) (GLOBAL|SESSION|LOCAL)",
              "The scope of a setting",
              "every setting is the session's"),
          new Feature("^ALTER VIEW", "ALTER VIEW", "drop the view and create it again"),
          new Feature(
              "^EXPLAIN \\( (FORMAT|ANALYZE)",
              "EXPLAIN with options",
              "write EXPLAIN or EXPLAIN ANALYZE"),
          new Feature("COLLATE", "COLLATE", "compare or sort by lower(text)"),
          new Feature("POSITIONAL JOIN", "POSITIONAL JOIN", "join on row_number() OVER ()"),
          new Feature("USING KEY", "USING KEY", "group the recursion's rows afterwards"),
          new Feature(
              "AT \\( (VERSION|TIMESTAMP)", "AT", "write FOR VERSION AS OF or FOR TIMESTAMP AS OF"),
          new Feature(
              "LIMIT \\S+ (%|PERCENT)",
              "LIMIT with a percentage", "use percent_rank or USING SAMPLE"),
          new Feature("FOR (UPDATE|SHARE)", "FOR UPDATE", "a conflict is found at COMMIT"),
          new Feature(
              "GENERATED ALWAYS AS \\(|AS \\( .* (VIRTUAL|STORED)",
              "A generated column",
              "compute it in a view"),
          new Feature(
              "UNION \\( (?!SELECT|FROM|VALUES|WITH)\\w+", "The type UNION", "use a STRUCT"),
          new Feature("ENUM \\(", "The type ENUM", "use VARCHAR, which is stored as a dictionary"),
          new Feature(
              "!?~\\*? (ANY|ALL)",
              "A pattern match with ANY or ALL",
              "use list_filter with a lambda"),
          new Feature(
              "(SELECT|,) \\* !?~\\*?", "A star with a pattern match", "write COLUMNS('pattern')"),
          new Feature(
              "^ALTER TABLE IF EXISTS",
              "ALTER TABLE IF EXISTS",
              "look in information_schema.tables first"),
          new Feature(
              "^(BEGIN|START)( TRANSACTION)? READ",
              "A transaction's access mode",
              "write BEGIN alone"),
          new Feature(
              CREATE + "RECURSIVE VIEW", "RECURSIVE VIEW", "put WITH RECURSIVE in the view"),
          new Feature("^DROP .* RESTRICT", "RESTRICT", "leave it out, as it is the default"),
          new Feature(
              "^COPY .* (CSV|DELIMITER|HEADER)",
              "A COPY option outside parentheses",
              "write (FORMAT csv, HEADER)"),
          new Feature(
              "^PIVOT_(WIDER|LONGER)", "PIVOT_WIDER or PIVOT_LONGER", "write PIVOT or UNPIVOT"),
          new Feature("WITH (NO )?DATA", "WITH NO DATA", "end the query with LIMIT 0"),
          new Feature("ON COMMIT", "ON COMMIT", "a temporary table keeps its rows"),
          new Feature(
              "USING COMPRESSION", "USING COMPRESSION", "each block gets the codec that suits it"),
          new Feature(
              "(FROM|JOIN) \\w+ :",
              "An alias before its table",
              "write the table, AS and the alias"),
          new Feature("(DECIMAL|DEC|NUMERIC) \\( \\)", "DECIMAL()", "leave out the parentheses"),
          new Feature("ORDER BY \\*", "ORDER BY *", "write ORDER BY ALL"),
          new Feature("AS \\w+ ARRAY", "ARRAY after a type", "write [] after it"),
          new Feature("EXPORT_STATE", "EXPORT_STATE", "aggregate the rows again"));

  private static final List<Feature> NAMES =
      List.of(
          new Feature("(duckdb|pragma|sqlite)_\\w+|pg_catalog\\..*", "", LOOK_AROUND),
          new Feature("timetz", "", "use TIMESTAMPTZ or TIME"),
          new Feature("uhugeint|bignum|varint", "", "use DECIMAL(38, 0)"),
          new Feature("getvariable", "", "use a macro without parameters"),
          new Feature("rowid", "", "use row_number() OVER ()"),
          new Feature(
              "parquet_(metadata|schema|file_metadata|kv_metadata)",
              "",
              "use DESCRIBE, or the audit command"),
          new Feature("sniff_csv", "", "use DESCRIBE on the file"),
          new Feature("read_(text|blob)", "", "read the files with filename => true"),
          new Feature(
              "read_xlsx|st_read|(delta|iceberg|postgres|sqlite)_scan",
              "",
              "export the data to Parquet or CSV"));

  private MissingFeatures() {}

  /**
   * Returns the refusal for a statement that does not parse at a token, if a feature explains it.
   */
  static @Nullable PlimsollException near(List<Token> tokens, int index) {
    for (Feature feature : SYNTAX) {
      Pattern phrase = Pattern.compile("(" + feature.pattern + ")( .*)?");
      int last = feature.pattern.startsWith("^") ? 0 : Math.min(index, tokens.size() - 1);
      for (int first = Math.max(0, last - WORDS_LOOKED_BACK); first <= last; first++) {
        String words =
            tokens.subList(first, Math.min(tokens.size(), first + 2 * WORDS_LOOKED_BACK)).stream()
                .map(
                    token ->
                        token.getType() == DialectParser.STRING
                                || token.getType() == DialectParser.QUOTED
                            ? "''"
                            : token.getText().toUpperCase(Locale.ROOT))
                .collect(Collectors.joining(" "));
        if (phrase.matcher(words).matches()) {
          return feature.refusal().at(tokens.get(first).getStartIndex());
        }
      }
    }
    return null;
  }

  /** Returns the refusal for an unknown name, if it is one of DuckDB's. */
  public static @Nullable PlimsollException named(Identifier name) {
    for (Feature feature : NAMES) {
      if (name.folded().matches(feature.pattern)) {
        return new Feature("", name.text(), feature.instead).refusal().at(name.position());
      }
    }
    return null;
  }
}
