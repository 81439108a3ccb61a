package dev.plimsoll.internal.formats.arrow;

import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.DictionaryColumn;
import dev.plimsoll.internal.columnar.EntryCache;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.ValueOrder;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.formats.GrowableBytes;
import dev.plimsoll.kernels.internal.Prefetch;
import java.util.Arrays;
import java.util.List;

/** Gives each distinct string or blob a code, in the order of first occurrence. */
public final class StringTable {
  /** About what an entry takes besides its bytes. */
  public static final int BYTES_PER_ENTRY = 32;

  private final DataType type;
  private final GrowableBytes heap = new GrowableBytes();
  private long[] spans = new long[8];

  /** The high half of a hash, and a code plus one. */
  private long[] slots = new long[16];

  private int size;
  private final EntryCache knownCodes = new EntryCache();

  public StringTable(DataType type) {
    this.type = type;
  }

  public int size() {
    return size;
  }

  public int bytes() {
    return heap.size();
  }

  public long retainedBytes() {
    return heap.size() + (long) BYTES_PER_ENTRY * size;
  }

  /** Returns the strings so far, by code. */
  public BytesVector entries() {
    return new BytesVector(type, size, null, spans, heap.array());
  }

  /** Writes the codes of some rows to the start of {@code codes}. A NULL gets 0. */
  public void encode(BytesVector strings, int from, int count, long[] codes, Workspace workspace) {
    DictionaryColumn coded =
        strings.dictionary() == null
            ? null
            : DictionaryColumn.of(Vectors.slice(strings, from, count, workspace));
    if (coded == null || !knownCodes.pays(List.of(coded))) {
      encodeEach(strings, from, count, codes, workspace.ints(count));
      return;
    }
    BytesVector entries = (BytesVector) coded.entries();
    int[] known =
        knownCodes.lookUp(
            coded,
            workspace.mask(count, true),
            (rows, fresh) -> {
              int[] added = workspace.ints(fresh);
              for (int i = 0; i < fresh; i++) {
                added[i] =
                    strings.isNull(from + rows[i])
                        ? 0
                        : code(entries.heap(), entries.spans()[coded.codes()[rows[i]]]);
              }
              return added;
            },
            workspace);
    for (int i = 0; i < count; i++) {
      codes[i] = known[i];
    }
  }

  /** Finds slots, spans and bytes in a short loop each, so that their cache misses overlap. */
  private void encodeEach(BytesVector strings, int from, int count, long[] codes, int[] hashes) {
    long[] sought = strings.spans();
    hashAll(strings.heap(), sought, from, count, hashes);
    findCandidates(hashes, count, codes);
    prefetch(codes, count);
    for (int i = 0; i < count; i++) {
      if (strings.isNull(from + i)) {
        codes[i] = 0;
      } else if (codes[i] < 0
          || !ValueOrder.equalBytes(
              heap.array(), spans[(int) codes[i]], strings.heap(), sought[from + i])) {
        codes[i] = code(strings.heap(), sought[from + i], hashes[i]);
      }
    }
  }

  private static void hashAll(byte[] source, long[] sought, int from, int count, int[] hashes) {
    for (int i = 0; i < count; i++) {
      hashes[i] = hash(source, sought[from + i]);
    }
  }

  /** Writes the code in a hash's first slot if that has the hash, else the next slot's, or -1. */
  private void findCandidates(int[] hashes, int count, long[] codes) {
    long[] table = slots;
    for (int i = 0; i < count; i++) {
      long first = table[hashes[i] & (table.length - 1)];
      long second = table[(hashes[i] + 1) & (table.length - 1)];
      long differs = -(first >>> 32 ^ Integer.toUnsignedLong(hashes[i])) >> 63;
      codes[i] = (int) (first ^ ((first ^ second) & differs)) - 1L;
    }
  }

  private void prefetch(long[] codes, int count) {
    byte[] bytes = heap.array();
    long loaded = 0;
    for (int i = 0; bytes.length > 0 && i < count; i++) {
      loaded +=
          bytes[
              Math.min(Span.offset(spans[(int) codes[i] & (spans.length - 1)]), bytes.length - 1)];
    }
    Prefetch.keep(loaded);
  }

  private static int hash(byte[] source, long span) {
    return (int) (ValueOrder.hashBytes(source, span) >>> 32);
  }

  private int code(byte[] source, long span) {
    return code(source, span, hash(source, span));
  }

  private int code(byte[] source, long span, int hash) {
    int mask = slots.length - 1;
    int slot = hash & mask;
    for (; slots[slot] != 0; slot = (slot + 1) & mask) {
      int code = (int) slots[slot] - 1;
      if ((int) (slots[slot] >>> 32) == hash
          && ValueOrder.equalBytes(heap.array(), spans[code], source, span)) {
        return code;
      }
    }
    spans[size++] = Span.of(heap.size(), Span.length(span));
    heap.put(source, Span.offset(span), Span.length(span));
    slots[slot] = (long) hash << 32 | size;
    if (size == spans.length) {
      grow();
    }
    return size - 1;
  }

  private void grow() {
    spans = Arrays.copyOf(spans, 2 * size);
    long[] old = slots;
    slots = new long[4 * size];
    for (long entry : old) {
      if (entry != 0) {
        int slot = (int) (entry >>> 32) & (slots.length - 1);
        while (slots[slot] != 0) {
          slot = (slot + 1) & (slots.length - 1);
        }
        slots[slot] = entry;
      }
    }
  }
}
