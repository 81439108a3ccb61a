package dev.plimsoll.internal.sql;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.sql.SqlStatement.MergeSide;
import dev.plimsoll.internal.sql.grammar.DialectParser;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Reads a statement's parse tree. */
final class StatementReader {
  private final ReaderContext reading;
  private final QueryReader queries;
  private final ExpressionReader expressions;
  private final DefinitionReader definitions;

  StatementReader(ReaderContext reading) {
    this.reading = reading;
    this.queries = new QueryReader(reading);
    this.expressions = queries.expressions();
    this.definitions = new DefinitionReader(reading, expressions);
  }

  SqlStatement statement(DialectParser.StatementContext node) {
    SqlStatement command =
        node.command() instanceof DialectParser.QueryCommandContext query
            ? queryOrChange(query.query())
            : command(node.command());
    return node.EXPLAIN() == null
        ? command
        : new SqlStatement.Explain(command, node.ANALYZE() != null);
  }

  private SqlStatement queryOrChange(DialectParser.QueryContext node) {
    DialectParser.SelectionContext selection = node.getChildCount() == 1 ? node.selection() : null;
    return selection == null || selection.change() == null
        ? new SqlStatement.Select(queries.query(node))
        : new SqlStatement.With(
            queries.commonTables(selection),
            selection.RECURSIVE() != null,
            change(selection.change()));
  }

  private SqlStatement change(DialectParser.ChangeContext node) {
    SqlStatement change = command(node);
    DialectParser.ReturningContext returning =
        node.getRuleContext(DialectParser.ReturningContext.class, 0);
    return returning == null
        ? change
        : new SqlStatement.Returning(
            change,
            change instanceof SqlStatement.Insert insert
                ? insert.target()
                : target(node, node.getRuleContext(DialectParser.AliasContext.class, 0)),
            ReaderContext.each(returning.selectItem(), queries::item));
  }

