package dev.plimsoll.internal.jdbc;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.internal.api.RowInsert;
import dev.plimsoll.internal.frontend.Internals;
import dev.plimsoll.internal.jdbc.base.SqlExceptions;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs many entries of a batch of upserts as one statement. If each of them changed a row, none met
 * another's, so running them in turn would have done the same. Otherwise the statement is undone,
 * and shorter ranges are tried, down to single entries.
 */
final class UpsertBatch implements JdbcStatement.BatchEntry {
  private static final int[] RANGE_SIZES = {1 << 20, 1 << 12, 1 << 8, 1 << 4};
  static final int MIN_ENTRIES = 8;

  /** A join may scan the table. Scanning this many rows costs about as much as a single entry. */
  private static final int ROWS_PER_ENTRY = 5000;

  private final JdbcStatement statement;
  private final RowInsert upsert;
  private final List<@Nullable Object[]> entries;
  private final JdbcStatement.BatchEntry single;
  private final long minEntries;

  /** The entries before this have run, and the last range of them changed so many rows each. */
  private int done;

  private long rowsEach;

  /** The upsert's rows must be {@link RowInsert#hasIndependentRows independent}. */
  UpsertBatch(
      JdbcStatement statement,
      RowInsert upsert,
      List<@Nullable Object[]> entries,
      long tableRows,
      JdbcStatement.BatchEntry single) {
    this.statement = statement;
    this.upsert = upsert;
    this.entries = entries;
    this.single = single;
    this.minEntries = Math.max(MIN_ENTRIES, tableRows / ROWS_PER_ENTRY);
  }

  @Override
  public long run(int index) throws SQLException {
    int tried = 0;
    for (int size : RANGE_SIZES) {
      int count = Math.min(size, entries.size() - index);
      if (index >= done && index % size == 0 && count >= minEntries && count != tried) {
        tried = count;
        if (statement.getConnection().tentatively(() -> runAsOne(index, count))) {
          done = index + count;
        }
      }
    }
    return index < done ? rowsEach : single.run(index);
  }

  private boolean runAsOne(int from, int count) throws SQLException {
    long changed;
    try {
      changed =
          statement.update(
              Internals.wrap(
                  SqlExceptions.translated(
                      () -> upsert.forAll(entries.subList(from, from + count)))));
    } catch (SQLException failure) {
      if (ErrorCode.CANCELLED.sqlState().equals(failure.getSQLState())) {
        throw failure;
      }
      // The entry that is at fault will fail again, under its own number.
      return false;
    }
    rowsEach = changed / count;
    return changed == count || (changed == 0 && upsert.ignoresConflicts());
  }
}
