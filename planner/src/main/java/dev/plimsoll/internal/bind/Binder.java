package dev.plimsoll.internal.bind;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.bind.BoundStatement.ColumnDefinition;
import dev.plimsoll.internal.bind.BoundStatement.IfExists;
import dev.plimsoll.internal.bind.context.BindContext;
import dev.plimsoll.internal.bind.context.BindErrors;
import dev.plimsoll.internal.bind.context.Catalog;
import dev.plimsoll.internal.bind.query.CteScope;
import dev.plimsoll.internal.bind.query.Environment;
import dev.plimsoll.internal.bind.query.MacroBinder;
import dev.plimsoll.internal.bind.query.QueryBinder;
import dev.plimsoll.internal.bind.query.ViewBinder;
import dev.plimsoll.internal.bind.scope.BoundRelation;
import dev.plimsoll.internal.bind.scope.Scope;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.ConstantFolder;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import dev.plimsoll.internal.sql.Expression;
import dev.plimsoll.internal.sql.Identifier;
import dev.plimsoll.internal.sql.ParsedStatement;
import dev.plimsoll.internal.sql.Query;
import dev.plimsoll.internal.sql.SqlLimits;
import dev.plimsoll.internal.sql.SqlParser;
import dev.plimsoll.internal.sql.SqlStatement;
import dev.plimsoll.internal.sql.TableRef;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds statements. */
public final class Binder {
  /**
   * A bound statement.
   *
   * @param reusable whether it is also right at a later time and for other parameter values of the
   *     same types, as long as the catalog stays the same
   */
  public record Result(BoundStatement statement, boolean reusable) {}

  private final BindContext binding;
  private final Environment environment;

  private Binder(Environment environment) {
    this.binding = environment.binding();
    this.environment = environment;
  }

  /** Binds a statement for these parameter values. With {@code integerDivision}, / means //. */
  public static Result bind(
      ParsedStatement parsed,
      Catalog catalog,
      ConstantFolder constants,
      List<Value> parameters,
      boolean integerDivision) {
    return bind(parsed, new BindContext(catalog, constants, parameters, integerDivision, false));
  }

  /** Like {@link #bind}, but no use of a parameter is folded into a constant. */
  public static Result describe(
      ParsedStatement parsed,
      Catalog catalog,
      ConstantFolder constants,
      List<Value> parameters,
      boolean integerDivision) {
    return bind(parsed, new BindContext(catalog, constants, parameters, integerDivision, true));
  }

  private static Result bind(ParsedStatement parsed, BindContext binding) {
    try {
      BoundStatement statement = new Binder(Environment.of(binding)).bind(parsed.statement());
      return new Result(statement, binding.isReusable());
    } catch (PlimsollException e) {
      throw e.at(parsed.start());
    } catch (StackOverflowError _) {
      throw SqlLimits.outOfStack();
    }
  }

  private BoundStatement bind(SqlStatement statement) {
    return statement instanceof SqlStatement.Select select
        ? new BoundStatement.Query(query(select.query()))
        : command(statement);
  }

