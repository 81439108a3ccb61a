package dev.plimsoll.internal.columnar;

import dev.plimsoll.internal.memory.Footprint;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Moves rows between vectors. Results borrow from the workspace and from the input. */
public final class Vectors {
  private static final byte[] NO_BYTES = {};

  private Vectors() {}

  /** Picks rows, in any order and as often as they are listed. */
  public static Vector gather(Vector vector, int[] rows, int count, Workspace workspace) {
    DictionaryColumn coded = DictionaryColumn.of(vector);
    if (coded != null && coded.entries().type().equals(vector.type())) {
      return coded.gather(rows, count, workspace).decode(workspace);
    }
    long[] presence =
        vector.presence() == null ? null : gatherBits(vector.presence(), rows, count, workspace);
    DataType type = vector.type();
    return switch (vector) {
      case FixedWidthVector values ->
          new FixedWidthVector(
              type, count, presence, gather(values.longs(), rows, count, workspace));
      case WideVector wide ->
          new WideVector(
              type,
              count,
              presence,
              gather(wide.high(), rows, count, workspace),
              gather(wide.low(), rows, count, workspace));
      case BytesVector bytes ->
          new BytesVector(
              type, count, presence, gather(bytes.spans(), rows, count, workspace), bytes.heap());
      case ListVector list ->
          new ListVector(
              type, count, presence, gather(list.spans(), rows, count, workspace), list.elements());
      case StructVector struct ->
          new StructVector(
              type,
              count,
              presence,
              struct.members().stream()
                  .map(member -> gather(member, rows, count, workspace))
                  .toList());
    };
  }

  public static long[] gather(long[] values, int[] rows, int count, Workspace workspace) {
    long[] out = workspace.longs(count);
    for (int i = 0; i < count; i++) {
      out[i] = values[rows[i]];
    }
    return out;
  }

  /** Picks the bits of rows from a mask. */
  public static long[] gatherBits(long[] mask, int[] rows, int count, Workspace workspace) {
    long[] out = workspace.mask(count);
    for (int start = 0; start < count; start += 64) {
      long word = 0;
      for (int i = start, end = Math.min(count, start + 64); i < end; i++) {
        word |= ((mask[rows[i] >>> 6] >>> rows[i]) & 1) << i;
      }
      out[start >>> 6] = word;
    }
    return out;
  }

  /** Like {@link #gather(Vector, int[], int, Workspace)}, with NULL for each negative row. */
  public static Vector gatherOrNull(Vector vector, int[] rows, int count, Workspace workspace) {
    if (vector.size() == 0) {
      return nulls(vector.type(), count, workspace);
    }
    int[] safeRows = workspace.ints(count);
    long[] found = workspace.mask(count, false);
    for (int i = 0; i < count; i++) {
      safeRows[i] = Math.max(rows[i], 0);
      found[i >>> 6] |= (long) (~rows[i] >>> 31) << i;
    }
    Vector gathered = gather(vector, safeRows, count, workspace);
    return gathered.withPresence(present(gathered, found, workspace));
  }

  /** Returns {@code count} consecutive rows. */
  public static Vector slice(Vector vector, int from, int count, Workspace workspace) {
    if (from == 0 && count == vector.size()) {
      return vector;
    }
    if (vector instanceof FixedWidthVector(DataType type, int _, long[] presence, long[] values)) {
      long[] out = workspace.longs(count);
      System.arraycopy(values, from, out, 0, count);
      return new FixedWidthVector(
          type,
          count,
          presence == null ? null : Masks.slice(presence, from, count, workspace.mask(count)),
          out);
    }
    int[] rows = workspace.ints(count);
    for (int i = 0; i < count; i++) {
      rows[i] = from + i;
    }
    return gather(vector, rows, count, workspace);
  }

  /** Returns one row, {@code count} times over. */
  public static Vector repeat(Vector vector, int row, int count, Workspace workspace) {
    if (vector instanceof FixedWidthVector values && !values.isNull(row)) {
      long[] longs = workspace.longs(count);
      Arrays.fill(longs, 0, count, values.longs()[row]);
      return new FixedWidthVector(values.type(), count, null, longs);
    }
    int[] rows = workspace.ints(count);
    Arrays.fill(rows, 0, count, row);
    Vector repeated = gather(vector.withPresence(null), rows, count, workspace);
    return vector.isNull(row) ? repeated.withPresence(workspace.mask(count, false)) : repeated;
  }

  public static Vector nulls(DataType type, int count, Workspace workspace) {
    long[] presence = workspace.mask(count, false);
    long[] zeros = workspace.longs(count);
    Arrays.fill(zeros, 0, count, 0);
    return switch (type.layout()) {
      case FIXED_WIDTH -> new FixedWidthVector(type, count, presence, zeros);
      case WIDE -> new WideVector(type, count, presence, zeros, zeros);
      case BYTES -> new BytesVector(type, count, presence, zeros, NO_BYTES);
      case LIST ->
          new ListVector(type, count, presence, zeros, nulls(type.element(), 0, workspace));
      case STRUCT ->
          new StructVector(
              type,
              count,
              presence,
              type.fields().stream().map(field -> nulls(field.type(), count, workspace)).toList());
    };
  }

