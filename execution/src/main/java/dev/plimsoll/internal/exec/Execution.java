package dev.plimsoll.internal.exec;

import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.memory.MemoryBudget;
import dev.plimsoll.internal.memory.MemoryPool;
import dev.plimsoll.internal.scan.Workers;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** One run of one statement. Closing it releases whatever its operators hold. */
public final class Execution implements AutoCloseable {
  /** Something to release, such as a spill file. */
  @FunctionalInterface
  public interface Resource {
    void release();
  }

  private final Settings settings;
  private final Workers workers;

  private final List<Value> parameters;
  private final Deque<Resource> resources = new ArrayDeque<>();

  public Execution(Settings settings, Executor executor, List<Value> parameters) {
    this(
        settings,
        new Workers(
            executor,
            Math.min(settings.threads(), MemoryPool.PROCESS.maxThreads()),
            MemoryPool.PROCESS,
            settings.memoryLimit()),
        parameters);
    own(memory()::close);
  }

  private Execution(Settings settings, Workers workers, List<Value> parameters) {
    this.settings = settings;
    this.workers = workers;

    this.parameters = parameters;
  }

  public Settings settings() {
    return settings;
  }

  public Workers workers() {
    return workers;
  }

  public MemoryBudget memory() {
    return workers.memory();
  }

  public List<Value> parameters() {
    return parameters;
  }

  public Workspace newWorkspace() {
    return new Workspace(settings.kernels());
  }

  /** Returns a run for a subquery: the same threads and budget, but closed on its own. */
  public Execution nested() {
    return new Execution(settings, workers, parameters);
  }

  /** Releases the resource when the run ends, however it ends; the latest goes first. */
  public void own(Resource resource) {
    synchronized (resources) {
      resources.push(resource);
    }
  }

  /** Returns a reservation that ends with the run at the latest. */
  public MemoryBudget.Reservation reserve() {
    return owned(memory().newReservation());
  }

  /** Like {@link #reserve}, for memory that cannot spill. */
  public MemoryBudget.Reservation reserveBuffers() {
    return owned(memory().newBufferReservation());
  }

  private MemoryBudget.Reservation owned(MemoryBudget.Reservation reservation) {
    own(reservation::close);
    return reservation;
  }

  @Override
  public void close() {
    RuntimeException failure = null;
    for (Resource resource = pop(); resource != null; resource = pop()) {
      try {
        resource.release();
      } catch (RuntimeException thrown) {
        failure = failure == null ? thrown : failure;
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  private @Nullable Resource pop() {
    synchronized (resources) {
      return resources.poll();
    }
  }
}