  private SqlStatement command(ParserRuleContext command) {
    return switch (command) {
      case DialectParser.ChangeCommandContext node -> change(node.change());
      case DialectParser.InsertContext node ->
          new SqlStatement.Insert(
              target(node, node.name()),
              reading.names(node.names()),
              node.NAME() != null,
              node.query() == null
                  ? new Query.Values(List.of(List.of()), reading.position(node))
                  : queries.query(node.query()),
              onConflict(node));
      case DialectParser.UpdateContext node ->
          new SqlStatement.Update(
              target(node, node.alias()),
              assignments(node.assignments()),
              queries.relations(node.relations()),
              queries.where(node.where()));
      case DialectParser.DeleteContext node ->
          new SqlStatement.Delete(
              target(node, node.alias()),
              queries.relations(node.relations()),
              queries.where(node.where()));
      case DialectParser.TruncateContext node ->
          new SqlStatement.Delete(target(node, null), List.of(), null);
      case DialectParser.MergeContext node ->
          new SqlStatement.Merge(
              target(node, node.alias()),
              queries.aliased(node.aliasedRelation()),
              queries.condition(node.joinCondition()),
              ReaderContext.each(node.mergeArm(), this::mergeArm));
      case DialectParser.ShowColumnsContext node -> {
        PlimsollException missing = MissingFeatures.near(reading.tokens(), 0);
        if (missing != null) {
          throw missing;
        }
        yield new SqlStatement.Select(
            new Query.Describe(
                Query.Select.everything(new TableRef.Named(table(node), null)),
                reading.position(node)));
      }
      case DialectParser.ShowTablesContext _ -> SqlStatement.Simple.SHOW_TABLES;
      case DialectParser.ShowVersionsContext node -> new SqlStatement.ShowVersions(table(node));
      case DialectParser.ShowStorageContext node -> new SqlStatement.ShowStorage(table(node));
      case DialectParser.ShowIndexesContext node ->
          new SqlStatement.ShowIndexes(optionalTable(node));
      case DialectParser.SetSettingContext node ->
          new SqlStatement.Setting(
              reading.identifier(node.name()), expressions.expression(node.expression()));
      case DialectParser.SetTimeZoneContext node ->
          new SqlStatement.Setting(
              new Identifier("timezone", reading.position(node)),
              expressions.expression(node.expression()));
      case DialectParser.ResetSettingContext node ->
          new SqlStatement.Setting(reading.identifier(node.name()), null);
      case DialectParser.TransactionContext node ->
          switch (node.verb.getType()) {
            case DialectParser.BEGIN, DialectParser.START -> SqlStatement.Simple.BEGIN;
            case DialectParser.COMMIT, DialectParser.END -> SqlStatement.Simple.COMMIT;
            default -> SqlStatement.Simple.ROLLBACK;
          };
      case DialectParser.SavepointContext node ->
          new SqlStatement.Savepoint(
              node.ROLLBACK() != null
                  ? SqlStatement.SavepointAction.ROLLBACK
                  : node.RELEASE() != null
                      ? SqlStatement.SavepointAction.RELEASE
                      : SqlStatement.SavepointAction.SET,
              reading.identifier(node.name()));
      case DialectParser.CreateSequenceContext node ->
          new SqlStatement.CreateSequence(
              creation(node, table(node)), definitions.sequence(node.sequenceOption(), node));
      case DialectParser.CreateTableContext node -> createTable(node);
      case DialectParser.CreateViewContext node ->
          new SqlStatement.CreateView(
              creation(node, table(node)),
              node.RULE() != null,
              reading.names(node.names()),
              queries.query(node.query()),
              reading.text(node.query()).toString());
      case DialectParser.CreateIndexContext node -> createIndex(node);
      case DialectParser.CreateMacroContext node -> createMacro(node);
      case DialectParser.DropMacroContext node ->
          new SqlStatement.Drop("MACRO", table(node), null, node.ifExists() != null, false);
      case DialectParser.PrepareContext node -> prepare(node);
      case DialectParser.DeallocateContext node ->
          new SqlStatement.Prepare(reading.identifier(node.name()), null);
      case DialectParser.ExecuteContext node ->
          new SqlStatement.Execute(
              reading.identifier(node.name()), expressions.list(node.expressions()));
      case DialectParser.CreateTagContext node ->
          new SqlStatement.CreateTag(
              creation(node, reading.identifier(node.nameOrText())),
              table(node),
              queries.version(node.asOf()));
      case DialectParser.DropRelationContext node ->
          new SqlStatement.Drop(
              node.kind.getText().toUpperCase(Locale.ROOT),
              table(node),
              null,
              node.ifExists() != null,
              node.CASCADE() != null);
      case DialectParser.DropPartContext node -> {
        if (node.TAG() != null && node.ON() == null) {
          throw SyntaxErrors.at(
              node.stop, "A tag belongs to a table: write DROP TAG name ON table");
        }
        yield new SqlStatement.Drop(
            node.kind.getText().toUpperCase(Locale.ROOT),
            reading.identifier(node.nameOrText()),
            optionalTable(node),
            node.ifExists() != null,
            false);
      }
      case DialectParser.AlterTableContext node ->
          definitions.alteration(table(node), node.alteration());
      case DialectParser.OptimizeContext node -> new SqlStatement.Optimize(table(node));
      case DialectParser.VacuumContext node -> vacuum(node);
      case DialectParser.BackupContext node -> new SqlStatement.Backup(reading.constant(node.path));
      case DialectParser.RestoreContext node ->
          new SqlStatement.Restore(table(node), reading.constant(node.stop));
      default -> copy((DialectParser.CopyContext) command);
    };
  }

  private Identifier table(ParserRuleContext command) {
    return requireNonNull(optionalTable(command));
  }

  private @Nullable Identifier optionalTable(ParserRuleContext command) {
    DialectParser.TableNameContext name =
        command.getRuleContext(DialectParser.TableNameContext.class, 0);
    return name == null ? null : reading.tableName(name);
  }

  private SqlStatement.Target target(ParserRuleContext command, @Nullable ParserRuleContext alias) {
    return new SqlStatement.Target(
        table(command), alias == null ? table(command) : reading.identifier(alias));
  }

  private SqlStatement.Creation creation(ParserRuleContext command, Identifier name) {
    DialectParser.CreateContext create =
        command.getRuleContext(DialectParser.CreateContext.class, 0);
    boolean ifNotExists = command.getRuleContext(DialectParser.IfNotExistsContext.class, 0) != null;
    boolean temporary = create.TEMP() != null || create.TEMPORARY() != null;
    if (temporary
        && (command instanceof DialectParser.CreateIndexContext
            || command instanceof DialectParser.CreateTagContext)) {
      throw SyntaxErrors.at(
          create.stop, "An index or a tag lasts as long as its table, so it takes no TEMPORARY");
    }
    if (ifNotExists && create.REPLACE() != null) {
      throw SyntaxErrors.at(create.stop, "OR REPLACE and IF NOT EXISTS cannot be combined");
    }
    return new SqlStatement.Creation(name, create.REPLACE() != null, ifNotExists, temporary);
  }

