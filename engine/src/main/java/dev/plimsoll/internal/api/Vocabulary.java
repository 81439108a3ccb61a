package dev.plimsoll.internal.api;

import dev.plimsoll.internal.aggregate.AggregateFunctions;
import dev.plimsoll.internal.files.FileTables;
import dev.plimsoll.internal.function.ClockFunctions;
import dev.plimsoll.internal.function.ScalarFunctions;
import dev.plimsoll.internal.sql.grammar.DialectParser;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The words of the language, for tools that list or complete them. */
public final class Vocabulary {
  private static final List<String> FORMS =
      List.of(
          "coalesce",
          "if",
          "ifnull",
          "nullif",
          "unnest",
          "row_number",
          "rank",
          "dense_rank",
          "percent_rank",
          "cume_dist",
          "ntile",
          "lag",
          "lead",
          "first_value",
          "last_value",
          "nth_value");

  private Vocabulary() {}

  /** Returns the keywords, in upper case. */
  public static List<String> keywords() {
    return IntStream.rangeClosed(DialectParser.ABORT, DialectParser.ZONE)
        .filter(token -> token != DialectParser.TIME_UNIT)
        .mapToObj(DialectParser.VOCABULARY::getSymbolicName)
        .sorted()
        .toList();
  }

  /** Returns the names of the functions of every kind, without the operators. */
  public static List<String> functions() {
    return Stream.<Collection<String>>of(
            ScalarFunctions.names(),
            AggregateFunctions.names(),
            ClockFunctions.names(),
            FileTables.FUNCTIONS,
            FORMS,
            List.of("range"))
        .flatMap(Collection::stream)
        .filter(name -> Character.isLetter(name.charAt(0)))
        .distinct()
        .sorted()
        .toList();
  }

  public static boolean isTableFunction(String name) {
    return name.equals("range") || FileTables.FUNCTIONS.contains(name);
  }
}
