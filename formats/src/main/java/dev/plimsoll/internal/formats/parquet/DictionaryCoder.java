package dev.plimsoll.internal.formats.parquet;

import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.LaneVector;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.ValueOrder;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.WideVector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.LaneOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds the distinct values of a column chunk by their bits, so that each zero and each NaN is
 * kept.
 */
final class DictionaryCoder {
  private static final int MAX_ENTRIES = 1 << 15;
  private static final int MAX_BYTES = 1 << 20;
  private static final int SAMPLE = 4096;

  /** Value {@code i} is {@code entries[codes[i]]}. */
  record Coded(Vector entries, long[] codes) {}

  /** Open addressing: a code plus one, or zero for a free slot. */
  private final int[] slots = new int[2 * MAX_ENTRIES];

  /** The lane or the span of each entry. */
  private final long[] entries = new long[MAX_ENTRIES + 2];

  private int size;

  /** Returns null if a dictionary does not pay. The result is valid until the next call. */
  @Nullable Coded code(Vector values, Workspace workspace) {
    int count = values.size();
    int limit = Math.min(count / 4, MAX_ENTRIES);
    if (limit == 0 || values instanceof WideVector || values.type().id() == TypeId.BOOLEAN) {
      return null;
    }
    int mask = Math.min(4 * Integer.highestOneBit(limit), slots.length) - 1;
    Arrays.fill(slots, 0, mask + 1, 0);
    size = 0;
    long[] codes = workspace.longs(count);
    for (int from = 0; from < count; from += SAMPLE) {
      int to = Math.min(count, from + SAMPLE);
      boolean fits =
          values instanceof LaneVector lanes
              ? codeLanes(lanes.lanes(), from, to, codes, mask, limit)
              : codeBytes((BytesVector) values, from, to, codes, mask, limit);
      // With so few repeats at the start, the limit would be reached later on.
      if (!fits || size > to - to / 20) {
        return null;
      }
    }
    if (values instanceof BytesVector bytes) {
      return Arrays.stream(entries, 0, size).map(Span::length).sum() > MAX_BYTES
          ? null
          : new Coded(new BytesVector(bytes.type(), size, null, entries, bytes.heap()), codes);
    }
    if (values.type().isFloat()) {
      pairZeros();
    }
    return new Coded(new LaneVector(values.type(), size, null, entries), codes);
  }

  private boolean codeLanes(long[] lanes, int from, int to, long[] codes, int mask, int limit) {
    for (int row = from; row < to; row++) {
      long lane = lanes[row];
      int slot = (int) LaneOrder.mix(lane) & mask;
      while (slots[slot] != 0 && entries[slots[slot] - 1] != lane) {
        slot = (slot + 1) & mask;
      }
      if (slots[slot] == 0 && !add(slot, lane, limit)) {
        return false;
      }
      codes[row] = slots[slot] - 1L;
    }
    return true;
  }

  private boolean codeBytes(
      BytesVector values, int from, int to, long[] codes, int mask, int limit) {
    byte[] heap = values.heap();
    for (int row = from; row < to; row++) {
      long span = values.spans()[row];
      int slot = (int) ValueOrder.hashBytes(heap, span) & mask;
      while (slots[slot] != 0
          && ValueOrder.compareBytes(heap, entries[slots[slot] - 1], heap, span) != 0) {
        slot = (slot + 1) & mask;
      }
      if (slots[slot] == 0 && !add(slot, span, limit)) {
        return false;
      }
      codes[row] = slots[slot] - 1L;
    }
    return true;
  }

  private boolean add(int slot, long entry, int limit) {
    entries[size++] = entry;
    slots[slot] = size;
    return size <= limit;
  }

  /**
   * Spark looks for a zero in a dictionary by its bits. With both there, it skips no chunk that has
   * one.
   */
  private void pairZeros() {
    long[] zeros =
        Arrays.stream(entries, 0, size).filter(lane -> LaneOrder.FLOAT.key(lane) == 0).toArray();
    if (zeros.length == 1) {
      entries[size++] = zeros[0] ^ LaneOrder.NEGATIVE_ZERO;
    }
  }
}
