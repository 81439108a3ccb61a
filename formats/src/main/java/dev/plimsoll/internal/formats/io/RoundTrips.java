package dev.plimsoll.internal.formats.io;

import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Overlaps steps that mostly wait for a server, on more threads than there are cores. */
public final class RoundTrips {
  private static final int AT_ONCE = 64;

  private RoundTrips() {}

  /** Runs an action for each number below a count. The first failure stops it, and is thrown. */
  public static void overlap(int count, IntConsumer action) {
    AtomicInteger next = new AtomicInteger();
    AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    Runnable worker =
        () -> {
          try {
            for (int i; failure.get() == null && (i = next.getAndIncrement()) < count; ) {
              action.accept(i);
            }
          } catch (RuntimeException | Error e) {
            failure.compareAndSet(null, e);
          }
        };
    List<CompletableFuture<?>> others = new ArrayList<>();
    for (int i = 1; i < Math.min(count, AT_ONCE); i++) {
      others.add(CompletableFuture.runAsync(worker, Thread::startVirtualThread));
    }
    worker.run();
    others.forEach(CompletableFuture::join);
    switch (failure.get()) {
      case RuntimeException e -> throw e;
      case Error e -> throw e;
      case null, default -> {}
    }
  }

  /** Waits for a step on another thread, and throws its error as it is. */
  @CanIgnoreReturnValue
  public static <T> T join(CompletableFuture<T> step) {
    try {
      return step.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof PlimsollException cause ? cause : e;
    }
  }

  /** Like {@link #overlap} if the steps are {@code remote}, and otherwise a plain loop. */
  public static void forEach(boolean remote, int count, IntConsumer action) {
    if (remote) {
      overlap(count, action);
      return;
    }
    for (int i = 0; i < count; i++) {
      action.accept(i);
    }
  }
}
