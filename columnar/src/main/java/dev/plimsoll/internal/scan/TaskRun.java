package dev.plimsoll.internal.scan;

import org.jspecify.annotations.Nullable;

/** One call of {@link Workers#forEach}: hands out task numbers and keeps the earliest failure. */
final class TaskRun {
  private final Workers.Task task;
  private int end;
  private int next;
  private int running;
  private @Nullable Throwable failure;

  TaskRun(int count, Workers.Task task) {
    this.end = count;
    this.task = task;
  }

  void work(int worker) {
    for (int index = take(); index >= 0; index = take()) {
      try {
        task.run(worker, index);
        finish(index, null);
      } catch (RuntimeException | Error thrown) {
        finish(index, thrown);
      }
    }
  }

  private synchronized int take() {
    if (next >= end) {
      return -1;
    }
    running++;
    return next++;
  }

  private synchronized void finish(int index, @Nullable Throwable thrown) {
    if (thrown != null && index < end) {
      end = index;
      failure = thrown;
    }
    if (--running == 0) {
      notifyAll();
    }
  }

  synchronized void await() throws InterruptedException {
    while (running > 0) {
      wait();
    }
  }

  synchronized void rethrow() {
    if (failure instanceof Error error) {
      throw error;
    }
    if (failure instanceof RuntimeException exception) {
      throw exception;
    }
  }
}
