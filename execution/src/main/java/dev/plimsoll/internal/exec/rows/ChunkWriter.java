package dev.plimsoll.internal.exec.rows;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.memory.MemoryBudget;
import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.kernels.Masks;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;

/** Copies one thread's batches into chunks, noting which morsel each row is from. */
public final class ChunkWriter implements Workers.Sink {
  /** Chunks start small, for small inputs, and each is this much larger than the one before. */
  private static final int GROWTH = 4;

  /** A chunk's first batch tells about how much room its strings need. */
  private static final double STRING_MARGIN = 1.05;

  private record Segment(int morsel, int from) {}

  private record Placed(int morsel, ChunkSlice slice) {}

  private final RowStore store;
  private final UnaryOperator<Batch> adapt;
  private final IntUnaryOperator numberInRowOrder;
  private final List<Placed> placed = new ArrayList<>();
  private final List<Segment> segments = new ArrayList<>();
  private final List<VectorBuilder> builders = new ArrayList<>();

  /** Counts the builders before they grow, so that a query that must wait holds little. */
  private final MemoryBudget.Reservation memory;

  private int[] selected = {};
  private int morsel;
  private int size;
  private int capacity;

  ChunkWriter(RowStore store, UnaryOperator<Batch> adapt, IntUnaryOperator numberInRowOrder) {
    this.numberInRowOrder = numberInRowOrder;
    this.store = store;
    this.adapt = adapt;
    this.memory = store.execution().reserveBuffers();
    store.types().forEach(type -> builders.add(new VectorBuilder(type)));
  }

  /** Returns the rows of all threads in the order of their morsels. */
  static RowSequence finish(List<ChunkWriter> collectors, Workers workers) {
    workers.forEach(collectors.size(), (_, index) -> collectors.get(index).close());
    List<Placed> all = new ArrayList<>();
    collectors.forEach(collector -> all.addAll(collector.placed));
    all.sort(Comparator.comparingInt(Placed::morsel));
    RowSequence rows = new RowSequence();
    all.forEach(piece -> rows.add(piece.slice()));
    return rows;
  }

  @Override
  public void startMorsel(int number) {
    morsel = numberInRowOrder.applyAsInt(number);
  }

  @Override
  public void accept(Batch input) {
    Batch batch = adapt.apply(input);
    int count = batch.selectedCount();
    if (count == 0) {
      return;
    }
    if (count > capacity - size) {
      seal();
    }
    if (size == 0) {
      startChunk(count);
    }
    if (segments.isEmpty() || segments.getLast().morsel() != morsel) {
      segments.add(new Segment(morsel, size));
    }
    selected = append(batch, builders, selected);
    size += count;
    long bytes = bytes(builders);
    if (bytes > store.threadBytes() / 2) {
      seal();
    } else if (size == count) {
      double batches = Math.min((double) capacity / count, store.threadBytes() / 2.0 / bytes);
      memory.resize((long) (bytes * batches));
      builders.forEach(builder -> builder.expectStrings(batches * STRING_MARGIN));
    }
  }

  /**
   * Appends a batch's selected rows, one column for each builder. Returns the scratch array, which
   * may have grown.
   */
  public static int[] append(Batch batch, List<VectorBuilder> builders, int[] scratch) {
    int count = batch.selectedCount();
    int[] rows = scratch;
    if (count < batch.size()) {
      rows = scratch.length < count ? new int[batch.size()] : scratch;
      Masks.toRows(batch.selection(), batch.size(), rows);
    }
    for (int column = 0; column < builders.size(); column++) {
      if (count < batch.size()) {
        builders.get(column).appendRows(batch.column(column), rows, 0, count);
      } else {
        builders.get(column).appendRange(batch.column(column), 0, count);
      }
    }
    return rows;
  }

  /** Returns the bytes of the rows in some builders. */
  public static long bytes(List<VectorBuilder> builders) {
    long bytes = 0;
    for (VectorBuilder builder : builders) {
      bytes += builder.usedBytes();
    }
    return bytes;
  }

  private void startChunk(int rows) {
    int wanted = Math.max(rows, Math.min(store.chunkRows(), GROWTH * capacity));
    boolean grows = wanted > capacity;
    capacity = Math.max(capacity, wanted);
    memory.resize((long) Long.BYTES * capacity * builders.size());
    builders.replaceAll(
        builder ->
            grows || builder.retainedBytes() == 0
                ? new VectorBuilder(builder.type(), capacity)
                : builder);
  }

  private void close() {
    seal();
    memory.close();
  }

  private void seal() {
    if (size == 0) {
      return;
    }
    List<Vector> vectors = new ArrayList<>(builders.size());
    builders.forEach(builder -> vectors.add(builder.build()));
    Chunk chunk = new Chunk(store, size, vectors);
    for (int i = 0; i < segments.size(); i++) {
      Segment segment = segments.get(i);
      int end = i + 1 < segments.size() ? segments.get(i + 1).from() : size;
      placed.add(
          new Placed(
              segment.morsel(),
              ChunkSlice.of(chunk, vectors, segment.from(), end - segment.from())));
    }
    segments.clear();
    size = 0;
    for (int column = 0; column < builders.size(); column++) {
      if (chunk.holdsOnTo(column)) {
        builders.set(column, new VectorBuilder(store.types().get(column)));
      } else {
        builders.get(column).clear();
      }
    }
  }
}
