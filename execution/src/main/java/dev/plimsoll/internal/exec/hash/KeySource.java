package dev.plimsoll.internal.exec.hash;

import dev.plimsoll.internal.columnar.EncodedColumn;
import dev.plimsoll.internal.columnar.Vector;
import org.jspecify.annotations.Nullable;

/** The key columns of some rows, which may be loaded only when they are asked for. */
@FunctionalInterface
interface KeySource {
  Vector column(int key);

  /** See {@link EncodedColumn#offsets}. */
  default int @Nullable [] offsets(int key, long first, int last) {
    return null;
  }
}
