package dev.plimsoll.internal.session;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.api.JavaOutput;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.text.ValueText;
import dev.plimsoll.kernels.LaneOrder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Random queries. {@code -Dplimsoll.queries=N} and {@code -Dplimsoll.seed=N} make a longer or
 * another run.
 */
class RandomQueryTest {
  private static final int QUERIES = Integer.getInteger("plimsoll.queries", 600);
  private static final long SEED = Long.getLong("plimsoll.seed", 1);
  private static final int QUERIES_PER_SCHEMA = 200;
  private static final int MAX_FAILURES = 5;
  private static final String PLAINEST =
      "SET use_optimizer = false; SET kernels = 'scalar'; SET threads = 1";

  @TempDir Path folder;
  private final List<String> failures = new ArrayList<>();
  private int answered;

  @Test
  void everyPathGivesTheSameBitsAndPredicatesPartitionTheRows() throws IOException {
    for (int round = 0;
        round * QUERIES_PER_SCHEMA < QUERIES && failures.size() < MAX_FAILURES;
        round++) {
      long seed = SEED * 1_000_003 + round;
      RandomSql generator = new RandomSql(seed, false);
      Random random = new Random(seed);
      try (Engine engine = Engine.temporary();
          PaddedCopies copies = new PaddedCopies(Files.createTempDirectory(folder, "copies"));
          Session plain = engine.newSession()) {
        Sql.run(plain, String.join("; ", generator.schema()) + "; " + PLAINEST);
        List<QueryPath> paths = QueryPath.all();
        for (int i = 0; i < QUERIES_PER_SCHEMA; i++) {
          QueryPath path = paths.get(random.nextInt(paths.size()));
          try (Session other = path.connect(engine, copies)) {
            String place = "seed " + seed + " on " + path;
            check(
                generator.query(),
                place,
                sql ->
                    difference(
                        rows(plain, sql, RandomQueryTest::bits),
                        rows(other, sql, RandomQueryTest::bits)));
            if (i % 4 == 0) {
              check(
                  generator.partitionViolation(),
                  place,
                  sql ->
                      rows(other, sql, RandomQueryTest::bits)
                                  instanceof Answer(List<String> rows, String _)
                              && rows != null
                              && !rows.isEmpty()
                          ? rows.toString()
                          : null);
            }
          }
        }
      }
    }
    conclude();
  }

  @Test
  void duckDbAgrees() throws SQLException {
    for (int round = 0;
        round * QUERIES_PER_SCHEMA < QUERIES / 2 && failures.size() < MAX_FAILURES;
        round++) {
      long seed = SEED * 1_000_003 + round;
      RandomSql generator = new RandomSql(seed, true);
      String schema = String.join("; ", generator.schema());
      try (Engine engine = Engine.temporary();
          Session ours = engine.newSession();
          Connection duck = DriverManager.getConnection("jdbc:duckdb:");
          Statement setup = duck.createStatement()) {
        Sql.run(ours, schema);
        // Its rewrites are where DuckDB goes wrong on NaN and the zeros.
        setup.execute(schema + "; SET threads = 1; PRAGMA disable_optimizer");
        for (int i = 0; i < QUERIES_PER_SCHEMA; i++) {
          check(
              generator.query(),
              "seed " + seed + " against DuckDB",
              sql ->
                  difference(
                      rows(duck, sql),
                      rows(ours, sql, value -> byValue(JavaOutput.of(value.vector(), 0)))));
        }
      }
    }
    conclude();
  }

  /** Sorted rows, or an error. */
  private record Answer(List<String> rows, String error) {}

  /** The reference may fail where a rewrite spares a row, but never the other way round. */
  private String difference(Answer reference, Answer other) {
    if (reference.error != null) {
      return null;
    }
    answered++;
    return reference.equals(other)
        ? null
        : "expected "
            + reference.rows.stream().limit(12).toList()
            + "\nbut got  "
            + (other.error != null ? other.error : other.rows.stream().limit(12).toList());
  }

  private void check(SqlTree query, String place, UnaryOperator<String> fault) {
    if (failures.size() == MAX_FAILURES || fault.apply(query.toString()) == null) {
      return;
    }
    SqlTree smallest = query;
    for (Optional<SqlTree> next = Optional.of(query);
        next.isPresent();
        next =
            smallest.smaller().filter(tree -> fault.apply(tree.toString()) != null).findFirst()) {
      smallest = next.get();
    }
    failures.add(place + "\n" + smallest + "\n" + fault.apply(smallest.toString()));
  }

  private void conclude() {
    assertTrue(failures.isEmpty(), () -> String.join("\n\n", failures));
    assertTrue(answered > QUERIES / 3, "Too few queries ran: " + answered);
  }

  private static Answer rows(Session session, String sql, Function<Value, String> text) {
    try {
      return new Answer(
          Sql.rows(session, sql).stream()
              .map(row -> row.stream().map(text).collect(Collectors.joining(" ")))
              .sorted()
              .toList(),
          null);
    } catch (PlimsollException failure) {
      if (failure.code() == ErrorCode.INTERNAL) {
        throw new AssertionError(sql, failure);
      }
      return new Answer(null, failure.getMessage().lines().findFirst().orElseThrow());
    }
  }

  private static Answer rows(Connection duck, String sql) {
    List<String> rows = new ArrayList<>();
    try (Statement statement = duck.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        StringJoiner row = new StringJoiner(" ");
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          row.add(byValue(result.getObject(column)));
        }
        rows.add(row.toString());
      }
    } catch (SQLException failure) {
      return new Answer(null, failure.getMessage());
    }
    return new Answer(rows.stream().sorted().toList(), null);
  }

  private static String bits(Value value) {
    return ValueText.format(value)
        + (value.type().isFloat() && !value.isNull() && LaneOrder.isNaN(value.lane())
            ? ":" + Long.toHexString(value.lane())
            : "");
  }

  private static String byValue(Object value) {
    return value instanceof Number number
        ? Double.toString(number.doubleValue() + 0.0)
        : String.valueOf(value);
  }
}
