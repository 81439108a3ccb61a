package dev.plimsoll;

import dev.plimsoll.internal.api.JavaInput;
import dev.plimsoll.internal.session.Prepared;
import org.jspecify.annotations.Nullable;

/**
 * A parsed statement. One on tables keeps its plan between runs. Threads may run one statement at
 * once.
 */
public final class Statement {
  private final Prepared prepared;

  Statement(Prepared prepared) {
    this.prepared = prepared;
  }

  /** Returns how many values a run needs. */
  public int parameterCount() {
    return prepared.parameterCount();
  }

  /**
   * Runs the statement and returns its result, which the caller closes.
   *
   * @param parameters each null, a boxed primitive, {@code String}, {@code byte[]}, {@code
   *     BigDecimal}, {@code BigInteger}, a {@code java.time} value, an array or {@code List} for a
   *     list, or a {@code Map}: a struct if its keys are strings, or else a MAP. Each keeps its
   *     type and its bits, and none is ever read as SQL.
   */
  public Result run(@Nullable Object... parameters) {
    return newTask(parameters).run();
  }

  /** Returns a run that has not started, so that another thread can watch or cancel it. */
  public Task newTask(@Nullable Object... parameters) {
    return new Task(prepared.newRun(JavaInput.values(parameters)));
  }

  Prepared internal() {
    return prepared;
  }
}
