package dev.plimsoll.internal.api;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.session.Prepared;
import dev.plimsoll.internal.session.Session;
import dev.plimsoll.internal.sql.Expression;
import dev.plimsoll.internal.sql.Identifier;
import dev.plimsoll.internal.sql.Query;
import dev.plimsoll.internal.sql.SqlStatement;
import dev.plimsoll.internal.sql.TableRef;
import dev.plimsoll.internal.store.log.TableState;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An INSERT of one row of parameters and constants, many runs of which make one statement. */
public final class RowInsert {
  /** The name of the rows in a statement that reads Java values. */
  public static final String SOURCE = "rows from Java";

  private final Prepared prepared;
  private final SqlStatement.Insert insert;
  private final List<Expression> row;

  private RowInsert(Prepared prepared, SqlStatement.Insert insert, List<Expression> row) {
    this.prepared = prepared;
    this.insert = insert;
    this.row = row;
  }

  /** Returns null for any other statement, also one that uses a parameter twice. */
  public static @Nullable RowInsert of(Prepared prepared) {
    if (!(prepared.parsed().statement() instanceof SqlStatement.Insert insert)
        || insert.byName()
        || !(insert.query() instanceof Query.Values values)
        || values.rows().size() != 1) {
      return null;
    }
    List<Expression> row = values.rows().getFirst();
    List<Integer> used =
        row.stream().map(RowInsert::parameterOf).filter(index -> index >= 0).sorted().toList();
    return !used.isEmpty()
            && used.equals(IntStream.range(0, prepared.parameterCount()).boxed().toList())
            && row.stream().allMatch(item -> parameterOf(item) >= 0 || needsNoRow(item))
        ? new RowInsert(prepared, insert, row)
        : null;
  }

  public boolean isUpsert() {
    return insert.onConflict() != null;
  }

  /** Returns whether the entries of a batch can be one append: none depends on those before it. */
  public boolean onlyAppends() {
    return !isUpsert() && (row.stream().noneMatch(RowInsert::isCall) || readsNoTable());
  }

  public boolean ignoresConflicts() {
    SqlStatement.OnConflict conflict = insert.onConflict();
    return conflict != null && !conflict.replaces() && conflict.assignments().isEmpty();
  }

  /** Returns the table as a session sees it, or null if there is none. */
  public @Nullable TableState table(Session session) {
    String name = insert.table().text();
    return session
        .inspect(names -> Optional.ofNullable(names.holding(name).relation(name)))
        .filter(TableState.class::isInstance)
        .map(TableState.class::cast)
        .orElse(null);
  }

  /**
   * Returns whether an upsert's rows affect each other only where they share a key: it changes no
   * key, and reads nothing but the two rows that meet.
   */
  public boolean hasIndependentRows(TableState table) {
    Set<String> keyColumns =
        table.keys().stream()
            .flatMap(key -> table.columnsOf(key).stream())
            .map(column -> Names.fold(column.name()))
            .collect(Collectors.toSet());
    return requireNonNull(insert.onConflict()).assignments().stream()
            .noneMatch(assignment -> keyColumns.contains(assignment.column().folded()))
        && readsNoTable();
  }

  /** Only binding tells, since a call may be of a macro that holds a subquery. */
  private boolean readsNoTable() {
    try {
      return !forAll(List.of()).describe(List.of()).hasSubquery();
    } catch (PlimsollException _) {
      // It uses a parameter outside its row too, or fails whichever way it runs.
      return false;
    }
  }

  /** Returns each parameter's column, and the type that its value is first cast to. */
  public List<Field> parameters() {
    return parameters(false);
  }

  /** Like {@link #parameters}, but a value that ends in a zoned column has that column's type. */
  public List<Field> destinations() {
    return parameters(true);
  }

  private List<Field> parameters(boolean seeThroughCasts) {
    List<Query.Item> targets =
        insert.columns().isEmpty()
            ? List.of(Query.Star.all(insert.table().position()))
            : insert.columns().stream()
                .<Query.Item>map(
                    column ->
                        new Query.Output(
                            new Expression.Name(List.of(column.text()), column.position()), null))
                .toList();
    SqlStatement select =
        new SqlStatement.Select(Query.Select.of(targets, new TableRef.Named(insert.table(), null)));
    List<Field> columns = requireNonNull(prepared.rewritten(select).describe(List.of()).columns());
    if (columns.size() != row.size()) {
      throw new PlimsollException(
          ErrorCode.INVALID_QUERY,
          "The INSERT has " + columns.size() + " columns, but " + row.size() + " values");
    }
    Field[] fields = new Field[prepared.parameterCount()];
    for (int i = 0; i < row.size(); i++) {
      if (parameterOf(row.get(i)) >= 0) {
        fields[parameterOf(row.get(i))] =
            row.get(i) instanceof Expression.Cast cast
                    && !(seeThroughCasts && addsZone(cast.type(), columns.get(i).type()))
                ? new Field(columns.get(i).name(), cast.type())
                : columns.get(i);
      }
    }
    return List.of(fields);
  }

  /** Returns one statement that inserts a row for each set of parameters. */
  public Prepared forAll(List<@Nullable Object[]> runs) {
    List<Query.Item> items =
        row.stream()
            .<Query.Item>map(
                item ->
                    new Query.Output(
                        parameterOf(item) < 0
                            ? item
                            : new Expression.Positional(parameterOf(item), item.position()),
                        null))
            .toList();
    Query rows =
        Query.Select.of(
            items, new TableRef.Named(new Identifier(SOURCE, insert.query().position()), null));
    return prepared
        .rewritten(
            new SqlStatement.Insert(
                insert.target(), insert.columns(), false, rows, insert.onConflict()))
        .reading(SOURCE, ArraySource.ofRows(parameters(), runs, prepared.zone()));
  }

  private static boolean addsZone(DataType from, DataType to) {
    return (from.isTimestamp() && to.isZoned())
        || IntStream.range(0, Math.min(from.fields().size(), to.fields().size()))
            .anyMatch(i -> addsZone(from.fields().get(i).type(), to.fields().get(i).type()));
  }

  private static int parameterOf(Expression item) {
    Expression bare =
        item instanceof Expression.Cast cast && !cast.lenient() ? cast.operand() : item;
    return bare instanceof Expression.Parameter parameter ? parameter.index() : -1;
  }

  private static boolean isCall(Expression item) {
    return item instanceof Expression.Cast cast
        ? isCall(cast.operand())
        : item instanceof Expression.Call;
  }

  private static boolean needsNoRow(Expression item) {
    return switch (item) {
      case Expression.Constant _, Expression.Numeral _, Expression.Text _ -> true;
      case Expression.Cast cast -> needsNoRow(cast.operand());
      case Expression.Call call ->
          call.arguments().isEmpty()
              && call.modifiers().equals(Expression.Modifiers.NONE)
              && !call.countsRows();
      default -> false;
    };
  }
}
