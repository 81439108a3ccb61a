package dev.plimsoll.internal.api;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.function.ScalarFunction;
import dev.plimsoll.internal.function.Signature;
import dev.plimsoll.internal.function.cast.Casts;
import dev.plimsoll.internal.function.scalar.Call;
import dev.plimsoll.internal.function.scalar.ScalarDefinition;
import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.internal.text.Zone;
import dev.plimsoll.kernels.Masks;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A scalar function whose body is a user's code. That code sees only the rows that are wanted and
 * have no NULL.
 *
 * @param body gives a Java array with one result for each row
 */
public record JavaScalar(
    String name, List<DataType> parameters, DataType result, boolean isVolatile, Code body)
    implements ScalarDefinition {
  /** Computes a batch in which all rows count. */
  @FunctionalInterface
  public interface Code {
    @Nullable Object apply(List<Vector> arguments, int rows, Zone zone);
  }

  @Override
  public Signature signature() {
    return Signature.POSITIONAL;
  }

  @Override
  public ScalarFunction resolve(Call call) {
    Zone zone = Zone.current();
    return call.takes(parameters.toArray(DataType[]::new))
        .withBehavior(
            isVolatile ? ScalarFunction.Behavior.VOLATILE : ScalarFunction.Behavior.MAY_FAIL)
        .batch(
            result,
            (in, size, rows, workspace) -> {
              int[] wanted = workspace.ints(size);
              int count = Masks.toRows(rows, size, wanted);
              if (count == 0) {
                return Vectors.nulls(result, size, workspace);
              }
              Vector results =
                  run(
                      Arrays.stream(in)
                          .map(
                              argument ->
                                  count == size
                                      ? argument
                                      : Vectors.gather(argument, wanted, count, workspace))
                          .toList(),
                      count,
                      zone,
                      workspace);
              if (count == size) {
                return results;
              }
              int[] places = workspace.ints(size);
              Arrays.fill(places, 0, size, -1);
              for (int i = 0; i < count; i++) {
                places[wanted[i]] = i;
              }
              return Vectors.gatherOrNull(results, places, size, workspace);
            });
  }

  private Vector run(List<Vector> arguments, int count, Zone zone, Workspace workspace) {
    try {
      Object array = body.apply(arguments, count, zone);
      if (array == null || !array.getClass().isArray() || Array.getLength(array) != count) {
        throw new IllegalArgumentException("it must return an array of " + count + " values");
      }
      DataType given =
          array instanceof Object[] ? result : requireNonNull(JavaArrays.plainType(array));
      Vector[] values = {JavaArrays.slice(array, new Field("", given), 0, count, zone, workspace)};
      // Processors differ in the NaN that arithmetic gives.
      return Vectors.canonicalizeNans(
          Casts.resolve(given, result, false, zone)
              .bodies()
              .get()
              .apply(values, count, workspace.mask(count, true), workspace));
    } catch (Exception failure) {
      // Other languages throw checked exceptions undeclared. A cancelled query is no fault of the
      // function's.
      Workers.checkCurrentQuery();
      throw new PlimsollException(
          ErrorCode.INVALID_ARGUMENT,
          "The function "
              + name
              + " failed: "
              + Objects.requireNonNullElse(failure.getMessage(), failure),
          failure);
    }
  }
}
