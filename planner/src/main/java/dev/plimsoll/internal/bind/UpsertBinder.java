package dev.plimsoll.internal.bind;

import dev.plimsoll.internal.bind.context.BindErrors;
import dev.plimsoll.internal.bind.context.Catalog;
import dev.plimsoll.internal.bind.context.TableRules;
import dev.plimsoll.internal.bind.scope.BoundRelation;
import dev.plimsoll.internal.bind.scope.Scope;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.function.WindowKind;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import dev.plimsoll.internal.plan.RowOrder;
import dev.plimsoll.internal.plan.SortKey;
import dev.plimsoll.internal.plan.WindowCall;
import dev.plimsoll.internal.sql.SqlStatement;
import dev.plimsoll.kernels.Comparison;
import dev.plimsoll.kernels.LaneOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Binds ON CONFLICT as a join of the new rows with the table. Of new rows that share a key the
 * first that is stored counts, and rows are stored in the order given.
 */
final class UpsertBinder {

  private final Catalog.Table table;
  private final SqlStatement.OnConflict conflict;
  private final List<TableRules.Key> keys;
  private final List<Column> fresh;

  /** Numbers the new rows, unless there is only one. */
  private final @Nullable Column ordinal;

  private Plan rows;

  /** Takes whole new rows. */
  UpsertBinder(
      Catalog.Table table,
      Scope target,
      SqlStatement.OnConflict conflict,
      Plan given,
      boolean oneRow) {
    this.table = table;
    this.conflict = conflict;
    this.keys = chooseKeys(target);
    this.fresh = Column.copies(given.outputs());
    this.ordinal = oneRow ? null : new Column("ordinal", DataType.BIGINT);
    Plan stored =
        new Plan.Project(
            given,
            IntStream.range(0, fresh.size())
                .mapToObj(i -> asStored(given.outputs().get(i), i))
                .toList(),
            fresh);
    this.rows = ordinal == null ? stored : RowOrder.numbered(stored, ordinal);
  }

  private Expr asStored(Column value, int position) {
    return table.source().isNanAsNull(position)
        ? Exprs.when(
            new Expr.Compare(
                Comparison.EQUAL,
                value.ref(),
                new Expr.Literal(Value.ofRaw(value.type(), LaneOrder.CANONICAL_NAN))),
            Exprs.nullOf(value.type()),
            value.ref())
        : value.ref();
  }

  private List<TableRules.Key> chooseKeys(Scope target) {
    Set<Integer> named = conflict.key().stream().map(target::require).collect(Collectors.toSet());
    List<TableRules.Key> found =
        table.rules().keys().stream()
            .filter(key -> named.isEmpty() || Set.copyOf(key.columns()).equals(named))
            .toList();
    if (found.isEmpty()) {
      throw BindErrors.invalid(
              "The table "
                  + Names.quote(table.name())
                  + " has no PRIMARY KEY or UNIQUE constraint"
                  + (named.isEmpty() ? "" : " on just these columns")
                  + " for a row to conflict with")
          .at(conflict.position());
    }
    if ((conflict.replaces() || !conflict.assignments().isEmpty())
        && found.stream().map(key -> Set.copyOf(key.columns())).distinct().count() > 1) {
      throw BindErrors.invalid(
              "The table "
                  + Names.quote(table.name())
                  + " has several keys: name the columns of one, as in ON CONFLICT (id) DO UPDATE")
          .at(conflict.position());
    }
    return found;
  }

  /** Returns the positions of the columns of the key on which rows are updated. */
  List<Integer> keyColumns() {
    return keys.getFirst().columns();
  }

  /** Returns the new row, under the name that DO UPDATE knows it by. */
  Scope excluded() {
    return new Scope(
        IntStream.range(0, fresh.size())
            .mapToObj(
                i ->
                    new Scope.Entry(
                        "excluded",
                        fresh.get(i).name(),
                        fresh.get(i),
                        table.source().isNanAsNull(i),
                        Scope.Reach.QUALIFIED))
            .toList());
  }

