package dev.plimsoll.internal.formats.io;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.scan.Workers;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets a query run on what a server said last, while the server is asked again. The query's outcome
 * counts only once every answer has come back the same. Otherwise it is stopped, and runs again on
 * the new answers.
 */
public final class Presumptions {
  private static final ScopedValue<Presumptions> CURRENT = ScopedValue.newInstance();
  private static final int CANCEL_CHECK_MILLIS = 20;

  private final Workers workers;

  /** Only the statement's own thread uses this. */
  private final Map<Object, CompletableFuture<?>> answers = new HashMap<>(0);

  private boolean allowed;
  private int unanswered;
  private @Nullable PlimsollException refutation;

  /** Nothing is presumed unless the work is {@code repeatable}. */
  public Presumptions(Workers workers, boolean repeatable) {
    this.workers = workers;
    this.allowed = repeatable;
  }

  /**
   * Returns the last answer to a question if that may be presumed, and otherwise the server's.
   *
   * @param last null if there is none
   */
  public static <T> T ask(Object question, @Nullable T last, Supplier<T> server) {
    return CURRENT.isBound() ? CURRENT.get().answer(question, last, server) : server.get();
  }

  /** Comes before a step that must not run twice. It throws if a presumption was wrong. */
  public static void settle() {
    PlimsollException wrong = CURRENT.isBound() ? CURRENT.get().await() : null;
    if (wrong != null) {
      throw wrong;
    }
  }

  /** Runs work, and after a wrong presumption abandons it and runs it once more. */
  public <T> T run(Supplier<T> work, Runnable abandon) {
    ScopedValue.Carrier scope = ScopedValue.where(CURRENT, this);
    try {
      T outcome = scope.call(work::get);
      if (await() == null) {
        return outcome;
      }
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError failure) {
      if (await() == null) {
        throw failure;
      }
    }
    abandon.run();
    resume();
    return scope.call(work::get);
  }

  /** Returns whether the outcome will have to wait for a server. */
  public synchronized boolean arePending() {
    return unanswered > 0;
  }

  @SuppressWarnings("unchecked") // A question has one type of answer.
  private <T> T answer(Object question, @Nullable T last, Supplier<T> server) {
    if (!allowed) {
      return answers.containsKey(question)
          ? (T) RoundTrips.join(answers.remove(question))
          : server.get();
    }
    if (last == null || answers.containsKey(question)) {
      return server.get();
    }
    CompletableFuture<T> answer = CompletableFuture.supplyAsync(server, Thread::startVirtualThread);
    answers.put(question, answer);
    synchronized (this) {
      unanswered++;
    }
    var _ = answer.whenComplete((found, _) -> answered(last.equals(found)));
    return last;
  }

  private synchronized void answered(boolean asPresumed) {
    unanswered--;
    if (!asPresumed && allowed && refutation == null) {
      refutation = new PlimsollException(ErrorCode.CANCELLED, "What the query reads has changed");
      workers.suspend(refutation);
    }
    notifyAll();
  }

  /** Ends the presuming, and returns null if it was right. */
  private synchronized @Nullable PlimsollException await() {
    if (allowed) {
      while (unanswered > 0 && refutation == null) {
        workers.checkCancelled();
        try {
          wait(CANCEL_CHECK_MILLIS);
        } catch (InterruptedException _) {
          Thread.currentThread().interrupt();
          throw new PlimsollException(ErrorCode.CANCELLED, "The thread was interrupted");
        }
      }
      allowed = false;
      if (refutation == null) {
        answers.clear();
      }
    }
    return refutation;
  }

  private synchronized void resume() {
    workers.resume(refutation);
    refutation = null;
  }
}
