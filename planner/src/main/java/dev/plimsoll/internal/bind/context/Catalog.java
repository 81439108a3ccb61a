package dev.plimsoll.internal.bind.context;

import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.function.catalog.FunctionCatalog;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.scan.RowSource;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** What the names in a statement refer to. It owns the sources that it hands out. */
public interface Catalog {
  /**
   * One version of a stored table.
   *
   * @param name the name as it was created
   */
  record Table(String name, RowSource source, TableRules rules) {}

  /** A sequence, as one session sees it. Any thread may draw from it. */
  interface Sequence {
    void next(int count, long[] values);

    /** Returns the value that the session drew last. */
    long current();
  }

  /** The names of the only database and of its only schema. */
  String DATABASE = "plimsoll";

  String SCHEMA = "main";

  /** A stored query. */
  record View(String name, String sql, boolean isRule) {}

  /**
   * Returns a table, or null if there is none of that name.
   *
   * @param version a BIGINT version number, a VARCHAR tag, a TIMESTAMPTZ, or null for the current
   *     version
   */
  @Nullable Table table(String name, @Nullable Value version);

  /** Returns a view or a rule, or null if there is none of that name. */
  @Nullable View view(String name);

  /** Returns the statement that defines a macro, or null if there is none of that name. */
  @Nullable String macro(String name);

  /** Returns the text of the statement that PREPARE gave a name, or null. */
  @Nullable String prepared(String name);

  /** Runs a query while the statement is being bound. */
  List<List<Value>> rows(Plan plan);

  /** Returns the value of one of the session's settings. */
  Value setting(String name);

  Instant transactionStart();

  /** Returns the version of the engine. */
  String version();

  /** Returns what seeds the session's later random numbers. */
  LongConsumer seeder();

  /** Returns a sequence, which must exist. */
  Sequence sequence(String name);

  /** Returns the names of all tables, views and rules, for suggestions. */
  Collection<String> names();

  boolean isTemporary(String name);

  Collection<String> macroNames();

  FunctionCatalog functions();

  /** Returns the lower-case names that {@link #call} takes. */
  Collection<String> tableFunctions();

  /**
   * Calls a table function such as {@code read_parquet}.
   *
   * @param function null for a bare {@code FROM 'path'}, whose path is the only argument
   * @param options the named arguments, by lower-case name
   */
  RowSource call(@Nullable String function, List<Value> arguments, Map<String, Value> options);

  /**
   * Opens the file of {@code COPY table FROM}. Its columns fill {@code columns} by position, so a
   * text format should be parsed straight to those types; any other type is cast afterwards.
   */
  RowSource copySource(String path, Map<String, Value> options, List<Field> columns);
}