  private BoundStatement command(SqlStatement statement) {

    return switch (statement) {
      case SqlStatement.Select select -> bind(select);
      case SqlStatement.Explain explain ->
          new BoundStatement.Explain(bind(explain.statement()), explain.analyze());
      case SqlStatement.Setting setting ->
          new BoundStatement.Setting(setting.name().folded(), settingValue(setting.value()));
      case SqlStatement.Simple simple ->
          switch (simple) {
            case BEGIN -> new BoundStatement.Begin();
            case COMMIT -> new BoundStatement.Commit();
            case ROLLBACK -> new BoundStatement.Rollback();
            case SHOW_TABLES -> new BoundStatement.ShowTables();
          };
      case SqlStatement.ShowVersions show -> new BoundStatement.ShowVersions(table(show.table()));
      case SqlStatement.ShowStorage show -> new BoundStatement.ShowStorage(table(show.table()));
      case SqlStatement.ShowIndexes show ->
          new BoundStatement.ShowIndexes(show.table() == null ? null : table(show.table()));
      case SqlStatement.CreateTable create -> createTable(create);
      case SqlStatement.CreateView create -> createView(create);
      case SqlStatement.CreateMacro create -> {
        SqlStatement.Creation creation = create.creation();
        create.overloads().forEach(macro -> MacroBinder.check(creation.name(), macro, binding));
        yield new BoundStatement.CreateView(
            creation.name().text(), ifExists(creation), creation.temporary(), create.text(), false);
      }
      case SqlStatement.Prepare prepare ->
          new BoundStatement.Prepare(prepare.name().folded(), prepare.text());
      case SqlStatement.Execute execute -> execute(execute);
      case SqlStatement.CreateIndex create ->
          new BoundStatement.CreateIndex(
              create.creation().name().text(),
              ifExists(create.creation()),
              table(create.table()),
              create.kind() == null ? "btree" : create.kind().folded(),
              ConstraintBinder.keyColumns(create.columns(), columns(create.table())),
              create.unique());
      case SqlStatement.CreateTag create ->
          new BoundStatement.CreateTag(
              create.creation().name().text(),
              ifExists(create.creation()),
              table(create.table()),
              create.version() == null ? null : environment.version(create.version()));
      case SqlStatement.Drop drop ->
          new BoundStatement.Drop(
              BoundStatement.ObjectKind.valueOf(drop.kind()),
              drop.name().text(),
              drop.table() == null ? null : table(drop.table()),
              drop.ifExists(),
              drop.cascade());
      case SqlStatement.CreateSequence create ->
          new BoundStatement.CreateSequence(
              create.creation().name().text(),
              ifExists(create.creation()),
              create.creation().temporary(),
              ConstraintBinder.series(create.options()));
      case SqlStatement.AddColumn add -> constraints().addColumn(add);
      case SqlStatement.AddConstraint add -> constraints().addConstraint(add);
      case SqlStatement.DropConstraint drop ->
          new BoundStatement.DropConstraint(
              table(drop.table()), drop.name().text(), drop.ifExists());
      case SqlStatement.SetType set -> constraints().setType(set);
      case SqlStatement.SetDefault set -> constraints().setDefault(set);
      case SqlStatement.SetNotNull set ->
          new BoundStatement.SetNotNull(
              table(set.table()), column(set.table(), set.column()), set.notNull());
      case SqlStatement.DropColumn drop ->
          new BoundStatement.DropColumn(
              table(drop.table()),
              drop.ifExists() ? drop.column().text() : column(drop.table(), drop.column()),
              drop.ifExists());
      case SqlStatement.Rename rename ->
          rename.column() == null
              ? new BoundStatement.RenameTable(table(rename.table()), rename.newName().text())
              : new BoundStatement.RenameColumn(
                  table(rename.table()),
                  column(rename.table(), rename.column()),
                  rename.newName().text());
      case SqlStatement.With with ->
          new Binder(CteScope.of(with.tables(), with.recursive(), environment).afterAll())
              .bind(with.change());
      case SqlStatement.Insert insert -> changes(insert.target()).insert(insert);
      case SqlStatement.Returning returning -> changes(returning.target()).returning(returning);
      case SqlStatement.Backup backup -> new BoundStatement.Backup(path(backup.path()));
      case SqlStatement.Savepoint point ->
          new BoundStatement.Savepoint(point.action(), point.name().text());
      case SqlStatement.Update update -> changes(update.target()).update(update);
      case SqlStatement.Delete delete -> changes(delete.target()).delete(delete);
      case SqlStatement.Merge merge -> changes(merge.target()).merge(merge);
      case SqlStatement.Optimize optimize -> new BoundStatement.Optimize(table(optimize.table()));
      case SqlStatement.Vacuum vacuum ->
          new BoundStatement.Vacuum(
              vacuum.table() == null ? null : table(vacuum.table()),
              vacuum.retainedVersions() == null
                  ? null
                  : environment.version(vacuum.retainedVersions()).raw(),
              vacuum.retainedTime());
      case SqlStatement.Restore restore ->
          new BoundStatement.Restore(
              table(restore.table()), environment.version(restore.version()));
      case SqlStatement.CopyTo copy -> copyTo(copy);
      case SqlStatement.CopyFrom copy ->
          new ChangeBinder(environment, copy.table(), copy.table())
              .copy(copy, path(copy.path()), environment.options(copy.options(), "an option"));
    };
  }

  private BoundStatement execute(SqlStatement.Execute execute) {
    Identifier name = execute.name();
    String text = binding.catalog().prepared(name.folded());
    if (text == null) {
      throw BindErrors.unknown("prepared statement", name, List.of());
    }
    ParsedStatement parsed = SqlParser.parsePrepared(text, name.position());
    if (parsed.parameterCount() != execute.arguments().size()) {
      throw BindErrors.invalid(
          name
              + " takes "
              + BindErrors.count(parsed.parameterCount(), "value")
              + ", not "
              + execute.arguments().size());
    }
    binding.inlineParameters(
        execute.arguments().stream().map(value -> environment.constant(value, "EXECUTE")).toList());
    return bind(parsed.statement());
  }

  private BoundStatement copyTo(SqlStatement.CopyTo copy) {
    Partitioning partitioning =
        Partitioning.of(withUniqueNames(query(copy.query())), copy.options(), environment);
    return new BoundStatement.CopyTo(
        partitioning.rows(),
        path(copy.path()),
        environment.options(partitioning.options(), "an option"));
  }

  private Plan query(Query query) {
    return QueryBinder.bind(query, environment, List.of());
  }

  private ChangeBinder changes(SqlStatement.Target target) {
    return new ChangeBinder(environment, target.table(), target.alias());
  }

  private String table(Identifier name) {
    return ChangeBinder.table(binding.catalog(), name).name();
  }

  private ConstraintBinder constraints() {
    return new ConstraintBinder(environment);
  }

  private Scope columns(Identifier table) {
    return BoundRelation.scan("", ChangeBinder.table(binding.catalog(), table).source(), null)
        .scope();
  }

