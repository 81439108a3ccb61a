package dev.plimsoll.internal.session;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Value;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A statement that comes again is not bound again, and still sees the present. */
class KeptPlanTest {
  private final Engine engine = Engine.temporary();
  private final Session session = engine.newSession();

  @BeforeEach
  void createTables() {
    Sql.run(
        session,
        """
        CREATE TABLE a AS SELECT range AS k, range * 10 AS v FROM range(8);
        CREATE TABLE b AS SELECT range AS k FROM range(4);
        """);
  }

  @AfterEach
  void close() {
    engine.close();
  }

  private void expect(String line, String sql) {
    assertEquals(List.of(line), Sql.lines(session, sql), sql);
  }

  private void expectError(ErrorCode code, String sql) {
    assertEquals(code, assertThrows(PlimsollException.class, () -> Sql.run(session, sql)).code());
  }

  private Dependencies binding(String sql) {
    return session.prepare(sql).getFirst().kept().dependencies();
  }

  @Test
  void aQueryFollowsOtherWritersTransactionsAndRollbacks() {
    String join = "SELECT sum(v) FROM a JOIN b USING (k) WHERE k < 100";
    expect("60", join);
    Dependencies first = binding(join);
    Sql.run(engine.newSession(), "INSERT INTO b VALUES (20); INSERT INTO a VALUES (20, 1)");
    expect("61", join);
    Sql.run(session, "BEGIN; DELETE FROM a WHERE k = 3");
    expect("31", join);
    Sql.run(session, "SAVEPOINT s; UPDATE a SET v = 0");
    expect("0", join);
    Sql.run(session, "ROLLBACK TO s");
    expect("31", join);
    Sql.run(session, "ROLLBACK; OPTIMIZE a; VACUUM");
    expect("61", join);
    assertSame(first, binding(join));
  }

  @Test
  void subqueriesAndSharedPlansSeeNewRows() {
    List<String> queries =
        List.of(
            "SELECT (SELECT max(k) FROM b)",
            "SELECT max((SELECT b.k // 1 FROM b WHERE b.k = a.k)) FROM a",
            "SELECT max(CASE WHEN k > 0 THEN (SELECT max(b.k * a.k // a.k) FROM b) END) FROM a",
            "WITH c AS (SELECT max(k) AS m FROM b) SELECT x.m FROM c x, c y WHERE x.m = y.m",
            "WITH RECURSIVE r(n) AS (SELECT 0::BIGINT UNION SELECT k FROM r, b WHERE k = n + 1) SELECT max(n) FROM r",
            "UPDATE a SET v = (SELECT max(k) FROM b) WHERE k = 0 RETURNING v",
            "UPDATE a SET v = 0 WHERE k = 0 RETURNING (SELECT max(k) FROM b)");
    for (int newest = 4; newest < 7; newest++) {
      Sql.run(session, "INSERT INTO b VALUES (" + newest + ")");
      for (String query : queries) {
        expect("" + newest, query);
      }
    }
  }

  @Test
  void aNameThatMeansSomethingElseIsBoundAgain() {
    String query = "SELECT count(*) FROM b";
    expect("4", query);
    Sql.run(session, "CREATE TEMP TABLE b AS SELECT range AS k FROM range(5)");
    expect("5", query);
    Sql.run(session, "DROP TABLE b");
    expect("4", query);
    Sql.run(session, "DROP TABLE b; CREATE VIEW b AS FROM a");
    expect("8", query);
    String listing = "SELECT count(*) FROM information_schema.tables";
    expect("2", listing);
    Sql.run(session, "CREATE TABLE c (k INTEGER)");
    expect("3", listing);
  }

  @Test
  void eachRunDrawsFromThePresentSequence() {
    Sql.run(session, "CREATE SEQUENCE s");
    String insert = "INSERT INTO b VALUES (nextval('s')) RETURNING k";
    String returning = "DELETE FROM a WHERE k = (SELECT min(k) FROM a) RETURNING nextval('s')";
    expect("1", insert);
    Dependencies first = binding(insert);
    expect("2", returning);
    Sql.run(session, "BEGIN; CREATE OR REPLACE SEQUENCE s START WITH 50");
    expect("50", insert);
    expect("51", returning);
    Sql.run(session, "COMMIT");
    expect("52", insert);
    assertSame(first, binding(insert));
    Sql.run(session, "DROP SEQUENCE s");
    expectError(ErrorCode.UNKNOWN_NAME, insert);
  }

  @Test
  void aChangeMeetsThePresentChecks() {
    String insert = "INSERT INTO b SELECT max(k) + 1 FROM b RETURNING k";
    Sql.run(session, "CREATE MACRO most() AS 9; ALTER TABLE b ADD CHECK (k <= most())");
    expect("4", insert);
    Sql.run(session, "ALTER TABLE b ADD CONSTRAINT small CHECK (k < 6)");
    expect("5", insert);
    expectError(ErrorCode.CHECK_FAILED, insert);
    Sql.run(session, "ALTER TABLE b DROP CONSTRAINT small");
    expect("6", insert);
    Sql.run(session, "CREATE OR REPLACE MACRO most() AS 6");
    expectError(ErrorCode.CHECK_FAILED, insert);
  }

  @Test
  void aDescriptionLastsUntilADefinitionChanges() {
    Prepared query = session.prepare("SELECT v FROM a WHERE k = ?").getFirst();
    List<Value> parameters = List.of(Value.of(1L));
    Description first = query.describe(parameters);
    Sql.run(session, "DELETE FROM a WHERE k = 0");
    assertSame(first, query.describe(parameters));
    Sql.run(session, "ALTER TABLE a ALTER COLUMN v TYPE VARCHAR");
    assertNotSame(first, query.describe(parameters));
    assertEquals(DataType.VARCHAR, query.describe(parameters).columns().getFirst().type());
  }
}
