package dev.plimsoll.bench.suite;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.bench.harness.Peer;
import dev.plimsoll.bench.harness.Suite;
import dev.plimsoll.bench.harness.TableSource;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Queries drawn from the grammar in {@code sweep.txt}. Seeds pick the data and the queries. */
public record SweepSuite(long dataSeed, long querySeed) implements Suite {
  private static final int QUERIES_OF_A_KIND = 5;
  private static final Pattern RULE = Pattern.compile("<([a-z]+)(#\\d)?>");

  @Override
  public String name() {
    return "sweep" + dataSeed;
  }

  @Override
  public List<String> tables() {
    return SweepData.TABLES;
  }

  @Override
  public void generate(Peer duck, long rows) throws SQLException {
    new SweepData(dataSeed).define(duck, rows);
  }

  /** The kinds take turns, so that first runs meet each kind early. */
  @Override
  public List<Query> queries(TableSource source) {
    Map<String, List<String>> grammar = grammar();
    SplittableRandom random = new SplittableRandom(querySeed);
    List<Query> queries = new ArrayList<>();
    for (int number = 1; number <= QUERIES_OF_A_KIND; number++) {
      for (String rule : grammar.keySet()) {
        if (Character.isUpperCase(rule.charAt(0))) {
          String sql = expand(rule, grammar, new HashMap<>(), random);
          queries.add(
              new Query(
                  rule.toLowerCase(Locale.ROOT) + "-" + number,
                  sql.replaceAll(" {2,}", " ").trim()));
        }
      }
    }
    return queries;
  }

  private static String expand(
      String rule,
      Map<String, List<String>> grammar,
      Map<String, String> drawn,
      SplittableRandom random) {
    List<String> alternatives = requireNonNull(grammar.get(rule), rule);
    return RULE.matcher(alternatives.get(random.nextInt(alternatives.size())))
        .replaceAll(
            use -> {
              String text = expand(use.group(1), grammar, drawn, random);
              return Matcher.quoteReplacement(
                  use.group(2) == null ? text : drawn.computeIfAbsent(use.group(), _ -> text));
            });
  }

  private static Map<String, List<String>> grammar() {
    Map<String, List<String>> rules = new LinkedHashMap<>();
    List<String> alternatives = new ArrayList<>();
    for (String line : Resources.lines("sweep.txt")) {
      if (line.startsWith("[")) {
        alternatives = new ArrayList<>();
        rules.put(line.substring(1, line.length() - 1), alternatives);
      } else {
        alternatives.add(line.equals("-") ? "" : line);
      }
    }
    return rules;
  }
}
