package dev.plimsoll.internal.bind;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.plimsoll.internal.session.Engine;
import dev.plimsoll.internal.session.Session;
import dev.plimsoll.internal.session.Sql;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Numbers of every pair of types compare as their exact values do, however they are written. */
class ComparisonPropertyTest {
  private static final List<String> TYPES =
      List.of(
          "TINYINT",
          "UINTEGER",
          "BIGINT",
          "UBIGINT",
          "FLOAT",
          "DOUBLE",
          "DECIMAL(18,3)",
          "DECIMAL(38,0)",
          "DECIMAL(38,25)");

  private record Sample(String sql, BigDecimal exact) {}

  private static boolean isFloat(String type) {
    return type.equals("FLOAT") || type.equals("DOUBLE");
  }

  private static BigDecimal rounded(BigDecimal number, String type) {
    return new BigDecimal(type.equals("FLOAT") ? number.floatValue() : number.doubleValue());
  }

  /** Returns values of a type around the powers of two at which some type runs out. */
  private static List<Sample> samples(String type, Random random) {
    List<Sample> samples = new ArrayList<>();
    for (int bits : new int[] {0, 7, 24, 32, 53, 63, 64, 120}) {
      for (int step = -1; step <= 1; step++) {
        BigDecimal number = BigDecimal.TWO.pow(bits).add(BigDecimal.valueOf(step));
        if (!type.contains("INT") && !type.endsWith(",0)") && random.nextBoolean()) {
          number = number.add(new BigDecimal("0.1"));
        }
        number = random.nextInt(3) == 0 ? number.negate() : number;
        if (fits(number, type)) {
          samples.add(
              new Sample(
                  "'" + number.toPlainString() + "'::" + type,
                  isFloat(type) ? rounded(number, type) : number));
        }
      }
    }
    return samples;
  }

  private static boolean fits(BigDecimal number, String type) {
    int bits = number.toBigInteger().bitLength();
    int digits = number.precision() - number.scale();
    return switch (type) {
      case "TINYINT" -> bits < 8;
      case "BIGINT" -> bits < 64;
      case "UINTEGER" -> number.signum() >= 0 && bits <= 32;
      case "UBIGINT" -> number.signum() >= 0 && bits <= 64;
      case "DECIMAL(18,3)" -> digits <= 15;
      case "DECIMAL(38,25)" -> digits <= 13;
      default -> true;
    };
  }

  private static String expected(
      BigDecimal left, String leftType, BigDecimal right, String rightType) {
    BigDecimal a =
        leftType.startsWith("DECIMAL") && isFloat(rightType) ? rounded(left, rightType) : left;
    BigDecimal b =
        rightType.startsWith("DECIMAL") && isFloat(leftType) ? rounded(right, leftType) : right;
    int sign = a.compareTo(b);
    return (sign < 0) + " " + (sign == 0) + " " + (sign > 0);
  }

  private static String tests(String left, String right) {
    return left + " < " + right + ", " + left + " = " + right + ", " + right + " < " + left;
  }

  private static String table(List<Sample> samples) {
    return IntStream.range(0, samples.size())
        .mapToObj(i -> "(" + i + ", " + samples.get(i).sql + ")")
        .collect(Collectors.joining(",", "(VALUES ", ")"));
  }

  @Test
  void columnsConstantsAndLiterals() {
    Random random = new Random(7);
    try (Engine engine = Engine.temporary();
        Session session = engine.newSession()) {
      for (String leftType : TYPES) {
        for (String rightType : TYPES) {
          List<Sample> lefts = samples(leftType, random);
          List<Sample> rights = samples(rightType, random);
          String from = " FROM " + table(lefts) + " l(i, x)";
          String pair = leftType + " with " + rightType;
          assertEquals(
              lefts.stream()
                  .flatMap(
                      a ->
                          rights.stream().map(b -> expected(a.exact, leftType, b.exact, rightType)))
                  .toList(),
              Sql.lines(
                  session,
                  "SELECT "
                      + tests("x", "y")
                      + from
                      + ", "
                      + table(rights)
                      + " r(j, y) ORDER BY i, j"),
              pair);
          String items =
              rights.stream()
                  .map(b -> tests("x", b.sql) + ", " + tests("x", b.exact.toPlainString()))
                  .collect(Collectors.joining(", "));
          assertEquals(
              lefts.stream()
                  .map(
                      a ->
                          rights.stream()
                              .map(
                                  b ->
                                      expected(a.exact, leftType, b.exact, rightType)
                                          + " "
                                          + expected(a.exact, leftType, b.exact, "DECIMAL"))
                              .collect(Collectors.joining(" ")))
                  .toList(),
              Sql.lines(session, "SELECT " + items + from),
              pair);
        }
      }
    }
  }
}
