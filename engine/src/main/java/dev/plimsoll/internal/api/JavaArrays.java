package dev.plimsoll.internal.api;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.formats.arrow.ArrowType;
import dev.plimsoll.internal.function.Coercions;
import dev.plimsoll.internal.text.Zone;
import dev.plimsoll.kernels.LaneFormat;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Java arrays as vectors. */
final class JavaArrays {
  private JavaArrays() {}

  /** Returns the type of the elements of an array of primitives or strings, or else null. */
  static @Nullable DataType plainType(Object array) {
    return switch (array) {
      case double[] _ -> DataType.DOUBLE;
      case float[] _ -> DataType.FLOAT;
      case long[] _ -> DataType.BIGINT;
      case int[] _ -> DataType.INTEGER;
      case short[] _ -> DataType.SMALLINT;
      case byte[] _ -> DataType.TINYINT;
      case boolean[] _ -> DataType.BOOLEAN;
      case String[] _, char[] _ -> DataType.VARCHAR;
      default -> null;
    };
  }

  /** Returns a run of an array. The field has the {@link #plainType}, if there is one. */
  static Vector slice(
      Object array, Field field, int from, int count, Zone zone, Workspace workspace) {
    DataType type = field.type();
    if (array instanceof char[] letters) {
      return objects(
          IntStream.range(from, from + count).mapToObj(i -> letters[i]).toArray(),
          field,
          0,
          count,
          zone);
    }
    if (array instanceof Object[] objects) {
      return objects(objects, field, from, count, zone);
    }
    long[] longs = workspace.longs(count);
    if (array instanceof boolean[] flags) {
      for (int i = 0; i < count; i++) {
        longs[i] = flags[from + i] ? 1 : 0;
      }
    } else {
      LaneFormat format = ArrowType.of("", type).format();
      format.widen(segment(array), (long) from * format.bytes(), longs, 0, count);
    }
    return new FixedWidthVector(type, count, null, longs);
  }

  /** Returns all of an array, in the one type that holds its elements. */
  static Vector vector(Object array) {
    DataType type = plainType(array);
    if (type != null) {
      return slice(
          array, new Field("", type), 0, Array.getLength(array), Zone.UTC, Workspace.unpooled());
    }
    Value[] values = Arrays.stream((Object[]) array).map(JavaInput::value).toArray(Value[]::new);
    type = DataType.NULL;
    for (Value value : values) {
      DataType common = Coercions.commonType(type, value.type());
      if (common == null) {
        throw new PlimsollException(
            ErrorCode.TYPE_MISMATCH,
            "One list holds both " + type + " and " + value.type() + " values");
      }
      type = common;
    }
    return objects(values, new Field("", type), 0, values.length, Zone.UTC);
  }

  private static Vector objects(
      @Nullable Object[] objects, Field field, int from, int count, Zone zone) {
    DataType type = field.type();
    VectorBuilder out = new VectorBuilder(type, count);
    try {
      for (int row = from; row < from + count; row++) {
        append(objects[row], type, zone, out);
      }
    } catch (PlimsollException failure) {
      throw field.name().isEmpty()
          ? failure
          : new PlimsollException(
              failure.code(),
              "Row "
                  + (from + out.size() + 1)
                  + " of "
                  + Names.quote(field.name())
                  + ": "
                  + failure.getMessage(),
              failure);
    }
    return out.build();
  }

  private static void append(@Nullable Object object, DataType type, Zone zone, VectorBuilder out) {
    switch (object) {
      case null -> out.appendNull();
      case String text when type.id() == TypeId.VARCHAR ->
          out.appendString(JavaInput.wellFormed(text));
      case Double number when type.id() == TypeId.DOUBLE -> out.appendDouble(number);
      case Long number when type.id() == TypeId.BIGINT -> out.appendRaw(number);
      case Integer number when type.id() == TypeId.INTEGER || type.id() == TypeId.BIGINT ->
          out.appendRaw(number);
      default -> out.append(JavaInput.value(object, type, zone).vector(), 0);
    }
  }

  private static MemorySegment segment(Object array) {
    return switch (array) {
      case double[] values -> MemorySegment.ofArray(values);
      case float[] values -> MemorySegment.ofArray(values);
      case long[] values -> MemorySegment.ofArray(values);
      case int[] values -> MemorySegment.ofArray(values);
      case short[] values -> MemorySegment.ofArray(values);
      default -> MemorySegment.ofArray((byte[]) array);
    };
  }
}