  private SqlStatement createTable(DialectParser.CreateTableContext node) {
    if (node.tableElement().isEmpty() && node.query() == null) {
      throw SyntaxErrors.at(node.stop, "CREATE TABLE needs a list of columns, or AS and a query");
    }
    List<SqlStatement.ColumnSpec> columns = new ArrayList<>();
    List<SqlStatement.ConstraintSpec> constraints = new ArrayList<>();
    for (DialectParser.TableElementContext element : node.tableElement()) {
      if (element.columnDefinition() == null) {
        constraints.add(definitions.constraint(element.tableConstraint()));
      } else {
        columns.add(definitions.column(element.columnDefinition(), constraints));
      }
    }
    return new SqlStatement.CreateTable(
        creation(node, table(node)),
        columns,
        constraints,
        node.query() == null ? null : queries.query(node.query()));
  }

  private SqlStatement createIndex(DialectParser.CreateIndexContext node) {
    List<Identifier> columns = new ArrayList<>();
    for (DialectParser.SortItemContext item : node.sortItem()) {
      if (!(expressions.expression(item.expression()) instanceof Expression.Name name)
          || name.parts().size() != 1) {
        throw reading.unsupported(item, "An index covers plain columns, not expressions");
      }
      columns.add(new Identifier(name.parts().getFirst(), name.position()));
    }
    return new SqlStatement.CreateIndex(
        creation(node, reading.identifier(node.index)),
        table(node),
        node.kind == null ? null : reading.identifier(node.kind),
        columns,
        node.UNIQUE() != null);
  }

  private SqlStatement vacuum(DialectParser.VacuumContext node) {
    if (node.unit == null) {
      return new SqlStatement.Vacuum(optionalTable(node), null, null);
    }
    Expression count = reading.constant(node.NUMBER().getSymbol());
    String unit = reading.identifier(node.unit).folded().replaceFirst("s$", "");
    if (unit.equals("version")) {
      return new SqlStatement.Vacuum(optionalTable(node), count, null);
    }
    ChronoUnit length =
        switch (unit) {
          case "second" -> ChronoUnit.SECONDS;
          case "minute" -> ChronoUnit.MINUTES;
          case "hour" -> ChronoUnit.HOURS;
          case "day" -> ChronoUnit.DAYS;
          case "week" -> ChronoUnit.WEEKS;
          default ->
              throw SyntaxErrors.at(
                  node.stop, "RETAIN counts VERSIONS, SECONDS, MINUTES, HOURS, DAYS or WEEKS");
        };
    double millis =
        Double.parseDouble(((Expression.Numeral) count).text()) * length.getDuration().toMillis();
    return new SqlStatement.Vacuum(optionalTable(node), null, Duration.ofMillis((long) millis));
  }

  private SqlStatement.@Nullable OnConflict onConflict(DialectParser.InsertContext insert) {
    DialectParser.OnConflictContext node = insert.onConflict();
    if (node == null) {
      return insert.OR() == null
          ? null
          : new SqlStatement.OnConflict(
              List.of(), insert.REPLACE() != null, List.of(), null, reading.position(insert));
    }
    if (insert.OR() != null) {
      throw SyntaxErrors.at(
          node.start, "ON CONFLICT cannot be combined with OR REPLACE or OR IGNORE");
    }
    return new SqlStatement.OnConflict(
        reading.names(node.names()),
        false,
        node.assignments() == null ? List.of() : assignments(node.assignments()),
        queries.where(node.where()),
        reading.position(node));
  }

  private List<Query.Assignment> assignments(DialectParser.AssignmentsContext node) {
    List<Query.Assignment> assignments = new ArrayList<>();
    for (DialectParser.AssignmentContext each : node.assignment()) {
      Expression value = expressions.expression(each.expression());
      List<DialectParser.NameContext> columns =
          each.names() == null ? List.of(each.name()) : each.names().name();
      List<Expression> values = columns.size() == 1 ? List.of(value) : Expressions.members(value);
      if (values.size() != columns.size()) {
        throw SyntaxErrors.at(
            each.start,
            "SET names " + columns.size() + " columns, so it needs as many values in parentheses");
      }
      for (int i = 0; i < columns.size(); i++) {
        assignments.add(new Query.Assignment(reading.identifier(columns.get(i)), values.get(i)));
      }
    }
    return assignments;
  }

