package dev.plimsoll.internal.exec.rows;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.parallel.Stages;
import dev.plimsoll.internal.exec.spill.SpillFile;
import dev.plimsoll.internal.memory.MemoryBudget;
import dev.plimsoll.internal.scan.Cursor;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.Workers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * All rows of an input, in order, kept for reading many times: in memory up to the limit, then on
 * disk.
 */
public final class MaterializedRows {
  private final List<List<Supplier<Batch>>> morsels;

  private final Execution resources;

  private MaterializedRows(List<List<Supplier<Batch>>> morsels, Execution resources) {
    this.morsels = morsels;
    this.resources = resources;
  }

  public static MaterializedRows of(Morsels input, Execution outer) {
    Execution execution = outer.nested();
    outer.own(execution::close);
    SpillFile spill = SpillFile.create(execution);
    Map<Integer, List<Supplier<Batch>>> morsels = Collections.synchronizedMap(new TreeMap<>());
    execution
        .workers()
        .drain(
            input,
            () ->
                new Workers.Sink() {
                  private final MemoryBudget.Reservation memory = execution.reserve();
                  private List<Supplier<Batch>> batches = new ArrayList<>();
                  private long bytes;

                  @Override
                  public void startMorsel(int morsel) {
                    batches = new ArrayList<>();
                    morsels.put(morsel, batches);
                  }

                  @Override
                  public void accept(Batch batch) {
                    if (batch.selectedCount() == 0) {
                      return;
                    }
                    int rows = batch.selectedCount();
                    List<Vector> columns = batch.copy().columns();
                    long more = columns.stream().mapToLong(Vectors::retainedBytes).sum();
                    if (memory.tryResize(bytes + more)) {
                      bytes += more;
                      batches.add(() -> new Batch(rows, columns));
                    } else {
                      SpillFile.Block block = spill.write(batch);
                      batches.add(() -> spill.read(block));
                    }
                  }
                });
    return new MaterializedRows(List.copyOf(morsels.values()), execution);
  }

  /** Frees the rows before the run ends. */
  public void close() {
    morsels.forEach(List::clear);
    resources.close();
  }

  public Morsels morsels() {
    return Stages.of(
        morsels.size(),
        () ->
            new Cursor() {
              private Iterator<Supplier<Batch>> batches = Collections.emptyIterator();

              @Override
              public void start(int morsel) {
                batches = morsels.get(morsel).iterator();
              }

              @Override
              public @Nullable Batch next() {
                return batches.hasNext() ? batches.next().get() : null;
              }
            });
  }
}
