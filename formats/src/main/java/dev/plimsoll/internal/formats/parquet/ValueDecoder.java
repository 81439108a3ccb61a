package dev.plimsoll.internal.formats.parquet;

import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;

/** Reads the values of one page, which has no entry for a NULL. */
@FunctionalInterface
interface ValueDecoder {
  int SKIP_STEP = 2048;

  /** Returns the next values, borrowing from the workspace and the page. */
  Vector read(int count, Workspace workspace);

  /** Passes over values. It may reset the scratch workspace. */
  default void skip(int count, Workspace scratch) {
    for (int rest = count; rest > 0; rest -= SKIP_STEP) {
      scratch.reset();
      read(Math.min(rest, SKIP_STEP), scratch);
    }
  }
}