  BoundStatement.Upsert doNothing() {
    for (TableRules.Key key : keys) {
      Plan stored = BoundRelation.scan("", table.source(), null).plan();
      rows = new Plan.Join(Plan.JoinKind.RIGHT_ANTI, stored, rows, sameKey(key, stored));
    }
    List<Expr> rivalries = new ArrayList<>();
    if (keys.size() == 1) {
      keepFirst(keys.getFirst());
    } else if (ordinal != null) {
      // A row that one key rejects must not block others by another, which takes a pass in order.
      for (TableRules.Key key : keys) {
        rivalries.add(firstWithKey(key, ordinal));
      }
    }
    return finish(Exprs.nullOf(DataType.BIGINT), Exprs.refs(fresh), rivalries, Set.of(), true);
  }

  /** Returns the ordinal of the first new row with the same key. A NULL matches no other. */
  private Expr firstWithKey(TableRules.Key key, Column ordinal) {
    List<Column> columns = key.columns().stream().map(fresh::get).toList();
    Column first = new Column("first", DataType.BIGINT);
    WindowCall call =
        new WindowCall(
            first,
            WindowKind.FIRST_VALUE,
            List.of(ordinal),
            null,
            false,
            null,
            false,
            WindowCall.Frame.RUNNING);
    rows =
        new Plan.Window(rows, columns, List.of(new SortKey(ordinal, false, false)), List.of(call));
    return Exprs.when(
        Exprs.or(columns.stream().<Expr>map(column -> new Expr.IsNull(column.ref())).toList()),
        ordinal.ref(),
        first.ref());
  }

  /** Takes the scan of the table, and the row that replaces one which meets the condition. */
  BoundStatement.Upsert doUpdate(
      Plan stored, Column rowId, List<Expr> updated, Set<Integer> assigned, Expr condition) {
    keepFirst(keys.getFirst());
    rows = new Plan.Join(Plan.JoinKind.RIGHT, stored, rows, sameKey(keys.getFirst(), stored));
    Expr isNew = new Expr.IsNull(rowId.ref());
    if (conflict.where() != null) {
      rows = new Plan.Filter(rows, Exprs.when(isNew, Expr.TRUE, condition));
    }
    return finish(
        rowId.ref(),
        IntStream.range(0, fresh.size())
            .mapToObj(
                i ->
                    updated.get(i).equals(fresh.get(i).ref())
                        ? updated.get(i)
                        : Exprs.when(isNew, fresh.get(i).ref(), updated.get(i)))
            .toList(),
        List.of(),
        assigned,
        conflict.where() != null);
  }

  private Expr sameKey(TableRules.Key key, Plan stored) {
    return Exprs.and(
        key.columns().stream()
            .<Expr>map(
                i ->
                    new Expr.Compare(
                        Comparison.EQUAL, stored.outputs().get(i).ref(), fresh.get(i).ref()))
            .toList());
  }

  private void keepFirst(TableRules.Key key) {
    if (ordinal != null) {
      List<Column> columns = key.columns().stream().map(fresh::get).toList();
      Column place = new Column("place", DataType.BIGINT);
      List<Expr> counts =
          new ArrayList<>(
              List.of(
                  new Expr.Compare(Comparison.EQUAL, place.ref(), new Expr.Literal(Value.of(1L)))));
      columns.forEach(column -> counts.add(new Expr.IsNull(column.ref())));
      rows =
          new Plan.Filter(
              RowOrder.numbered(rows, columns, List.of(new SortKey(ordinal, false, false)), place),
              Exprs.or(counts));
    }
  }

  private BoundStatement.Upsert finish(
      Expr id, List<Expr> row, List<Expr> rivalries, Set<Integer> assigned, boolean skips) {
    List<Column> outputs = new ArrayList<>(List.of(new Column("row id", DataType.BIGINT)));
    outputs.addAll(Column.copies(fresh));
    rivalries.forEach(_ -> outputs.add(new Column("rivalry", DataType.BIGINT)));
    List<Expr> values = Plans.concat(Plans.concat(List.of(id), row), rivalries);
    Plan plan =
        ordinal == null
            ? new Plan.Project(rows, values, outputs)
            : Plans.keep(
                new Plan.Sort(
                    new Plan.Project(
                        rows,
                        Plans.concat(values, List.of(ordinal.ref())),
                        Plans.concat(outputs, List.of(ordinal))),
                    List.of(new SortKey(ordinal, false, false))),
                outputs);
    return new BoundStatement.Upsert(
        table.name(),
        plan,
        keys.stream()
            .filter(key -> Collections.disjoint(key.columns(), assigned))
            .map(TableRules.Key::columns)
            .collect(Collectors.toSet()),
        skips && ordinal != null,
        rivalries.size());
  }
}
