package dev.plimsoll.internal.formats.audit;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.domain.Key;
import dev.plimsoll.internal.formats.audit.Hazard.Kind;
import dev.plimsoll.internal.formats.parquet.Claim;
import dev.plimsoll.internal.formats.parquet.StoredFloats;
import dev.plimsoll.internal.scan.Workers;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Compares what a Parquet file says about a float column with the values in it. */
final class ParquetChecks {
  /**
   * The first place with a hazard, the number of row groups that have it, and a test that shows it.
   */
  record Finding(Kind kind, String detail, int lastGroup, int groups, Condition witness) {}

  private final StoredFloats column;
  private final DataType type;
  private final Map<Kind, Finding> findings = new EnumMap<>(Kind.class);
  private int group;

  private ParquetChecks(StoredFloats column) {
    this.column = column;
    this.type = column.type();
  }

  static List<Finding> of(StoredFloats column, Workers workers) {
    ParquetChecks checks = new ParquetChecks(column);
    for (; checks.group < column.groupCount(); checks.group++) {
      workers.checkCancelled();
      checks.checkGroup();
    }
    return List.copyOf(checks.findings.values());
  }

  private void checkGroup() {
    String place = "row group " + (group + 1);
    Claim chunk = column.ofChunk(group);
    Census census = census(chunk);
    check(chunk, census, place);
    int number = 1;
    for (Claim page : column.ofPages(group)) {
      check(page, census(page), "page " + number++ + " of " + place);
    }
    if (census.count(Census.Kind.NEGATIVE_ZERO) > 0) {
      if (column.dictionaryLacks(group, 0)) {
        add(
            Kind.DICTIONARY_NEGATIVE_ZERO,
            "The dictionary of " + place + " holds -0.0 but not 0.0",
            Condition.IS_ZERO);
      }
      if (column.bloomLacks(group, 0)) {
        add(
            Kind.BLOOM_NEGATIVE_ZERO,
            "The bloom filter of " + place + " holds -0.0 but not 0.0",
            Condition.IS_ZERO);
      }
    }
  }

  private Census census(Claim rows) {
    Census census = new Census(type);
    column.forEach(group, rows, census::add);
    return census;
  }

  private void check(Claim claim, Census census, String place) {
    List<Key.Lane> extremes = census.extremes();
    if (census.nanCount() > 0 && claim.max() != null && !claim.max().equals(Key.NAN)) {
      add(
          Kind.BOUNDS_HIDE_NAN,
          "The upper bound of "
              + place
              + " is "
              + Condition.text(type, claim.max())
              + ", but it holds NaN, which is greater",
          Condition.greater(type, claim.max()));
    }
    if (claim.hasNanBound() && !extremes.isEmpty()) {
      add(
          Kind.NAN_BOUND,
          "A bound of " + place + " is NaN, which readers compare in different ways",
          Condition.equal(type, extremes.getFirst()));
    } else {
      for (Key value : extremes) {
        if (!Domain.between(claim.min(), claim.max()).contains(value)) {
          add(
              Kind.WRONG_BOUNDS,
              "The bounds of " + place + " leave out its value " + Condition.text(type, value),
              Condition.equal(type, value));
        }
      }
    }
    checkCounts(claim, census, place);
  }

  /** A count misleads a reader when it says that there is none of something, or nothing else. */
  private void checkCounts(Claim claim, Census census, String place) {
    long nulls = census.count(Census.Kind.NULL);
    if (claim.nulls() >= 0 && claim.nulls() != nulls) {
      add(
          Kind.WRONG_COUNT,
          "The NULL count of " + place + " is " + claim.nulls() + ", but it holds " + nulls,
          claim.nulls() < nulls ? Condition.IS_NULL : Condition.IS_NOT_NULL);
    }
    if (claim.nans() >= 0 && claim.nans() != census.nanCount()) {
      boolean hidesNumbers = claim.nans() > census.nanCount() && !census.extremes().isEmpty();
      add(
          Kind.WRONG_COUNT,
          "The NaN count of "
              + place
              + " is "
              + claim.nans()
              + ", but it holds "
              + census.nanCount(),
          Condition.equal(type, hidesNumbers ? census.extremes().getFirst() : Key.NAN));
    }
  }

  private void add(Kind kind, String detail, Condition witness) {
    findings.merge(
        kind,
        new Finding(kind, detail, group, 1, witness),
        (first, _) ->
            first.lastGroup == group
                ? first
                : new Finding(kind, first.detail, group, first.groups + 1, first.witness));
  }
}