  private String column(Identifier table, Identifier name) {
    Scope scope = columns(table);
    return scope.entries().get(scope.require(name)).name();
  }

  private @Nullable Value settingValue(@Nullable Expression value) {
    boolean resets =
        value == null
            || (value instanceof Expression.Name word
                && String.join(".", word.parts()).equalsIgnoreCase("default"));
    return resets ? null : environment.option(requireNonNull(value), "a setting");
  }

  private String path(Expression expression) {
    Value path = environment.constant(expression, "a path");
    if (path.type().id() != TypeId.VARCHAR || path.isNull()) {
      throw BindErrors.mismatch("A path is a string in single quotes").at(expression.position());
    }
    return path.string();
  }

  private static IfExists ifExists(SqlStatement.Creation creation) {
    return creation.orReplace()
        ? IfExists.REPLACE
        : creation.ifNotExists() ? IfExists.SKIP : IfExists.FAIL;
  }

  private static Plan withUniqueNames(Plan plan) {
    Scope scope = Scope.of("", plan.outputs());
    return scope.entries().stream().allMatch(entry -> entry.name().equals(entry.column().name()))
        ? plan
        : new Plan.Project(
            plan,
            Exprs.refs(plan.outputs()),
            scope.entries().stream()
                .map(entry -> new Column(entry.name(), entry.column().type()))
                .toList());
  }

  private BoundStatement createTable(SqlStatement.CreateTable create) {
    Identifier name = create.creation().name();
    List<SqlStatement.ColumnSpec> specs = create.columns();
    binding.countColumns(specs.size(), name.position());
    requireDistinct(specs.stream().map(SqlStatement.ColumnSpec::name).toList());
    Query query = create.query();
    if (query == null) {
      return createTable(
          create, specs.stream().map(spec -> constraints().column(spec, null)).toList(), null);
    }
    List<DataType> declared =
        specs.stream().flatMap(spec -> Stream.ofNullable(spec.type())).toList();
    Plan rows =
        QueryBinder.bind(
            query, environment, declared.size() == specs.size() ? declared : List.of());
    List<ColumnDefinition> columns = new ArrayList<>();
    DataType untyped = readsEmptyColumn(rows) ? DataType.DOUBLE : DataType.INTEGER;
    for (Scope.Entry entry :
        Scope.of("", rows.outputs())
            .renamed(name, specs.stream().map(SqlStatement.ColumnSpec::name).toList())
            .entries()) {
      DataType type = storable(entry.column().type(), untyped);
      columns.add(
          columns.size() < specs.size()
              ? constraints().column(specs.get(columns.size()), type)
              : new ColumnDefinition(entry.name(), type, false, false, null, null));
    }
    return createTable(
        create,
        columns,
        QueryBinder.stored(
            rows,
            columns.stream().map(ColumnDefinition::type).toList(),
            binding,
            query.position()));
  }

  /** A file's column without any value is stored as DOUBLE, and a bare NULL as INTEGER. */
  private static boolean readsEmptyColumn(Plan plan) {
    return plan instanceof Plan.Scan scan
        ? scan.outputs().stream()
            .map(Column::type)
            .anyMatch(type -> !storable(type, DataType.DOUBLE).equals(type))
        : Plans.inputs(plan).stream().anyMatch(Binder::readsEmptyColumn);
  }

  /** Replaces the NULL type, which no table holds, at any depth. */
  private static DataType storable(DataType type, DataType untyped) {
    List<Field> fields =
        type.fields().stream()
            .map(field -> new Field(field.name(), storable(field.type(), untyped)))
            .toList();
    return type.id() == TypeId.NULL
        ? untyped
        : new DataType(type.id(), type.precision(), type.scale(), type.length(), fields);
  }

  private BoundStatement createTable(
      SqlStatement.CreateTable create, List<ColumnDefinition> columns, @Nullable Plan rows) {
    return new BoundStatement.CreateTable(
        create.creation().name().text(),
        ifExists(create.creation()),
        create.creation().temporary(),
        columns,
        constraints().constraints(create.constraints(), Scope.EMPTY, columns),
        rows);
  }

  private static void requireDistinct(List<Identifier> columns) {
    Set<String> seen = new HashSet<>();
    for (Identifier column : columns) {
      if (!seen.add(column.folded())) {
        throw BindErrors.duplicate("column", column);
      }
    }
  }

  private BoundStatement createView(SqlStatement.CreateView create) {
    Identifier name = create.creation().name();
    requireDistinct(create.columns());
    Query renamed =
        Query.Select.everything(
            new TableRef.Aliased(
                new TableRef.Derived(create.query(), name.position()), name, create.columns()));
    ViewBinder.bind(name, renamed, create.isRule(), binding);
    String sql =
        create.columns().isEmpty()
            ? create.text()
            : "SELECT * FROM ("
                + create.text()
                + ") AS "
                + name
                + create.columns().stream()
                    .map(Identifier::toString)
                    .collect(Collectors.joining(", ", "(", ")"));
    return new BoundStatement.CreateView(
        name.text(),
        ifExists(create.creation()),
        create.creation().temporary(),
        sql,
        create.isRule());
  }
}
