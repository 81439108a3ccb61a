package dev.plimsoll.jdbc;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.sql.BatchUpdateException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A batch of upserts gives the rows, counts and errors of its entries run one after another. */
class UpsertBatchTest extends DriverFixture {
  private static final int ENTRIES = 48;
  private static final String ROW = " INTO t (k, v, seen) VALUES ($1, $2, $3)";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT OR IGNORE" + ROW,
        "INSERT" + ROW + " ON CONFLICT (k) DO UPDATE SET v = v + excluded.v, seen = excluded.seen",
        "INSERT" + ROW + " ON CONFLICT (k) DO UPDATE SET v = excluded.v WHERE excluded.v > v",
        "INSERT" + ROW + " ON CONFLICT (k) DO UPDATE SET v = $2",
        "INSERT" + ROW + " ON CONFLICT (k) DO UPDATE SET v = (SELECT count(*) FROM t) // 2",
        "INSERT" + ROW + " ON CONFLICT (k) DO UPDATE SET k = k + 1000 - excluded.v % 2 * 990",
        "INSERT" + ROW + " ON CONFLICT (k) DO UPDATE SET u = (u + 1) % 40"
      })
  void aBatchEqualsItsEntries(String sql) throws SQLException {
    statement.execute(
        """
        CREATE TABLE t (k INT PRIMARY KEY, u INT UNIQUE, v INT CHECK (v < 200), seen TIMESTAMPTZ);
        INSERT INTO t SELECT range, range, 50, NULL FROM range(40)""");
    connection.setAutoCommit(false);
    for (int shape = 0; shape < 5; shape++) {
      assertEquals(outcome(sql, shape, false), outcome(sql, shape, true), "shape " + shape);
    }
  }

  private List<String> outcome(String sql, int shape, boolean batched) throws SQLException {
    List<String> outcome = new ArrayList<>();
    Random random = new Random(shape);
    try (PreparedStatement upsert = connection.prepareStatement(sql)) {
      for (int i = 0; i < ENTRIES; i++) {
        upsert.setInt(1, key(shape, i));
        upsert.setInt(2, shape == 3 && i == 37 ? 500 : shape == 4 ? 2 * i : random.nextInt(100));
        upsert.setTimestamp(3, new Timestamp(1000L * i));
        if (batched) {
          upsert.addBatch();
        } else {
          outcome.add("" + upsert.executeUpdate());
        }
      }
      Arrays.stream(upsert.executeBatch()).forEach(count -> outcome.add("" + count));
    } catch (SQLException failure) {
      if (failure instanceof BatchUpdateException partial) {
        Arrays.stream(partial.getUpdateCounts()).forEach(count -> outcome.add("" + count));
      }
      outcome.add(failure.getSQLState());
    }
    outcome.addAll(lines(statement.executeQuery("FROM t"), "k", "u", "v", "seen"));
    connection.rollback();
    return outcome;
  }

  private static int key(int shape, int entry) {
    return switch (shape) {
      case 0 -> entry;
      case 1 -> entry * 7 % ENTRIES + 20;
      case 2 -> entry == 20 ? 60 : entry + 41;
      case 3 -> entry + 30;
      default -> entry % 16;
    };
  }
}
