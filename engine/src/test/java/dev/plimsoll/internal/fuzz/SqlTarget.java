package dev.plimsoll.internal.fuzz;

import dev.plimsoll.internal.session.Engine;
import dev.plimsoll.internal.session.Session;
import dev.plimsoll.internal.session.Sql;
import dev.plimsoll.internal.session.SqlCase;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The statements of the SQL cases, with tokens dropped, repeated and swapped, or with noise in
 * their text.
 */
final class SqlTarget implements Target {
  private static final Pattern TOKEN = Pattern.compile("'[^']*'|\"[^\"]*\"|[\\w.]+|[<>=!:|]+|\\S");

  /** These would reach outside the database or the transaction, or validly run for a long time. */
  private static final Pattern LEFT_OUT =
      Pattern.compile(
          "(?is)^(COPY|SET|RESET|BEGIN|COMMIT|ROLLBACK).*|.*(\\.(csv|parquet|arrow|json)|read_|RECURSIVE|(range|series|counting|repeat|pad) ?\\(.*(\\d{4}|\\de)).*");

  private static final List<String> EDGES =
      List.of(
          "NULL",
          "''",
          "-1",
          "0",
          "'NaN'",
          "[]",
          "*",
          "()",
          "2147483648",
          "9223372036854775807",
          "1e308",
          "?");

  /** One case file's statements, on the tables that it makes. */
  private record Script(Engine engine, Session session, List<List<String>> statements) {}

  private final List<Script> scripts = new ArrayList<>();

  /** Each script, once for each of its statements. */
  private final List<Script> weighted = new ArrayList<>();

  SqlTarget() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("src/test/resources/cases"))) {
      for (Path file : files.sorted().toList()) {
        Engine engine = Engine.temporary();
        Script script = new Script(engine, Samples.session(engine), new ArrayList<>());
        scripts.add(script);
        for (SqlCase each : SqlCase.read(file)) {
          if (!LEFT_OUT.matcher(each.sql()).matches()) {
            script
                .statements()
                .add(TOKEN.matcher(each.sql()).results().map(MatchResult::group).toList());
            weighted.add(script);
            if (each.sql().matches("(?s)(CREATE|INSERT).*")) {
              new Trial().run(script.session(), each.sql());
            }
          }
        }
      }
    }
  }

  @Override
  public void run(SplittableRandom random, Trial trial) {
    Script script = Target.pick(weighted, random);
    String sql;
    do {
      sql = damaged(script, random);
    } while (LEFT_OUT.matcher(sql).matches());
    Sql.run(script.session(), "BEGIN");
    try {
      trial.run(script.session(), sql);
    } finally {
      if (script.session().inTransaction()) {
        Sql.run(script.session(), "ROLLBACK");
      }
    }
  }

  private String damaged(Script script, SplittableRandom random) {
    List<String> tokens = new ArrayList<>(Target.pick(script.statements(), random));
    List<String> donor =
        random.nextBoolean()
            ? List.copyOf(tokens)
            : Target.pick(
                Target.pick(random.nextBoolean() ? weighted : List.of(script), random).statements(),
                random);
    int at = random.nextInt(tokens.size());
    int from = random.nextInt(donor.size());
    switch (random.nextInt(10)) {
      case 0 -> tokens.remove(at);
      case 1 ->
          tokens.addAll(
              at, donor.subList(from, Math.min(donor.size(), from + random.nextInt(1, 6))));
      case 2 ->
          tokens.set(
              at,
              new String(
                  ByteDamage.text(tokens.get(at).getBytes(StandardCharsets.UTF_8), random),
                  StandardCharsets.UTF_8));
      case 3, 4, 5 -> {
        // A value in place of a value mostly parses, and so reaches the binder and the operators.
        for (int tries = 0; tries < 10 && !tokens.get(at).matches("['\\d].*|[a-z]\\w?"); tries++) {
          at = random.nextInt(tokens.size());
        }
        tokens.set(at, Target.pick(EDGES, random));
      }
      default -> {
        for (int tries = 0;
            tries < 10
                && Character.getType(donor.get(from).charAt(0))
                    != Character.getType(tokens.get(at).charAt(0));
            tries++) {
          from = random.nextInt(donor.size());
        }
        tokens.set(at, donor.get(from));
      }
    }
    return String.join(" ", tokens);
  }

  @Override
  public void close() {
    scripts.forEach(script -> script.engine().close());
  }
}