  /** Returns the rows of {@code rows} that are not NULL; that may be the same array. */
  public static long[] present(Vector vector, long[] rows, Workspace workspace) {
    long[] presence = vector.presence();
    return presence == null
        ? rows
        : Masks.and(rows, presence, vector.size(), workspace.mask(vector.size()));
  }

  /**
   * Returns a row up to which all rows from {@code from} on are identical, which is at least the
   * next one. It is quick, and may stop short: it sees no run in nested values, or in equal strings
   * that lie apart.
   */
  public static int runEnd(Vector vector, int from) {
    int size = vector.size();
    if (vector.presence() != null) {
      return runEnd(vector.presence(), from, size, () -> runEnd(vector.withPresence(null), from));
    }
    return switch (vector) {
      case FixedWidthVector values -> runEnd(values.longs(), from, size);
      case WideVector wide -> runEnd(wide.low(), from, runEnd(wide.high(), from, size));
      case BytesVector bytes ->
          bytes.dictionary() != null
              ? bytes.dictionary().runEnd(from)
              : runEnd(bytes.spans(), from, size);
      case ListVector list -> runEnd(list.spans(), from, size);
      case StructVector _ -> from + 1;
    };
  }

  /** Ends a run where NULLs start or stop, or else where the run of the values does. */
  static int runEnd(long[] presence, int from, int size, IntSupplier ofValues) {
    boolean present = Masks.get(presence, from);
    int end = present ? ofValues.getAsInt() : size;
    for (int row = from; row < end; row = (row | 63) + 1) {
      long others = (present ? ~presence[row >>> 6] : presence[row >>> 6]) >>> row;
      if (others != 0) {
        return Math.min(end, row + Long.numberOfTrailingZeros(others));
      }
    }
    return end;
  }

  private static int runEnd(long[] words, int from, int to) {
    int same = Arrays.mismatch(words, from, to - 1, words, from + 1, to);
    return same < 0 ? to : from + same + 1;
  }

  /** Returns a BOOLEAN vector with the bits of a mask. */
  public static FixedWidthVector booleans(
      long[] mask, int size, long @Nullable [] presence, Workspace workspace) {
    long[] values = workspace.longs(size);
    for (int start = 0; start < size; start += 64) {
      spread(mask[start >>> 6], values, start, Math.min(size, start + 64));
    }
    return new FixedWidthVector(DataType.BOOLEAN, size, presence, values);
  }

  private static void spread(long word, long[] out, int from, int to) {
    long bits = word;
    for (int row = from; row < to; row++, bits >>>= 1) {
      out[row] = bits & 1;
    }
  }

  /**
   * Overwrites each float of a vector that the caller made with the one that stands for its equals.
   */
  public static Vector canonicalize(Vector vector) {
    overwriteFloats(vector, true);
    return vector;
  }

  /** Like {@link #canonicalize}, but zeros keep their signs. */
  public static Vector canonicalizeNans(Vector vector) {
    overwriteFloats(vector, false);
    return vector;
  }

  private static void overwriteFloats(Vector vector, boolean zerosToo) {
    switch (vector) {
      case FixedWidthVector(DataType type, int size, long[] _, long[] values) -> {
        if (type.isFloat()) {
          for (int row = 0; row < size; row++) {
            long lane = values[row];
            values[row] =
                zerosToo || LaneOrder.isNaN(lane) ? LaneOrder.FLOAT.canonical(lane) : lane;
          }
        }
      }
      case ListVector list -> overwriteFloats(list.elements(), zerosToo);
      case StructVector struct ->
          struct.members().forEach(member -> overwriteFloats(member, zerosToo));
      case WideVector _, BytesVector _ -> {}
    }
  }

  /** Returns a copy that borrows nothing. */
  public static Vector copy(Vector vector) {
    return new VectorBuilder(vector.type(), vector.size())
        .appendRange(vector, 0, vector.size())
        .build();
  }

  /** Returns the bytes in the arrays that a vector holds on to. */
  public static long retainedBytes(Vector vector) {
    return sumOfArrays(vector, bytes -> bytes);
  }

  /** Like {@link #retainedBytes}, with what the heap wastes on large arrays. */
  public static long footprint(List<Vector> vectors) {
    long bytes = 0;
    for (Vector vector : vectors) {
      bytes += sumOfArrays(vector, Footprint::of);
    }
    return bytes;
  }

  private static long sumOfArrays(Vector vector, LongUnaryOperator size) {
    long presence = vector.presence() == null ? 0 : 8L * vector.presence().length;
    return presence
        + switch (vector) {
          case FixedWidthVector values -> size.applyAsLong(8L * values.longs().length);
          case WideVector wide -> 2 * size.applyAsLong(8L * wide.low().length);
          case BytesVector bytes ->
              size.applyAsLong(8L * bytes.spans().length) + size.applyAsLong(bytes.heap().length);
          case ListVector list ->
              size.applyAsLong(8L * list.spans().length) + sumOfArrays(list.elements(), size);
          case StructVector struct ->
              struct.members().stream().mapToLong(member -> sumOfArrays(member, size)).sum();
        };
  }
}
