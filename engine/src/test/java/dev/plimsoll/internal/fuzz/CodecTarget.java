package dev.plimsoll.internal.fuzz;

import dev.plimsoll.internal.session.Engine;
import dev.plimsoll.internal.session.Session;
import dev.plimsoll.internal.session.Sql;
import dev.plimsoll.internal.store.codec.Codec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A table for each codec, long enough for a whole unit of packed values. One is damaged behind
 * valid checksums, and then queried in the ways that work on encoded values.
 */
final class CodecTarget implements Target {
  private static final int ROWS = 4400;

  private static final List<String> COLUMNS =
      List.of(
          "CASE WHEN i % 9 > 0 THEN i * 37 % 1000 / 100 END AS x",
          "CASE WHEN i % 500 = 7 THEN 'NaN' ELSE sin(i // 40) END::FLOAT AS f",
          "CASE WHEN i % 300 = 0 THEN 1 << 30 ELSE i // 3 * 60 END AS n",
          "CASE WHEN i % 7 > 0 THEN 'sité ' || i % 50 END AS s",
          "'row ' || i * 7919 AS u",
          "md5(i::VARCHAR)[1:18] AS h",
          "(i % 24)::DECIMAL(30,2) AS wide",
          "CASE WHEN i % 4 > 0 THEN [i % 5, NULL] END AS list");

  private static final List<String> QUERIES =
      List.of(
          "SELECT count(*), sum(x), sum(f), max(n), max(u), max(wide), max(list) FROM %s",
          "SELECT count(*) FROM %s WHERE x > 3.5 OR f < 0.25 OR n BETWEEN 600 AND 6000",
          "SELECT count(*) FROM %s WHERE s = 'sité 7' OR u LIKE '%%77%%' OR upper(s) > 'SITÉ 4'",
          "SELECT count(*) FROM (SELECT DISTINCT round(x), s, f FROM %s)",
          "FROM %s WHERE n = 6000 OR x = 0.37 OR h < '00a'",
          "FROM %s ORDER BY x DESC, u LIMIT 3",
          "SHOW STORAGE FROM %s");

  private final Path folder;
  private final Map<Path, byte[]> good = new TreeMap<>();
  private final List<Path> fragments = new ArrayList<>();
  private final List<String> tables = new ArrayList<>();

  CodecTarget(Path folder) throws IOException {
    this.folder = folder;
    try (Engine engine = Engine.open(folder);
        Session session = Samples.session(engine)) {
      for (String codec :
          Stream.concat(Stream.of("auto"), Stream.of(Codec.values()).map(Codec::toString))
              .toList()) {
        tables.add("with_" + codec);
        Sql.run(session, "SET force_compression = '" + codec + "'");
        Sql.run(session, "CREATE TABLE with_" + codec + " AS " + Samples.query(COLUMNS, ROWS));
        files("data").stream().filter(file -> !fragments.contains(file)).forEach(fragments::add);
      }
    }
    for (Path file : Stream.concat(fragments.stream(), files("log").stream()).toList()) {
      good.put(file, Files.readAllBytes(file));
    }
  }

  private List<Path> files(String kind) throws IOException {
    try (Stream<Path> all = Files.list(folder.resolve(kind))) {
      return all.toList();
    }
  }

  @Override
  public void run(SplittableRandom random, Trial trial) throws IOException {
    int table = random.nextInt(tables.size());
    trial.note(tables.get(table));
    ForgedDatabase forged = new ForgedDatabase(good);
    forged.damage(fragments.get(table), random);
    List<Path> changed =
        good.keySet().stream()
            .filter(file -> !Arrays.equals(forged.files().get(file), good.get(file)))
            .toList();
    for (Path file : changed) {
      Target.replace(file, forged.files().get(file));
    }
    try (Engine engine = Engine.open(folder);
        Session session = Samples.session(engine)) {
      trial.run(session, Target.pick(QUERIES, random).formatted(tables.get(table)));
      trial.run(session, Target.pick(QUERIES, random).formatted(tables.get(table)));
      trial.run(session, "FROM " + tables.get(table));
    } finally {
      for (Path file : changed) {
        Target.replace(file, good.get(file));
      }
    }
  }

  @Override
  public void close() {}
}
