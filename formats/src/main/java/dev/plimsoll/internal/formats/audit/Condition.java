package dev.plimsoll.internal.formats.audit;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.domain.Key;
import dev.plimsoll.internal.text.ValueText;
import dev.plimsoll.kernels.Comparison;
import dev.plimsoll.kernels.LaneOrder;

/** A test on one float, as SQL that follows the float's name and as the values that pass. */
record Condition(String sql, Domain domain) {
  static final Condition IS_NULL = new Condition("IS NULL", Domain.ONLY_NULL);
  static final Condition IS_NOT_NULL = new Condition("IS NOT NULL", Domain.NOT_NULL);
  static final Condition IS_ZERO =
      new Condition("= 0", Domain.compare(Comparison.EQUAL, Key.ofLane(DataType.DOUBLE, 0)));

  static Condition equal(DataType type, Key key) {
    return new Condition("= " + literal(type, key), Domain.compare(Comparison.EQUAL, key));
  }

  static Condition greater(DataType type, Key key) {
    return new Condition("> " + literal(type, key), Domain.compare(Comparison.GREATER, key));
  }

  /**
   * A cast from text means the same in every engine. Few have FLOAT16, but a FLOAT holds its
   * values.
   */
  private static String literal(DataType type, Key key) {
    DataType portable = type.id() == TypeId.FLOAT16 ? DataType.FLOAT : type;
    return "CAST('" + text(portable, key) + "' AS " + portable + ")";
  }

  static String text(DataType type, Key key) {
    return ValueText.format(Value.ofLane(type, LaneOrder.FLOAT.lane(((Key.Lane) key).key())));
  }
}
