package dev.plimsoll.internal.files;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.Database;
import dev.plimsoll.Result;
import dev.plimsoll.Session;
import dev.plimsoll.error.PlimsollException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each file is written with faults in known lines, and must give exactly the other lines. */
class RejectedRowsTest {
  private static final int TRIALS = Integer.getInteger("plimsoll.trials", 12);

  /** A faulty line, in which # stands for the row's number. */
  private record Fault(String line, String kind) {}

  private static final List<Fault> CSV_FAULTS =
      List.of(
          new Fault("#,1.5", "MISSING COLUMNS"),
          new Fault("#,1.5,a,b", "TOO MANY COLUMNS"),
          new Fault("#,oops,a", "CAST"),
          new Fault("#.5,1.5,\"a\"", "CAST"),
          new Fault("#,1.5,\"a\"\"b\"c", "UNQUOTED VALUE"),
          new Fault("#,1.5,\"open", "UNQUOTED VALUE"),
          new Fault("#,1.5,caf\u00e9", "INVALID ENCODING"));

  private static final List<Fault> JSON_FAULTS =
      List.of(
          new Fault("{\"id\": #, \"x\":", "INVALID JSON"),
          new Fault("{\"id\": #, \"odd\": 1, \"s\": \"open", "INVALID JSON"),
          new Fault("{\"id\": #, \"id\": 1}", "INVALID JSON"),
          new Fault("{\"id\": #} junk", "INVALID JSON"),
          new Fault("junk", "INVALID JSON"),
          new Fault("#", "INVALID JSON"),
          new Fault("{\"id\": #, \"x\": \"oops\"}", "CAST"));

  @TempDir Path folder;

  @Test
  void csvLosesOnlyItsBadRows() throws IOException {
    for (int seed = 0; seed < TRIALS; seed++) {
      check(
          seed,
          "read_csv",
          "id,x,s",
          List.of("#,#.5,a", "#,#.5,a", "#,#.5,\"a\"\"\nb\""),
          CSV_FAULTS);
    }
  }

  @Test
  void jsonLosesOnlyItsBadLines() throws IOException {
    for (int seed = 0; seed < TRIALS; seed++) {
      check(seed, "read_json", "", List.of("{\"id\": #, \"x\": #.5, \"s\": \"a\"}"), JSON_FAULTS);
    }
  }

  private void check(
      int seed, String function, String header, List<String> good, List<Fault> faults)
      throws IOException {
    Random random = new Random(seed);
    int rows = seed % 4 == 0 ? 30_000 : 60;
    String end = seed % 2 == 0 ? "\n" : "\r\n";
    StringBuilder text = new StringBuilder(header + end);
    List<List<Object>> kept = new ArrayList<>();
    List<List<Object>> rejected = new ArrayList<>();
    for (long id = 0, line = 2; id < rows; id++) {
      Fault fault =
          random.nextInt(rows > 100 ? 200 : 8) == 0
              ? faults.get(random.nextInt(faults.size()))
              : null;
      String row = fault == null ? good.get(random.nextInt(good.size())) : fault.line;
      text.append(row.replace("#", "" + id)).append(end);
      (fault == null ? kept : rejected)
          .add(fault == null ? List.of(id, id + 0.5) : List.of(line, fault.kind));
      line += row.lines().count();
    }
    Path file =
        Files.writeString(folder.resolve(function + seed), text, StandardCharsets.ISO_8859_1);
    String from =
        " FROM "
            + function
            + "(?, store_rejects => true, types => {'id': 'BIGINT', 'x': 'DOUBLE'})";
    try (Database database = Database.temporary();
        Session session = database.newSession()) {
      session.execute(
          "SET threads = " + (1 + seed % 3) + "; SET batch_rows = " + (seed % 5 == 0 ? 7 : 4096));
      List<String> notices;
      try (Result result = session.query("SELECT * EXCLUDE (s)" + from, file.toString())) {
        List<?> found = result.toList();
        notices = result.notices();
        assertEquals(
            rejected,
            rows(session, "SELECT line, error_type FROM reject_errors"),
            "seed " + seed + notices);
        assertEquals(kept, found, "seed " + seed);
      }
      assertEquals(1, notices.size());
      assertTrue(
          notices
              .getFirst()
              .matches(
                  "Left out %d bad rows?, from line %s of .*"
                      .formatted(rejected.size(), rejected.getFirst().getFirst())),
          notices.toString());
      assertEquals(
          List.of(List.of((long) kept.size())),
          rows(session, "SELECT count(*)" + from, file.toString()));
    }
  }

  @Test
  void aBadLineTakesTheRestOfItsRecordWithIt() throws IOException {
    assertEquals(
        "[[1], [3]]", kept("read_json", "{\"a\":1}\n{\"a\":2,\n\"b\":2} junk\n{\"a\":3}\n"));
  }

  @Test
  void totalsAreCheckedAgainstTheRowsThatAreKept() throws IOException {
    assertEquals(
        "[[a, 1], [c, 3], [d, 4]]", kept("read_csv", "k,v\na,1\nb,2,9\nc,3\nd,4\nTotal,8\n"));
  }

  private String kept(String function, String text) throws IOException {
    String file = Files.writeString(folder.resolve("rows"), text).toString();
    try (Database database = Database.temporary()) {
      return database
          .query("FROM " + function + "(?, ignore_errors => true)", file)
          .toList()
          .toString();
    }
  }

  @Test
  void copyReportsWhatItLeftOut() throws IOException {
    String file = Files.writeString(folder.resolve("a.csv"), "n,x\n1,2\n300,3\n4,5\n6").toString();
    try (Database database = Database.temporary();
        Session session = database.newSession()) {
      session.execute("CREATE TABLE t (n TINYINT, x DOUBLE)");
      assertThrows(PlimsollException.class, () -> session.execute("COPY t FROM ?", file));
      try (Result result = session.query("COPY t FROM ? (STORE_REJECTS)", file)) {
        assertEquals(2, result.changedRows());
        assertTrue(result.notices().toString().contains("Left out 2 bad rows, from line 3"));
      }
      assertEquals(
          "[[3, 9, n, 300,3], [5, 19, null, 6]]",
          rows(session, "SELECT line, line_byte_position, column_name, csv_line FROM reject_errors")
              .toString());
    }
  }

  private static List<?> rows(Session session, String sql, Object... parameters) {
    try (Result result = session.query(sql, parameters)) {
      return result.toList();
    }
  }
}
