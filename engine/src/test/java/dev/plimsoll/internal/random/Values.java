package dev.plimsoll.internal.random;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;

/**
 * The model's values and their order. An integer is a BigInteger and a decimal a BigDecimal. A list
 * or a struct is a List, and a map a List of entries. Nothing here calls the engine.
 */
final class Values {
  /** A float of 16, 32 or 64 bits, as the bits of the equal double. */
  record Real(long bits, int width) {
    /** Rounds a computed value, whose NaN is the canonical one. */
    static Real of(double value, int width) {
      return new Real(
          Double.doubleToLongBits(
              width == 64 || value == 0 || !Double.isFinite(value)
                  ? value
                  : Ratio.of(value).round(width)),
          width);
    }

    double value() {
      return Double.longBitsToDouble(bits);
    }

    @Override
    public String toString() {
      return (Double.isNaN(value()) && bits < 0 ? "-" : "") + value();
    }
  }

  /** A date or a timestamp, in nanoseconds since 1970. */
  record Moment(BigInteger nanos) {
    static final Moment LATEST = new Moment(BigInteger.ONE.shiftLeft(100));
    static final Moment EARLIEST = new Moment(LATEST.nanos.negate());

    static Moment of(LocalDateTime time) {
      return new Moment(
          BigInteger.valueOf(time.toEpochSecond(ZoneOffset.UTC))
              .multiply(SECOND)
              .add(BigInteger.valueOf(time.toLocalTime().toNanoOfDay() % SECOND.longValue())));
    }

    boolean isInfinite() {
      return nanos.abs().equals(LATEST.nanos);
    }

    @Override
    public String toString() {
      if (isInfinite()) {
        return nanos.signum() > 0 ? "infinity" : "-infinity";
      }
      BigInteger ofDay = nanos.mod(DAY);
      LocalDate date = LocalDate.ofEpochDay(nanos.subtract(ofDay).divide(DAY).longValue());
      int year = date.getYear();
      return "%04d-%02d-%02d"
              .formatted(year > 0 ? year : 1 - year, date.getMonthValue(), date.getDayOfMonth())
          + (year > 0 ? "" : " (BC)")
          + (ofDay.signum() == 0 ? "" : " " + new Clock(ofDay.longValue()));
    }
  }

  /** A time of day, up to 24:00. */
  record Clock(long nanos) {
    @Override
    public String toString() {
      return nanos == DAY.longValue()
          ? "24:00:00"
          : java.time.format.DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.ofNanoOfDay(nanos));
    }
  }

  /** An interval. Its length counts 30 days to a month. */
  record Span(int months, int days, long nanos) {
    BigInteger length() {
      return BigInteger.valueOf(30L * months + days).multiply(DAY).add(BigInteger.valueOf(nanos));
    }

    @Override
    public String toString() {
      return "%d months %d days %d microseconds".formatted(months, days, nanos / 1000)
          + (nanos % 1000 == 0 ? "" : " " + nanos % 1000 + " nanoseconds");
    }
  }

  record Blob(String hex) {
    @Override
    public String toString() {
      return hex.replaceAll("..", "\\\\x$0");
    }
  }

  static final BigInteger SECOND = BigInteger.valueOf(1_000_000_000);
  static final BigInteger DAY = SECOND.multiply(BigInteger.valueOf(86_400));

  private Values() {}

  /** The order by value, in which NULL is last. */
  static int compare(Object left, Object right) {
    if (left == null || right == null) {
      return Boolean.compare(left == null, right == null);
    }
    return switch (left) {
      case Real real -> compareReal(real, right);
      case Number _ when right instanceof Real real -> -compareReal(real, left);
      case BigInteger whole when right instanceof BigInteger other -> whole.compareTo(other);
      case Number _ -> decimal(left).compareTo(decimal(right));
      case Boolean truth -> truth.compareTo((Boolean) right);
      case String text -> compareCodePoints(text, (String) right);
      case Blob blob -> blob.hex.compareTo(((Blob) right).hex);
      case Moment moment -> moment.nanos.compareTo(((Moment) right).nanos);
      case Clock clock -> Long.compare(clock.nanos, ((Clock) right).nanos);
      case Span span -> span.length().compareTo(((Span) right).length());
      default -> compareLists((List<?>) left, (List<?>) right, Values::compare);
    };
  }

  /** The order of min, max and quantiles, in which -0.0 is just below 0.0. */
  static int rank(Object left, Object right) {
    int order = compare(left, right);
    return order != 0 ? order : compareZeros(left, right);
  }

  /** Orders two equal values by the signs of their zeros. */
  static int compareZeros(Object left, Object right) {
    return left instanceof Real real
        ? Double.compare(real.value(), ((Real) right).value())
        : left instanceof List<?> list
            ? compareLists(list, (List<?>) right, Values::compareZeros)
            : 0;
  }

  private static int compareReal(Real real, Object other) {
    double value = real.value();
    if (other instanceof Real that) {
      return Double.compare(value + 0.0, that.value() + 0.0);
    }
    if (!Double.isFinite(value)) {
      return value < 0 ? -1 : 1;
    }
    Ratio exact = Ratio.of(other);
    if (other instanceof BigDecimal) {
      double rounded = exact.round(real.width);
      if (rounded != 0 && Double.isFinite(rounded)) {
        return Double.compare(value + 0.0, rounded);
      }
    }
    return Ratio.of(value).minus(exact).top().signum();
  }

  private static int compareCodePoints(String left, String right) {
    for (int i = 0; i < left.length() && i < right.length(); i++) {
      if (left.charAt(i) != right.charAt(i)) {
        return left.codePointAt(i) - right.codePointAt(i);
      }
    }
    return left.length() - right.length();
  }

  private static int compareLists(List<?> left, List<?> right, Comparator<Object> elements) {
    for (int i = 0; i < left.size() && i < right.size(); i++) {
      int order = elements.compare(left.get(i), right.get(i));
      if (order != 0) {
        return order;
      }
    }
    return left.size() - right.size();
  }

  static BigDecimal decimal(Object exact) {
    return exact instanceof BigInteger whole ? new BigDecimal(whole) : (BigDecimal) exact;
  }

  /** Returns the value that stands for its equals as a key of a grouping. */
  static Object key(Object value) {
    return switch (value) {
      case Real real -> new Real(Double.doubleToLongBits(real.value() + 0.0), real.width);
      case List<?> list -> list.stream().map(Values::key).toList();
      case null, default -> value;
    };
  }

  /** Returns a float that an aggregate chose, whose NaN is the canonical one. */
  static Object computed(Object value) {
    return switch (value) {
      case Real real -> Real.of(real.value(), real.width);
      case List<?> list -> list.stream().map(Values::computed).toList();
      case null, default -> value;
    };
  }

  /** Returns what two results must share: exact numbers by value, and floats by bits. */
  static Object plain(Object value) {
    return switch (value) {
      case BigDecimal number -> {
        BigDecimal least = number.stripTrailingZeros();
        yield least.scale() > 0 ? least : least.toBigInteger();
      }
      case Real real -> new Real(real.bits, 64);
      case Span span -> span.length();
      case List<?> list -> list.stream().map(Values::plain).toList();
      case null, default -> value;
    };
  }
}
