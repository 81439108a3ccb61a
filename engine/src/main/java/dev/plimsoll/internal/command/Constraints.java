package dev.plimsoll.internal.command;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.bind.BoundStatement;
import dev.plimsoll.internal.bind.ConstraintBinder;
import dev.plimsoll.internal.bind.context.Catalog;
import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.exec.eval.ConstantFolding;
import dev.plimsoll.internal.exec.physical.PlanRunner;
import dev.plimsoll.internal.exec.physical.QueryProfile;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import dev.plimsoll.internal.scan.BatchStream;
import dev.plimsoll.internal.store.SchemaEditor;
import dev.plimsoll.internal.store.StoredTable;
import dev.plimsoll.internal.store.TableEditor;
import dev.plimsoll.internal.store.Transaction;
import dev.plimsoll.internal.store.log.CheckConstraint;
import dev.plimsoll.internal.store.log.IndexDefinition;
import dev.plimsoll.internal.store.log.StoredColumn;
import dev.plimsoll.internal.store.log.TableState;
import dev.plimsoll.kernels.Masks;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds and drops the constraints of one table, and tests rows against its checks. */
record Constraints(Transaction transaction, String table, PlanRunner runner, Catalog catalog) {
  private SchemaEditor alter() {
    return transaction.alter(table, runner.execution().workers());
  }

  private TableState state() {
    return transaction.state(table);
  }

  private StoredTable rows() {
    return requireNonNull(transaction.table(table));
  }

  void add(BoundStatement.Constraint constraint) {
    switch (constraint) {
      case BoundStatement.Key key -> {
        if (key.primary() && state().primaryKey() != null) {
          throw invalid("The table " + Names.quote(table) + " can have only one primary key");
        }
        if (key.primary()) {
          key.columns().forEach(column -> setNotNull(column, true));
        }
        alter()
            .createIndex(
                name(key, key.primary() ? "pkey" : "key"),
                "btree",
                key.columns(),
                Map.of(),
                key.primary() ? IndexDefinition.Role.PRIMARY_KEY : IndexDefinition.Role.UNIQUE);
      }
      case BoundStatement.Check check -> {
        alter().addCheck(name(check, "check"), check.sql(), check.columns());
        CheckConstraint added = state().checks().getLast();
        verify(rows(), added, violations(added));
      }
    }
  }

  private List<String> names() {
    return Stream.concat(
            state().indexes().stream()
                .filter(IndexDefinition::isConstraint)
                .map(IndexDefinition::name),
            state().checks().stream().map(CheckConstraint::name))
        .toList();
  }

  private boolean has(String name) {
    return names().stream().anyMatch(other -> Names.fold(other).equals(Names.fold(name)));
  }

  private String name(BoundStatement.Constraint constraint, String suffix) {
    String given = constraint.name();
    if (given != null && has(given)) {
      throw new PlimsollException(
          ErrorCode.DUPLICATE_NAME,
          "The table "
              + Names.quote(table)
              + " already has a constraint named "
              + Names.quote(given));
    }
    return given != null
        ? given
        : freeName(
            String.join(
                "_",
                Plans.concat(Plans.concat(List.of(table), constraint.columns()), List.of(suffix))),
            this::has);
  }

  /** Returns a name, with a number after it if it is taken. */
  static String freeName(String wanted, Predicate<String> isTaken) {
    String name = wanted;
    for (int number = 2; isTaken.test(name); number++) {
      name = wanted + "_" + number;
    }
    return name;
  }

  void drop(String name, boolean ifExists) {
    if (has(name)) {
      alter().dropConstraint(name);
    } else if (!ifExists) {
      throw new PlimsollException(
          ErrorCode.UNKNOWN_NAME,
          "The table "
              + Names.quote(table)
              + " has no constraint named "
              + Names.quote(name)
              + (names().isEmpty()
                  ? ""
                  : ", only "
                      + names().stream().map(Names::quote).collect(Collectors.joining(", "))));
    }
  }

  void setNotNull(String column, boolean notNull) {
    int position = state().columns().stream().map(StoredColumn::name).toList().indexOf(column);
    StoredColumn stored = state().columns().get(position);
    IndexDefinition primary = state().primaryKey();
    if (!notNull && primary != null && primary.columns().contains(stored.id())) {
      throw invalid(
          "The column " + Names.quote(column) + " is in the primary key, so it stays NOT NULL");
    }
    if (notNull
        && !stored.definition().notNull()
        && firstRow(violations("c IS NOT NULL", Map.of("c", position))) != null) {
      throw new PlimsollException(
          ErrorCode.NOT_NULL,
          "The column "
              + Names.quote(column)
              + " of the table "
              + Names.quote(table)
              + " holds NULL, so it cannot be NOT NULL");
    }
    alter().redefine(column, definition -> definition.withNotNull(notNull));
  }

  /** Returns for each check the optimized plan of a row that breaks it. */
  List<Plan> violations() {
    return state().checks().stream().map(this::violations).toList();
  }

  /** Fails if some rows with the table's columns break a check. Takes its {@link #violations()}. */
  void verify(StoredTable rows, List<Plan> violations) {
    List<CheckConstraint> checks = state().checks();
    for (int i = 0; i < checks.size(); i++) {
      verify(rows, checks.get(i), violations.get(i));
    }
  }

  private void verify(StoredTable rows, CheckConstraint check, Plan violations) {
    Batch found = firstRow(Plans.mapSources(violations, _ -> rows));
    if (found != null) {
      int row = Masks.next(found.selection(), 0, found.size());
      List<String> values = new ArrayList<>();
      for (int position : positions(check).values()) {
        values.add(
            TableEditor.describe(
                state().columns().get(position), found.column(values.size()), row));
      }
      throw new PlimsollException(
          ErrorCode.CHECK_FAILED,
          "The row ("
              + String.join(", ", values)
              + ") violates the check "
              + Names.quote(check.name())
              + " of the table "
              + Names.quote(table)
              + ": "
              + check.sql());
    }
  }

  private Map<String, Integer> positions(CheckConstraint check) {
    List<Integer> ids = state().columns().stream().map(StoredColumn::id).toList();
    Map<String, Integer> positions = new TreeMap<>();
    check.columns().forEach((name, id) -> positions.put(name, ids.indexOf(id)));
    return positions;
  }

  private Plan violations(CheckConstraint check) {
    return violations(check.sql(), positions(check));
  }

  private Plan violations(String sql, Map<String, Integer> columns) {
    return unprofiled()
        .optimize(
            new Plan.Limit(
                ConstraintBinder.violations(
                    rows(), sql, columns, catalog, ConstantFolding::evaluate),
                new Expr.Literal(Value.of(1L)),
                Exprs.nullOf(DataType.BIGINT)));
  }

  private PlanRunner unprofiled() {
    return new PlanRunner(runner.execution(), new QueryProfile(false));
  }

  private @Nullable Batch firstRow(Plan plan) {
    BatchStream batches = BatchStream.serial(unprofiled().start(plan));
    Batch batch = batches.next();
    while (batch != null && batch.selectedCount() == 0) {
      batch = batches.next();
    }
    return batch;
  }

  private static PlimsollException invalid(String message) {
    return new PlimsollException(ErrorCode.INVALID_QUERY, message);
  }
}
