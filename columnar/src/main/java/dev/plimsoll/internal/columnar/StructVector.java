package dev.plimsoll.internal.columnar;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Structs, as one vector for each member. A member's row means nothing where the struct is NULL.
 */
public record StructVector(
    DataType type, int size, long @Nullable [] presence, List<Vector> members) implements Vector {
  @Override
  public StructVector withPresence(long @Nullable [] presence) {
    return new StructVector(type, size, presence, members);
  }
}
