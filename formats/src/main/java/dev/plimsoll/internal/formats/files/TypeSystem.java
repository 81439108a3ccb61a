package dev.plimsoll.internal.formats.files;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import org.jspecify.annotations.Nullable;

/** What reading files needs from the SQL dialect. */
public interface TypeSystem {
  /** Returns the type with a name such as {@code DECIMAL(9,2)}. */
  DataType named(String name);

  /** Returns a type to which both convert, if there is one. */
  @Nullable DataType common(DataType first, DataType second);

  /** Casts the rows of a mask, and fails if one does not fit. */
  Vector cast(Vector vector, DataType type, long[] rows, Workspace workspace);
}
