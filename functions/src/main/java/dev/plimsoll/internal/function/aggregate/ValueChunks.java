package dev.plimsoll.internal.function.aggregate;

import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.kernels.LaneOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The fixed-width values of each group, in no order. A group appends to one array, which becomes an
 * immutable chunk when full, and merged groups share their chunks.
 */
final class ValueChunks {
  private static final long[] EMPTY = {};

  private static final int ARRAY_HEADER_BYTES = 16;
  private static final int MIN_CHUNK = 1 << 11;

  /**
   * With its header such an array fills 1 MB, one G1 region of a small heap, so the collector never
   * copies it.
   */
  private static final int MAX_CHUNK = (1 << 17) - 8;

  private static final int VALUES_PER_SAMPLE = 256;

  /** Fewer raw values are quicker to copy than to share. */
  private static final int MIN_SHARED = 32;

  private static final int CACHED_GROUPS = 32;
  private static final int WAITING_ROWS_PER_GROUP = 256;
  private static final int MAX_WAITING_ROWS = 1 << 21;

  /** Values that may be spilled, and a random sample of them that stays in memory. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Chunk(Supplier<long[]> longs, int size, long[] sample) {}

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Waiting(int[] groups, long[] longs) {}

  /** A list of chunks, with the number of their raw values. */
  private record Link(Chunk chunk, int size, @Nullable Link next) {}

  private long[][] open = {};
  private int[] filled = {};
  private @Nullable Link[] sealed = new Link[0];
  private @Nullable SpillContext spillContext;
  private long arrayBytes;

  /**
   * With many groups, each append would miss the cache. So rows wait here until each group has
   * several, and are then sorted by group.
   */
  private final List<Waiting> waiting = new ArrayList<>();

  private volatile int waitingRows;

  void grow(int from, int to) {
    open = Arrays.copyOf(open, to);
    Arrays.fill(open, from, to, EMPTY);
    filled = Arrays.copyOf(filled, to);
    sealed = Arrays.copyOf(sealed, to);
  }

  /** Puts later chunks on a spill context, which accounts for them. */
  void use(SpillContext context) {
    spillContext = context;
  }

  Workers workers() {
    return spillContext == null ? Workers.serial() : spillContext.workers();
  }

  int size(int group) {
    return ArrayAccumulator.groupSize((long) sealedSize(group) + filled[group]);
  }

  private int sealedSize(int group) {
    Link link = sealed[group];
    return link == null ? 0 : link.size;
  }

  /** Returns all of a group's raw values; those that are not sealed come last, without a sample. */
  List<Chunk> chunks(int group) {
    List<Chunk> chunks = new ArrayList<>();
    for (Link link = sealed[group]; link != null; link = link.next) {
      chunks.add(link.chunk);
    }
    long[] rest = open[group];
    chunks.add(new Chunk(() -> rest, filled[group], EMPTY));
    return chunks;
  }

  /** Adds {@code longs[row]} to {@code groups[row]} for each of some rows. */
  void add(int[] groups, int groupCount, long[] longs, int[] rows, int count) {
    if (groupCount <= CACHED_GROUPS) {
      addEach(groups, longs, rows, count);
      return;
    }
    Waiting batch = new Waiting(new int[count], new long[count]);
    for (int i = 0; i < count; i++) {
      batch.groups[i] = groups[rows[i]];
      batch.longs[i] = longs[rows[i]];
    }
    waiting.add(batch);
    int total = waitingRows + count;
    waitingRows = total;
    if (total >= Math.min(MAX_WAITING_ROWS, (long) WAITING_ROWS_PER_GROUP * groupCount)) {
      flush();
    }
  }

  /** Gives the waiting rows to their groups, before those are read. Several threads may ask. */
  void flush() {
    if (waitingRows > 0) {
      distribute();
    }
  }

  private synchronized void distribute() {
    int[] next = new int[filled.length + 1];
    waiting.forEach(batch -> countGroups(batch.groups, next));
    for (int group = 0; group < filled.length; group++) {
      next[group + 1] += next[group];
    }
    long[] sorted = new long[waitingRows];
    waiting.forEach(batch -> scatter(batch, next, sorted));
    for (int group = 0, from = 0; group < filled.length; from = next[group++]) {
      addAll(group, sorted, from, next[group] - from);
    }
    waiting.clear();
    waitingRows = 0;
  }

  private static void countGroups(int[] groups, int[] counts) {
    for (int group : groups) {
      counts[group + 1]++;
    }
  }

  private static void scatter(Waiting batch, int[] next, long[] sorted) {
    for (int i = 0; i < batch.groups.length; i++) {
      sorted[next[batch.groups[i]]++] = batch.longs[i];
    }
  }

  private void addEach(int[] groups, long[] longs, int[] rows, int count) {
    long[][] arrays = open;
    int[] sizes = filled;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      int group = groups[row];
      if (sizes[group] == arrays[group].length) {
        makeRoom(group, 1);
      }
      arrays[group][sizes[group]++] = longs[row];
    }
  }

  void addAll(int group, long[] longs, int from, int count) {
    for (int done = 0; done < count; ) {
      if (filled[group] == open[group].length) {
        makeRoom(group, count - done);
      }
      int taken = Math.min(count - done, open[group].length - filled[group]);
      System.arraycopy(longs, from + done, open[group], filled[group], taken);
      filled[group] += taken;
      done += taken;
    }
  }

  void merge(int group, ValueChunks other, int otherGroup) {
    for (Link link = other.sealed[otherGroup]; link != null; link = link.next) {
      link(group, link.chunk);
      arrayBytes += other.spillContext == null ? 8L * link.chunk.size : 0;
    }
    long[] rest = other.open[otherGroup];
    int count = other.filled[otherGroup];
    if (count >= MIN_SHARED && (long) size(group) + count <= MIN_CHUNK && !other.equals(this)) {
      // Its owner only appends, so this much of the array never changes.
      link(group, new Chunk(() -> rest, count, EMPTY));
      arrayBytes += 8L * count;
    } else {
      addAll(group, rest, 0, count);
    }
  }

  long retainedBytes() {
    return 12L * filled.length + 20L * waitingRows + arrayBytes;
  }

  private void makeRoom(int group, int wanted) {
    long[] full = open[group];
    if (full.length < MIN_CHUNK) {
      open[group] =
          Arrays.copyOf(
              full, Math.min(MIN_CHUNK, full.length + Math.max(wanted, full.length / 2 + 2)));
      arrayBytes +=
          8L * (open[group].length - full.length) + (full.length == 0 ? ARRAY_HEADER_BYTES : 0);
      return;
    }
    long[] sample = new long[full.length / VALUES_PER_SAMPLE];
    long seed = (long) sealedSize(group) << 20;
    Arrays.setAll(
        sample,
        i ->
            full[
                i * VALUES_PER_SAMPLE + (int) (LaneOrder.mix(seed + i) & (VALUES_PER_SAMPLE - 1))]);
    link(
        group,
        new Chunk(
            spillContext == null ? () -> full : spillContext.keep(full), full.length, sample));
    open[group] = new long[Math.clamp(sealedSize(group) / 2, MIN_CHUNK, MAX_CHUNK)];
    filled[group] = 0;
    arrayBytes += 8L * (open[group].length - (spillContext == null ? 0 : full.length));
  }

  private void link(int group, Chunk chunk) {
    sealed[group] =
        new Link(
            chunk,
            ArrayAccumulator.groupSize((long) sealedSize(group) + chunk.size),
            sealed[group]);
  }
}
