package dev.plimsoll.spark;

import static dev.plimsoll.spark.Sparks.*;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.plimsoll.internal.store.DatabaseCheck;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import javax.tools.ToolProvider;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.analysis.TableAlreadyExistsException;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.connector.catalog.TableInfo;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WriteTest {
  @TempDir Path folder;

  private static Dataset<Row> numbers(long rows, int partitions) {
    return local().range(0, rows, 1, partitions).toDF();
  }

  @Test
  void appendsAndOverwritesAreOneVersionEach() {
    write(numbers(10, 2), "append", folder, "t");
    execute(folder, "CREATE INDEX by_id ON t USING btree (id)");
    write(numbers(100, 7), "append", folder, "t");
    assertEquals(List.of("110|4995"), engine(folder, "SELECT count(*), sum(id) FROM t"));
    write(table(folder, "t").where("id < 2"), "overwrite", folder, "t");
    assertEquals(List.of("0", "1", "0", "1"), engine(folder, "SELECT id FROM t"));
    assertEquals(
        110,
        reader().option("table", "t").option("versionAsOf", 3).load(folder.toString()).count());
    write(numbers(0, 1), "overwrite", folder, "t");
    assertEquals(0, table(folder, "t").count());
    assertEquals(5, engine(folder, "SHOW VERSIONS FROM t").size());
    assertEquals(List.of(), DatabaseCheck.of(folder).problems());
  }

  @Test
  void aTableWithAKeyOrACheckIsRefused() {
    execute(
        folder,
        "CREATE TABLE keyed (id BIGINT UNIQUE)",
        "CREATE TABLE checked (id BIGINT CHECK (id > 5))");
    for (String name : List.of("keyed", "checked")) {
      assertFails("cannot enforce", () -> write(numbers(3, 1), "append", folder, name));
      assertEquals(0, table(folder, name).count());
    }
  }

  @Test
  void everyTypeComesBackTheSame() {
    execute(
        folder,
        """
        CREATE TABLE a AS SELECT true b, (-1)::TINYINT i1, (-2)::SMALLINT i2, -3 i4, (-4)::BIGINT i8, 255::UTINYINT u1, 65535::USMALLINT u2,
          4294967295::UINTEGER u4, 18446744073709551615::UBIGINT u8, 0.1::FLOAT16 h, '-NaN'::FLOAT f, double_from_bits(9218868437227405313) d,
          -1.25::DECIMAL(9,2) narrow, -12345678901234567890.123::DECIMAL(30,3) wide, 'é' s, 'x'::BLOB bytes, DATE '1500-02-28' AS day, TIME '23:59:59' AS clock,
          TIMESTAMP '2024-01-01 01:02:03.456789' moment, TIMESTAMPTZ '1969-01-01 00:00:00+00' zoned, '2024-01-01 00:00:00.000000001'::TIMESTAMP_NS fine,
           [[1, NULL], NULL, []] lists, [0.5, -0.0]::FLOAT16[2] pair, {x: 1, y: ['a']} members""",
        "INSERT INTO a (b) VALUES (NULL)",
        "CREATE TABLE b AS SELECT * FROM a WHERE false");
    Dataset<Row> rows = table(folder, "a");
    assertEquals(
        List.of(
            "255|65535|4294967295|18446744073709551615|-12345678901234567890.123|1704067200000000001|[[1, null], null, []]|{1, [a]}"),
        lines(
            rows.where("b")
                .selectExpr(
                    "u1", "u2", "u4", "u8", "wide", "fine", "string(lists)", "string(members)")));

    assertEquals(DataTypes.FloatType, rows.schema().apply("h").dataType());
    write(rows, "append", folder, "b");
    List<String> hash = engine(folder, "SELECT content_hash(*) FROM a");
    assertEquals(hash, engine(folder, "SELECT content_hash(*) FROM b"));
    assertEquals(hash, lines(rows.selectExpr("content_hash(*)")));
    assertEquals(
        List.of("4290772992|9218868437227405313"),
        engine(folder, "SELECT float_bits(f), float_bits(d) FROM b WHERE b"));
  }

  @Test
  void roundedTimesUuidsAndJsonAreCheckedAsTheyAreWritten() {
    execute(folder, "CREATE TABLE t (s TIMESTAMP_S, ms TIMESTAMP_MS, u UUID, j JSON)");
    String time = "TIMESTAMP_NTZ '2024-01-01 00:00:00.7237'";
    Dataset<Row> row =
        numbers(1, 1)
            .selectExpr(
                time + " s", time + " ms", "'8000000A00000000000000000000000F' u", "'[1]' j");
    write(row, "append", folder, "t");
    List<String> stored =
        List.of(
            "2024-01-01 00:00:01|2024-01-01 00:00:00.724|8000000a-0000-0000-0000-00000000000f|[1]");
    assertEquals(stored, engine(folder, "SELECT s::VARCHAR, ms::VARCHAR, u, j FROM t"));
    Dataset<Row> read = table(folder, "t");
    assertEquals(stored, lines(read.selectExpr("string(s)", "string(ms)", "u", "j")));
    assertEquals(1, read.where("s > " + time + " AND ms > " + time + " AND u > '8'").count());
    assertEquals(0, read.where("u = '8000000A00000000000000000000000F'").count());
    assertEquals(
        engine(folder, "SELECT content_hash(*) FROM t"), lines(read.selectExpr("content_hash(*)")));
    assertFails(
        "malformed", () -> write(row.selectExpr("s", "ms", "u", "'[1' j"), "append", folder, "t"));
  }

  @Test
  void intervalsAreReadToTheMicrosecond() {
    execute(folder, "CREATE TABLE t AS SELECT INTERVAL '1 month 2 days 3.000001 seconds' span");
    assertEquals(
        List.of("1 months 2 days 3.000001 seconds"),
        lines(table(folder, "t").selectExpr("string(span)")));
    assertEquals(
        engine(folder, "SELECT content_hash(*) FROM t"),
        lines(table(folder, "t").selectExpr("content_hash(*)")));
  }

  @Test
  void sparksNestedValuesMakeANewTable() {
    Dataset<Row> rows =
        local()
            .range(0, 5000, 1, 2)
            .selectExpr(
                "if(id % 3 = 0, NULL, map(string(id), id / 2, 'none', NULL)) m",
                "if(id % 5 = 0, NULL, array(named_struct('x', id, 's', repeat('s', int(id % 4))), NULL)) l");
    write(rows, "overwrite", folder, "t");
    assertEquals(lines(rows), lines(table(folder, "t")));
    assertEquals(
        engine(folder, "SELECT content_hash(*) FROM t"), lines(rows.selectExpr("content_hash(*)")));
  }

  @Test
  void aValueThatDoesNotFitFailsTheWrite() {
    execute(folder, "CREATE TABLE t (u UTINYINT, h FLOAT16, v FLOAT[2], s VARCHAR)");
    Map.of(
            "256s u, 1f h, array(1f, 1f) v, '' s",
            "\"u\" is UTINYINT, so it cannot hold 256",
            "1s u, 1e6f h, array(1f, 1f) v, '' s",
            "cannot hold 1000000.0",
            "1s u, 1f h, array(1f) v, '' s",
            "an array of 1 elements",
            "1s u, 1f h, array(1f, 1f) v, string(X'ff') s",
            "not UTF-8")
        .forEach(
            (values, message) ->
                assertFails(
                    message, () -> write(local().sql("SELECT " + values), "append", folder, "t")));
    assertFails(
        "which Plimsoll lacks",
        () -> write(local().sql("SELECT INTERVAL 1 YEAR i"), "append", folder, "other"));
    assertEquals(1, engine(folder, "SHOW VERSIONS FROM t").size());
  }

  /** Fails the second of two partitions when it has started a file, on so many attempts. */
  private static Dataset<Row> failing(int attempts) {
    return numbers(100_000, 2)
        .filter(
            (FilterFunction<Row>)
                row -> {
                  if (row.getLong(0) == 99_000 && TaskContext.get().attemptNumber() < attempts) {
                    throw new IllegalStateException("planned failure");
                  }
                  return true;
                })
        // Ids in order would compress to a file small enough for the log.
        .selectExpr("xxhash64(id) AS id");
  }

  @Test
  void aRetriedTaskLeavesNoDuplicate() throws IOException {
    write(failing(1), "append", folder, "t");
    assertEquals(
        List.of("100000|100000"), engine(folder, "SELECT count(*), count(DISTINCT id) FROM t"));
    assertEquals(2, dataFiles(folder).size());
  }

  @Test
  void aFailedJobChangesNothing() throws Exception {
    execute(folder, "CREATE TABLE t AS SELECT 7::BIGINT id");
    assertFails("planned failure", () -> write(failing(2), "overwrite", folder, "t"));
    assertFails("planned failure", () -> write(failing(2), "append", folder, "other"));
    assertEquals(List.of("7"), engine(folder, "SELECT * FROM t"));
    assertEquals(1, engine(folder, "SHOW TABLES").size());
    assertVacuumLeaves(0, folder, "t");
    assertEquals(List.of(), DatabaseCheck.of(folder).problems());
  }

  @Test
  void vacuumAndOtherAppendsDuringAWriteLoseNothing() {
    String database = folder.toString();
    execute(folder, "CREATE TABLE other (id BIGINT)");
    write(
        numbers(50_000, 1)
            .filter(
                (FilterFunction<Row>)
                    row -> {
                      if (row.getLong(0) == 49_000) {
                        execute(
                            Path.of(database),
                            "INSERT INTO other VALUES (1)",
                            "VACUUM other",
                            "VACUUM other");
                      }
                      return true;
                    }),
        "append",
        folder,
        "t");
    assertEquals(
        List.of("50000|1"),
        engine(folder, "SELECT count(DISTINCT id), (SELECT count(*) FROM other) FROM t"));
  }

  @Test
  void theCatalogSeesTablesByNameAndVersion() {
    local().conf().set("spark.sql.catalog.own", PlimsollCatalog.class.getName());
    local().conf().set("spark.sql.catalog.own.path", folder.toString());
    sql("CREATE TABLE own.t AS SELECT 1 x");
    sql("INSERT INTO own.t VALUES (2)");
    execute(folder, "CREATE TAG two ON t");
    sql("INSERT OVERWRITE own.t VALUES (3)");
    assertEquals(List.of("3"), sql("SELECT * FROM own.t"));
    assertEquals(List.of("1"), sql("SELECT * FROM own.t VERSION AS OF 1"));
    assertEquals(List.of("1", "2"), sql("SELECT * FROM own.T VERSION AS OF 'two'"));
    assertEquals(List.of("3"), sql("SELECT * FROM own.t TIMESTAMP AS OF '2999-01-01'"));
    assertFails("created later", () -> sql("SELECT * FROM own.t TIMESTAMP AS OF '1999-01-01'"));
    assertFails("TABLE_OR_VIEW_NOT_FOUND", () -> sql("SELECT * FROM own.missing"));
    assertFails("ALREADY_EXISTS", () -> sql("CREATE TABLE own.t (x INT)"));
    assertFails(
        "planned", () -> sql("REPLACE TABLE own.t AS SELECT int(raise_error('planned')) x"));
    sql("ALTER TABLE own.t ADD COLUMN y STRING");
    sql("ALTER TABLE own.t RENAME COLUMN x TO z");
    sql("ALTER TABLE own.t RENAME TO own.u");
    assertEquals(List.of("3|null"), engine(folder, "SELECT z, y FROM u"));
    sql("CREATE OR REPLACE TABLE own.u AS SELECT z + 1 w FROM own.u");
    assertEquals(List.of("4"), sql("SELECT w FROM own.u"));
    sql("CREATE TABLE own.v (x INT NOT NULL)");
    assertFails("NOT_NULL", () -> sql("INSERT INTO own.v VALUES (NULL)"));
    assertEquals(List.of("1", "2"), sql("SELECT * FROM own.u VERSION AS OF 'two'"));
    assertFails("PURGE", () -> sql("DROP TABLE own.u"));
    sql("DROP TABLE own.u PURGE");
    assertEquals(List.of("|v|false"), sql("SHOW TABLES IN own"));
  }

  @Test
  void aTemporaryViewSeesItsOwnWrites() {
    execute(folder, "CREATE TABLE t AS SELECT 1 x");
    local().conf().set("spark.sql.catalog.viewed", PlimsollCatalog.class.getName());
    local().conf().set("spark.sql.catalog.viewed.path", folder.toString());
    for (Runnable define :
        List.<Runnable>of(
            () -> table(folder, "t").createOrReplaceTempView("seen"),
            () -> local().table("viewed.t").createOrReplaceTempView("seen"),
            () ->
                sql(
                    "CREATE OR REPLACE TEMP VIEW seen USING plimsoll OPTIONS (path '"
                        + folder
                        + "', table 't')"))) {
      define.run();
      sql("INSERT INTO seen VALUES (2)");
      sql("INSERT INTO seen SELECT x + 2 FROM seen");
      assertEquals(List.of("1", "2", "3", "4"), sql("SELECT * FROM seen ORDER BY x"));
      sql("INSERT OVERWRITE seen VALUES (1)");
      assertEquals(List.of("1"), sql("SELECT * FROM seen"));
    }
  }

  @Test
  void sparksOwnCatalogHoldsTables() {
    Path database = folder.resolve("db");
    sql(
        "CREATE TABLE named (x INT, c CHAR(3)) USING plimsoll OPTIONS (path '"
            + database
            + "', table 't')");
    assertEquals(List.of(), engine(database, "SELECT x, c FROM t"));
    sql("INSERT INTO named VALUES (1, 'a')");
    assertFails("EXCEED_LIMIT_LENGTH", () -> sql("INSERT INTO named VALUES (1, 'long')"));
    execute(database, "INSERT INTO t VALUES (2, 'abc')");
    sql("CREATE TABLE inferred USING plimsoll LOCATION '" + database + "'");
    sql("CREATE TABLE managed USING plimsoll AS SELECT * FROM inferred");
    sql("ALTER TABLE managed RENAME TO renamed");
    for (String name : List.of("named", "inferred", "renamed")) {
      assertEquals(List.of("1|a  ", "2|abc"), sql("SELECT * FROM " + name + " ORDER BY x"));
    }
    sql("TRUNCATE TABLE renamed");
    assertEquals(List.of(), sql("SELECT * FROM renamed"));
    sql("DROP TABLE renamed");
    sql("DROP TABLE inferred");
    assertEquals(List.of("2"), engine(database, "SELECT count(*) FROM t"));
    execute(database, "DROP TABLE t");
    assertFails("\"t\"", () -> sql("SELECT * FROM named"));
  }

  @Test
  void theCatalogTakesStringLengthsAndTruncates() {
    local().conf().set("spark.sql.catalog.cut", PlimsollCatalog.class.getName());
    local().conf().set("spark.sql.catalog.cut.path", folder.toString());
    sql("CREATE TABLE cut.t (v VARCHAR(5), c CHAR(2), l ARRAY<VARCHAR(1)>) USING plimsoll");
    sql("ALTER TABLE cut.t ADD COLUMN w VARCHAR(9)");
    sql("INSERT INTO cut.t VALUES ('a', 'b', array('c'), 'd')");
    sql("CREATE TABLE cut.u AS SELECT CAST(v AS VARCHAR(3)) v FROM cut.t WHERE c = 'b'");
    sql("TRUNCATE TABLE cut.t");
    assertEquals(List.of("a"), sql("SELECT * FROM cut.u"));
    assertEquals(List.of(), sql("SELECT * FROM cut.t"));
    assertEquals(List.of("a|b|d"), sql("SELECT v, c, w FROM cut.t VERSION AS OF 3"));
  }

  @Test
  void theCatalogFailsAsSparkExpects() throws Exception {
    execute(folder, "CREATE TABLE t (x INT)", "CREATE TABLE u (x INT)", "CREATE VIEW v AS FROM t");
    PlimsollCatalog catalog = new PlimsollCatalog();
    catalog.initialize("lake", new CaseInsensitiveStringMap(Map.of("path", folder.toString())));
    Function<String, Identifier> named = name -> Identifier.of(new String[0], name);
    TableInfo.Builder info =
        new TableInfo.Builder()
            .withColumns(new Column[] {Column.create("x", DataTypes.IntegerType)});
    for (String taken : List.of("u", "V")) {
      assertThrows(
          TableAlreadyExistsException.class,
          () -> catalog.renameTable(named.apply("t"), named.apply(taken)));
      assertThrows(
          TableAlreadyExistsException.class,
          () -> catalog.stageCreate(named.apply(taken), info.build()));
    }
    assertThrows(
        IllegalArgumentException.class,
        () -> catalog.alterTable(named.apply("t"), TableChange.setProperty("a", "b")));

    StagedTable replacement = catalog.stageReplace(named.apply("u"), info.build());
    execute(folder, "DROP TABLE u");
    assertFails("\"u\"", replacement::commitStagedChanges);
    assertThrows(
        UnsupportedOperationException.class,
        () ->
            catalog.stageCreate(
                named.apply("u"), info.withProperties(Map.of("location", "elsewhere")).build()));
  }

  /** Compiles and runs the job in the manual, with its shared folder here. */
  @Test
  void theManualsJobRuns() throws Exception {
    String page =
        Files.readString(Path.of(System.getProperty("plimsoll.root"), "docs", "spark.md"));
    int start = page.indexOf("```java\n") + "```java\n".length();
    Path job =
        Files.writeString(
            folder.resolve("Job.java"),
            page.substring(start, page.indexOf("```", start))
                .replace("/shared", folder.toString()));
    assertEquals(
        0,
        ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", job.toString()));
    execute(
        folder.resolve("scratch"),
        "COPY (SELECT range % 2 AS sensor, range / 4 AS a FROM range(6)) TO '"
            + Files.createDirectory(folder.resolve("incoming"))
            + "/a.parquet'");
    local().conf().set("spark.sql.catalog.lake", PlimsollCatalog.class.getName());
    local().conf().set("spark.sql.catalog.lake.path", folder.resolve("db").toString());
    try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      loader
          .loadClass("Job")
          .getMethod("main", String[].class)
          .invoke(null, (Object) new String[0]);
    }
    assertEquals(List.of("6"), engine(folder.resolve("db"), "SELECT count(*) FROM readings"));
    assertEquals(
        List.of("exact_sum(a)", "exact_avg(a)"),
        List.of(local().sql("SELECT exact_sum(a), exact_avg(a) FROM lake.readings").columns()));
  }
}
