package dev.plimsoll.internal.exec.hash;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.ValueOrder;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.WideVector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.rows.ColumnBuilder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One key column of a {@link GroupHashTable}: the representative value of each id. */
final class KeyColumn {
  private final DataType type;
  private final ColumnBuilder values;
  private final boolean holdsFloat;

  /**
   * Equal intervals can differ in their fields, as a month and 30 days do. The least is kept here,
   * so that the result does not depend on row order.
   */
  private final @Nullable VectorBuilder spellings;

  private int[] spellingOfId = {};
  private int spelledIds;

  KeyColumn(DataType type, int expectedKeys) {
    this.type = type;
    values = new ColumnBuilder(type, expectedKeys);
    holdsFloat = type.holdsFloat();
    spellings = holdsInterval(type) ? new VectorBuilder(type) : null;
  }

  private static boolean holdsInterval(DataType type) {
    boolean holds = type.id() == TypeId.INTERVAL;
    for (Field field : type.fields()) {
      holds |= holdsInterval(field.type());
    }
    return holds;
  }

  /** Appends the values of the next ids. */
  void append(Vector key, int[] rows, int count, Workspace workspace) {
    if (holdsFloat) {
      Vector picked = Vectors.gather(key, rows, count, workspace);
      values.append(
          Vectors.canonicalize(picked instanceof FixedWidthVector ? picked : Vectors.copy(picked)));
    } else {
      values.append(key, rows, 0, count);
    }
  }

  DataType type() {
    return type;
  }

  boolean hasSpellings() {
    return spellings != null;
  }

  /** Records the batch's representations of the values of their ids, which have been appended. */
  void noteSpellings(Vector key, int[] ids, int count) {
    if (spellings == null) {
      return;
    }
    if (spellingOfId.length < values.size()) {
      spellingOfId = Arrays.copyOf(spellingOfId, 2 * values.size());
    }
    int added = values.size() - spelledIds;
    for (int i = 0; i < added; i++) {
      spellingOfId[spelledIds + i] = spellings.size() + i;
    }
    Vector known = spellings.appendRange(values.build(), spelledIds, added).build();
    spelledIds += added;
    Vector met = holdsFloat ? Vectors.canonicalize(Vectors.copy(key)) : key;
    for (int row = 0; row < count; row++) {
      if (!haveSameWords(met, row, known, spellingOfId[ids[row]])
          && ValueOrder.compareStrictly(met, row, known, spellingOfId[ids[row]]) < 0) {
        spellingOfId[ids[row]] = spellings.size();
        known = spellings.append(met, row).build();
      }
    }
  }

  private static boolean haveSameWords(Vector left, int leftRow, Vector right, int rightRow) {
    return left instanceof WideVector one
        && right instanceof WideVector other
        && one.low()[leftRow] == other.low()[rightRow]
        && one.high()[leftRow] == other.high()[rightRow];
  }

  /** Returns a value equal to each id's. */
  Vector comparable() {
    return values.build();
  }

  /** Returns each id's canonical value. */
  Vector canonical() {
    return spellings == null
        ? values.build()
        : Vectors.gather(spellings.build(), spellingOfId, spelledIds, Workspace.unpooled());
  }

  long retainedBytes() {
    return values.retainedBytes()
        + 4L * spellingOfId.length
        + (spellings == null ? 0 : spellings.retainedBytes());
  }
}
