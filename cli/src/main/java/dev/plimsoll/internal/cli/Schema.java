package dev.plimsoll.internal.cli;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.command.Namespace;
import dev.plimsoll.internal.store.log.CheckConstraint;
import dev.plimsoll.internal.store.log.ColumnDefinition;
import dev.plimsoll.internal.store.log.IndexDefinition;
import dev.plimsoll.internal.store.log.Relation;
import dev.plimsoll.internal.store.log.Snapshot;
import dev.plimsoll.internal.store.log.StoredQuery;
import dev.plimsoll.internal.store.log.StoredSequence;
import dev.plimsoll.internal.store.log.TableState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The shell's {@code .schema}: the statements that define what a database holds. */
final class Schema {
  /** A string, or else a name that is not a function's. */
  private static final Pattern WORD =
      Pattern.compile("'[^']*+'|(\"(?:[^\"]|\"\")++\"|[\\p{L}\\p{N}_]++)(?!\\s*\\()");

  private Schema() {}

  /** An empty name stands for everything, with sequences and tables before what may use them. */
  static String of(Namespace names, String name) {
    List<Relation> relations =
        names.snapshots().stream()
            .flatMap(snapshot -> snapshot.relations().values().stream())
            .filter(each -> name.isEmpty() || Names.fold(each.name()).equals(Names.fold(name)))
            .sorted(
                Comparator.comparing((Relation each) -> !(each instanceof StoredSequence))
                    .thenComparing(each -> !(each instanceof TableState))
                    .thenComparing(Relation::name))
            .toList();
    if (relations.isEmpty() && !name.isEmpty()) {
      throw new PlimsollException(
          ErrorCode.UNKNOWN_NAME,
          "There is no table or view " + Names.quote(name) + Names.suggestion(name, names.names()));
    }
    List<Relation> ordered = new ArrayList<>();
    Set<Relation> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    relations.forEach(each -> addAfterItsSources(each, relations, seen, ordered));
    return ordered.stream().map(each -> define(each, names)).collect(Collectors.joining());
  }

  /** Orders views and macros so that the statements can be run again. */
  private static void addAfterItsSources(
      Relation relation, List<Relation> all, Set<Relation> seen, List<Relation> ordered) {
    if (!seen.add(relation)) {
      return;
    }
    if (relation instanceof StoredQuery query) {
      List<String> used = Completions.names(query.sql()).stream().map(Names::fold).toList();
      all.stream()
          .filter(other -> used.contains(Names.fold(other.name())))
          .forEach(other -> addAfterItsSources(other, all, seen, ordered));
    }
    ordered.add(relation);
  }

  private static String define(Relation relation, Namespace names) {
    String create = names.isTemporary(relation.name()) ? "CREATE TEMP " : "CREATE ";
    String name = Completions.asSql(relation.name());
    return switch (relation) {
      case TableState table ->
          create + "TABLE " + name + table(table, names.holding(table.name()).snapshot());
      case StoredQuery query when query.isMacro() -> query.sql() + ";\n";
      case StoredQuery query ->
          create + (query.isRule() ? "RULE " : "VIEW ") + name + " AS " + query.sql() + ";\n";
      case StoredSequence sequence when sequence.owner() != 0 -> "";
      case StoredSequence sequence -> create + "SEQUENCE " + name + " " + series(sequence) + ";\n";
    };
  }

  private static String series(StoredSequence sequence) {
    return "INCREMENT BY %s MINVALUE %s MAXVALUE %s START WITH %s%s"
        .formatted(
            sequence.increment(),
            sequence.min(),
            sequence.max(),
            sequence.start(),
            sequence.cycles() ? " CYCLE" : "");
  }

  /** Returns the options of an identity column's sequence, unless it just counts from 1. */
  private static String identityOptions(ColumnDefinition column, Snapshot snapshot) {
    for (Relation relation : snapshot.relations().values()) {
      if (relation instanceof StoredSequence sequence
          && sequence.owner() != 0
          && ("nextval(" + Names.quoteText(sequence.name()) + ")").equals(column.defaultSql())
          && (sequence.start() != 1 || sequence.increment() != 1 || sequence.cycles())) {
        return " (" + series(sequence) + ")";
      }
    }
    return "";
  }

  /** Leaves out a name that looks made up from the table's, as it would be again. */
  private static String constraint(String name, TableState table) {
    return name.matches(Pattern.quote(table.name()) + "(_.*)?_(pkey|key|check)(_\\d+)?")
        ? ""
        : "CONSTRAINT " + Completions.asSql(name) + " ";
  }

  private static String table(TableState table, Snapshot snapshot) {
    List<String> parts = new ArrayList<>();
    StringBuilder indexes = new StringBuilder();
    table.columns().forEach(column -> parts.add(column(column.definition(), snapshot)));
    for (IndexDefinition index : table.indexes()) {
      String columns =
          table.columnsOf(index).stream()
              .map(column -> Completions.asSql(column.name()))
              .collect(Collectors.joining(", ", " (", ")"));
      if (index.isConstraint()) {
        parts.add(
            constraint(index.name(), table) + index.role().name().replace('_', ' ') + columns);
      } else {
        indexes.append(index.isKey() ? "CREATE UNIQUE INDEX " : "CREATE INDEX ");
        indexes.append(Completions.asSql(index.name())).append(" ON ");
        indexes.append(Completions.asSql(table.name())).append(" USING ");
        indexes.append(index.type()).append(columns).append(";\n");
      }
    }
    table
        .checks()
        .forEach(
            check ->
                parts.add(
                    constraint(check.name(), table) + "CHECK (" + condition(table, check) + ")"));
    return " (\n  " + String.join(",\n  ", parts) + "\n);\n" + indexes;
  }

  private static String column(ColumnDefinition column, Snapshot snapshot) {
    return Completions.asSql(column.name())
        + " "
        + column.type()
        + (column.nanAsNull() ? " NAN AS NULL" : "")
        + (column.notNull() ? " NOT NULL" : "")
        + switch (column.identity()) {
          case NONE -> column.defaultSql() == null ? "" : " DEFAULT " + column.defaultSql();
          case BY_DEFAULT ->
              " GENERATED BY DEFAULT AS IDENTITY" + identityOptions(column, snapshot);
          case ALWAYS -> " GENERATED ALWAYS AS IDENTITY" + identityOptions(column, snapshot);
        };
  }

  /** A check's text has the names that its columns had when it was made. */
  private static String condition(TableState table, CheckConstraint check) {
    return WORD.matcher(check.sql())
        .replaceAll(
            word -> {
              Integer id =
                  word.group(1) == null
                      ? null
                      : check.columns().get(Names.fold(Completions.names(word.group()).getFirst()));
              return Matcher.quoteReplacement(
                  id == null
                      ? word.group()
                      : Completions.asSql(requireNonNull(table.columnById(id)).name()));
            });
  }
}
