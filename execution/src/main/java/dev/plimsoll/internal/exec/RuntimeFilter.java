package dev.plimsoll.internal.exec;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Workspace;

/**
 * A filter that is built while the query runs, such as the keys of a join's build side (sideways
 * information passing).
 */
public interface RuntimeFilter {
  /** Returns a test for one thread. */
  Test newTest();

  /** One thread's use of a runtime filter. */
  @FunctionalInterface
  interface Test {
    /** Returns the mask of the selected rows whose values in a column pass. */
    long[] select(Batch batch, int column, Workspace workspace);
  }
}
