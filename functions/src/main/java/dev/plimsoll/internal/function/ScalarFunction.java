package dev.plimsoll.internal.function;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.text.Zone;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A function or an operator, resolved for its argument types.
 *
 * @param name the SQL name, or an operator's symbol
 * @param parameters the types to which the binder casts the arguments
 * @param bodies makes a body for each thread, so that a body may keep caches
 * @param trueFor for a test of the first argument alone, the values that pass it
 * @param variation lets results be looked up, and statistics prune through the function
 */
public record ScalarFunction(
    String name,
    List<DataType> parameters,
    DataType result,
    Behavior behavior,
    Supplier<Body> bodies,
    @Nullable Domain trueFor,
    Variation.Rule variation) {
  public ScalarFunction(
      String name,
      List<DataType> parameters,
      DataType result,
      Behavior behavior,
      Supplier<Body> bodies) {
    this(name, parameters, result, behavior, bodies, null, (_, _) -> Variation.UNKNOWN);
  }

  /**
   * Declares the function a test of its first argument, so that statistics and indexes can answer
   * it.
   */
  public ScalarFunction trueFor(Domain values) {
    return new ScalarFunction(name, parameters, result, behavior, bodies, values, variation);
  }

  /** Names the zone that the function computes in, so that it differs from that of another. */
  public ScalarFunction in(Zone zone) {
    return zone.isUtc()
        ? this
        : new ScalarFunction(
            name + "@" + zone, parameters, result, behavior, bodies, trueFor, variation);
  }

  /** Applies a function of one argument, which cannot fail, to the result. */
  public ScalarFunction then(ScalarFunction after) {
    return new ScalarFunction(
        name,
        parameters,
        after.result,
        behavior,
        () -> {
          Body first = bodies.get();
          Body second = after.bodies.get();
          return (in, size, rows, workspace) ->
              second.apply(
                  new Vector[] {first.apply(in, size, rows, workspace)}, size, rows, workspace);
        });
  }

  /** Like {@link #then}, for a step that keeps the type. */
  public ScalarFunction finishedBy(UnaryOperator<Vector> step) {
    return then(
        new ScalarFunction(
            name,
            List.of(result),
            result,
            Behavior.TOTAL,
            () -> (in, _, _, _) -> step.apply(in[0])));
  }

  /** Returns the zone that {@link #in} named, or else UTC. */
  public Zone zone() {
    return name.indexOf('@') > 0 ? Zone.named(name.substring(name.indexOf('@') + 1)) : Zone.UTC;
  }

  public String nameWithoutZone() {
    return name.indexOf('@') > 0 ? name.substring(0, name.indexOf('@')) : name;
  }

  public ScalarFunction varying(Variation.Rule rule) {
    return new ScalarFunction(name, parameters, result, behavior, bodies, trueFor, rule);
  }

  public ScalarFunction varying(Variation fixed) {
    return varying((_, _) -> fixed);
  }

  /** What the optimizer may assume of a call. */
  public enum Behavior {
    /** The same arguments give the same result, and never an error. */
    TOTAL,
    /** The same arguments give the same result, or the same error. */
    MAY_FAIL,
    /** Each call may give another result. */
    VOLATILE
  }

  /** Computes a batch of results. */
  @FunctionalInterface
  public interface Body {
    /**
     * Returns a vector of {@code size} rows that is right in the rows of the mask {@code rows}. The
     * other rows hold anything, in the arguments and in the result, and never raise an error.
     */
    Vector apply(Vector[] arguments, int size, long[] rows, Workspace workspace);
  }

  /** Two resolutions of one overload are equal, so that equal expressions can be recognized. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ScalarFunction function
        && name.equals(function.name)
        && parameters.equals(function.parameters)
        && result.equals(function.result);
  }

  @Override
  public int hashCode() {
    return Objects.hash(name, parameters, result);
  }
}
