package dev.plimsoll;

import dev.plimsoll.internal.session.Run;

/** One run of a statement, which other threads can watch and cancel. */
public final class Task {
  private final Run run;

  Task(Run run) {
    this.run = run;
  }

  /** Runs the statement on this thread, once. A query goes on running as its result is read. */
  public Result run() {
    return new Result(run.start());
  }

  /** Returns about how much of the input has been read, from 0 to 1. */
  public double progress() {
    return run.progress();
  }

  /** Makes the run, or the reading of its result, fail soon with {@link ErrorCode#CANCELLED}. */
  public void cancel() {
    run.cancel();
  }
}