  private SqlStatement.MergeArm mergeArm(DialectParser.MergeArmContext node) {
    DialectParser.MergeActionContext action = node.mergeAction();
    if (node.NOT() == null && node.BY() != null) {
      throw SyntaxErrors.at(
          node.BY().getSymbol(), "Only WHEN NOT MATCHED takes BY SOURCE or BY TARGET");
    }
    MergeSide side =
        node.NOT() == null
            ? MergeSide.MATCHED
            : node.SOURCE() != null ? MergeSide.TARGET_ONLY : MergeSide.SOURCE_ONLY;
    int position = reading.position(action);
    Expression instead =
        action.NOTHING() != null
            ? new Expression.Constant(Value.ofNull(DataType.NULL), position)
            : action.ERROR() != null ? mergeError(node) : null;
    if (instead == null && (action.INSERT() != null) != (side == MergeSide.SOURCE_ONLY)) {
      throw SyntaxErrors.at(
          action.start, "WHEN NOT MATCHED takes INSERT; the other arms take UPDATE or DELETE");
    }
    List<Identifier> columns = reading.names(action.names());
    List<Expression> values =
        action.row() == null ? List.of() : expressions.list(action.row().expressions());
    if (action.assignments() != null) {
      List<Query.Assignment> assignments = assignments(action.assignments());
      columns = ReaderContext.each(assignments, Query.Assignment::column);
      values = ReaderContext.each(assignments, Query.Assignment::value);
    }
    return new SqlStatement.MergeArm(
        side,
        expressions.optional(node.expression()),
        action.DELETE() != null,
        columns,
        values,
        action.NAME() != null || action.STAR() != null,
        action.DEFAULT() != null,
        instead,
        position);
  }

  private Expression mergeError(DialectParser.MergeArmContext arm) {
    int position = reading.position(arm.mergeAction());
    List<Expression> message =
        new ArrayList<>(List.of(new Expression.Text("A row of the MERGE reached ERROR", position)));
    if (arm.mergeAction().message != null) {
      message.add(new Expression.Text(": ", position));
      message.add(expressions.expression(arm.mergeAction().message));
    }
    return Expression.Call.of(
        "error", position, List.of(Expression.Call.of("concat", position, message)));
  }

  private SqlStatement createMacro(DialectParser.CreateMacroContext node) {
    if (reading.parameterCount() > 0) {
      throw SyntaxErrors.at(
          node.start, "A macro's parameters are named, so it cannot hold ? or $1");
    }
    List<Macro> overloads = new ArrayList<>();
    Set<Integer> counts = new HashSet<>();
    for (DialectParser.MacroContext macro : node.macro()) {
      if (!counts.add(macro.macroParameter().size())) {
        throw reading.unsupported(
            macro, "The overloads of a macro must differ in their number of parameters");
      }
      overloads.add(
          new Macro(
              ReaderContext.each(
                  macro.macroParameter(),
                  parameter ->
                      new Macro.Parameter(
                          reading.identifier(parameter.name()),
                          parameter.type() == null
                              ? null
                              : new TypeReader(reading).type(parameter.type()),
                          expressions.optional(parameter.expression()))),
              expressions.optional(macro.expression()),
              macro.query() == null ? null : queries.query(macro.query())));
    }
    return new SqlStatement.CreateMacro(
        creation(node, table(node)),
        overloads,
        "CREATE MACRO "
            + table(node)
            + String.join(", ", ReaderContext.each(node.macro(), reading::text)));
  }

  private SqlStatement prepare(DialectParser.PrepareContext node) {
    if (!(node.command() instanceof DialectParser.QueryCommandContext
        || node.command() instanceof DialectParser.ChangeCommandContext)) {
      throw reading.unsupported(
          node.command(), "PREPARE takes a query, INSERT, UPDATE, DELETE or MERGE");
    }
    return new SqlStatement.Prepare(
        reading.identifier(node.name()), reading.text(node.command()).toString());
  }

  private SqlStatement copy(DialectParser.CopyContext node) {
    Expression path = reading.constant(node.path);
    List<Expression.Argument> options =
        ReaderContext.each(
            node.copyOption(),
            option ->
                new Expression.Argument(
                    reading.identifier(option.label()).text(),
                    option.expression() == null
                        ? new Expression.Constant(Value.TRUE, reading.position(option))
                        : expressions.expression(option.expression())));
    List<Identifier> columns = reading.names(node.names());
    if (node.FROM() != null) {
      if (node.query() != null) {
        throw SyntaxErrors.at(node.FROM().getSymbol(), "COPY FROM fills a table, not a query");
      }
      return new SqlStatement.CopyFrom(table(node), columns, path, options);
    }
    if (node.query() != null) {
      return new SqlStatement.CopyTo(queries.query(node.query()), path, options);
    }
    TableRef table = new TableRef.Named(table(node), null);
    List<Query.Item> items =
        ReaderContext.each(
            columns,
            column ->
                new Query.Output(
                    new Expression.Name(List.of(column.text()), column.position()), null));
    return new SqlStatement.CopyTo(
        items.isEmpty() ? Query.Select.everything(table) : Query.Select.of(items, table),
        path,
        options);
  }
}
