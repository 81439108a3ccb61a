package dev.plimsoll.internal.exec.hash;

import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.DictionaryColumn;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Int128;
import dev.plimsoll.internal.columnar.Interval;
import dev.plimsoll.internal.columnar.ListVector;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.StructVector;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.ValueOrder;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.WideVector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.domain.VectorComparison;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.kernels.Comparison;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import dev.plimsoll.kernels.internal.Prefetch;
import java.util.Arrays;

/** The hash and the equality of whole rows of keys, a column at a time. NULL equals NULL. */
public final class KeyHashing {
  private static final long NULL_HASH = 0x3c6e_f372_fe94_f82bL;

  private static final int CACHED_BYTES = 1 << 18;

  private KeyHashing() {}

  /** Returns a word for each row that is the same for equal rows. Its bits are not yet mixed. */
  static long[] hash(Vector[] keys, int count, Workspace workspace) {
    long[] hashes = hash(keys[0], count, workspace.longs(count), workspace);
    long[] next = keys.length > 1 ? workspace.longs(count) : hashes;
    for (int key = 1; key < keys.length; key++) {
      combine(hashes, hash(keys[key], count, next, workspace), count);
    }
    return hashes;
  }

  private static void combine(long[] hashes, long[] next, int count) {
    for (int i = 0; i < count; i++) {
      hashes[i] = combine(hashes[i], next[i]);
    }
  }

  /** One multiplication keeps rows apart. Whoever needs even bits mixes the result. */
  static long combine(long start, long next) {
    return (start ^ (start >>> 29)) * 0xbf58_476d_1ce4_e5b9L + next;
  }

  private static long[] hash(Vector key, int count, long[] out, Workspace workspace) {
    switch (key) {
      case FixedWidthVector values -> canonicalLongs(values, count, out);
      case BytesVector bytes -> hashBytes(bytes, count, out, workspace);
      case WideVector wide -> hashWide(wide, count, out);
      case ListVector lists -> ListKeys.hash(lists, count, out, workspace);
      case StructVector struct ->
          System.arraycopy(
              hash(struct.members().toArray(Vector[]::new), count, workspace), 0, out, 0, count);
    }
    fillNulls(key, count, out, NULL_HASH);
    return out;
  }

  private static void hashWide(WideVector key, int count, long[] out) {
    long[] high = key.high();
    long[] low = key.low();
    boolean intervals = key.type().id() == TypeId.INTERVAL;
    for (int i = 0; i < count; i++) {
      out[i] =
          intervals
              ? Interval.unpack(new Int128(high[i], low[i])).wrappedLength()
              : combine(high[i], low[i]);
    }
  }

  private static void hashBytes(BytesVector key, int count, long[] out, Workspace workspace) {
    DictionaryColumn dictionary = key.dictionary();
    if (dictionary != null && dictionary.entries().size() < count) {
      long[] ofEntries =
          hash(new Vector[] {dictionary.entries()}, dictionary.entries().size(), workspace);
      int[] codes = dictionary.codes();
      for (int i = 0; i < count; i++) {
        out[i] = ofEntries[codes[i]];
      }
      return;
    }
    if (dictionary != null) {
      prefetch(key, count);
    }
    byte[] heap = key.heap();
    long[] spans = key.spans();
    for (int i = 0; i < count; i++) {
      out[i] = ValueOrder.hashBytes(heap, spans[i]);
    }
  }

  /** Copies the raw values so that equal values have equal bits. */
  static void canonicalLongs(FixedWidthVector key, int count, long[] out) {
    long[] values = key.longs();
    if (key.type().isFloat()) {
      for (int i = 0; i < count; i++) {
        out[i] = LaneOrder.FLOAT.canonical(values[i]);
      }
    } else {
      System.arraycopy(values, 0, out, 0, count);
    }
  }

  /** Overwrites the words of the rows that are NULL. */
  static void fillNulls(Vector key, int count, long[] words, long value) {
    long[] presence = key.presence();
    for (int start = 0; presence != null && start < count; start += 64) {
      long nulls = ~presence[start >>> 6] & Masks.lastWord(Math.min(count, start + 64));
      for (; nulls != 0; nulls &= nulls - 1) {
        words[start + Long.numberOfTrailingZeros(nulls)] = value;
      }
    }
  }

  /** Returns the mask of those of {@code rows} in which two vectors are not distinct. */
  public static long[] same(Vector left, Vector right, long[] rows, Workspace workspace) {
    int size = left.size();
    long[] leftValues = Vectors.present(left, rows, workspace);
    long[] rightValues = Vectors.present(right, rows, workspace);
    long[] both = Masks.and(leftValues, rightValues, size, workspace.mask(size));
    if (left instanceof BytesVector bytes) {
      prefetch(bytes, size);
    }
    long[] out = equal(left, right, both, workspace);
    for (int word = 0; word < Masks.words(size); word++) {
      out[word] |= rows[word] & ~(leftValues[word] | rightValues[word]);
    }
    return Masks.trim(out, size);
  }

  private static long[] equal(Vector left, Vector right, long[] rows, Workspace workspace) {
    if (left instanceof ListVector lists) {
      return ListKeys.equal(lists, (ListVector) right, rows, workspace);
    }
    // Keys with one hash nearly always have the same bits.
    if (left instanceof WideVector one
        && right instanceof WideVector other
        && Arrays.equals(one.low(), 0, one.size(), other.low(), 0, one.size())
        && Arrays.equals(one.high(), 0, one.size(), other.high(), 0, one.size())) {
      return Masks.slice(rows, 0, one.size(), workspace.mask(one.size()));
    }
    return VectorComparison.select(Comparison.EQUAL, left, right, rows, workspace);
  }

  /** Fetches the start of each string, if they lie scattered in a large heap. */
  private static void prefetch(BytesVector strings, int count) {
    byte[] heap = strings.heap();
    long[] spans = strings.spans();
    if (heap.length > CACHED_BYTES) {
      long all = 0;
      for (int row = 0; row < count; row++) {
        all += heap[Math.min(Span.offset(spans[row]), heap.length - 1)];
      }
      Prefetch.keep(all);
    }
  }

  /** Picks the same rows of each key. */
  public static Vector[] gather(Vector[] keys, int[] rows, int count, Workspace workspace) {
    Vector[] picked = new Vector[keys.length];
    for (int key = 0; key < keys.length; key++) {
      picked[key] = Vectors.gather(keys[key], rows, count, workspace);
    }
    return picked;
  }

  /** Picks the same run of rows of each key. */
  public static Vector[] slice(Vector[] keys, int from, int count, Workspace workspace) {
    Vector[] picked = new Vector[keys.length];
    for (int key = 0; key < keys.length; key++) {
      picked[key] = Vectors.slice(keys[key], from, count, workspace);
    }
    return picked;
  }

  /** Returns the mask of the rows that differ from the stored row of their id; -1 is no id. */
  static long[] mismatches(
      Vector[] keys, Vector[] stored, int[] ids, int count, Workspace workspace) {
    long[] found = workspace.mask(count, true);
    int[] safeIds = ids;
    if (anyNegative(ids, count)) {
      safeIds = workspace.ints(count);
      for (int i = 0; i < count; i++) {
        safeIds[i] = Math.max(ids[i], 0);
        found[i >>> 6] &= ~((long) (ids[i] >>> 31) << i);
      }
    }
    long[] same = found;
    for (int key = 0; key < keys.length; key++) {
      same =
          same(Vectors.gather(stored[key], safeIds, count, workspace), keys[key], same, workspace);
    }
    return Masks.andNot(found, same, count, found);
  }

  static boolean anyNegative(long[] codes, int count) {
    long signs = 0;
    for (int i = 0; i < count; i++) {
      signs |= codes[i];
    }
    return signs < 0;
  }

  static boolean anyNegative(int[] ids, int count) {
    int signs = 0;
    for (int i = 0; i < count; i++) {
      signs |= ids[i];
    }
    return signs < 0;
  }

  /** Returns ids as a key. */
  public static FixedWidthVector longsOf(int[] ids, int count, Workspace workspace) {
    long[] values = workspace.longs(count);
    for (int i = 0; i < count; i++) {
      values[i] = ids[i];
    }
    return new FixedWidthVector(DataType.BIGINT, count, null, values);
  }

  /** Returns two rows: a whole column's least and greatest value, or NULLs if it has none. */
  public static Vector extremes(Vector key, Execution execution) {
    VectorBuilder ofPieces = new VectorBuilder(key.type());
    ChainBuilder.forEachPiece(
        new Vector[] {key},
        execution,
        (slice, _, _, workspace) -> {
          Vector ends = extremes(slice[0], workspace);
          synchronized (ofPieces) {
            ofPieces.appendRange(ends, 0, 2);
          }
        });
    return extremes(ofPieces.build(), execution.newWorkspace());
  }

  private static Vector extremes(Vector key, Workspace workspace) {
    int size = key.size();
    long[] present = Vectors.present(key, workspace.mask(size, true), workspace);
    int least = Masks.next(present, 0, size);
    if (least < 0) {
      return Vectors.nulls(key.type(), 2, workspace);
    }
    if (key instanceof FixedWidthVector(DataType type, int _, long[] _, long[] values)) {
      // The last row is the best guess at the greatest, as keys often ascend.
      long last = values[key.isNull(size - 1) ? least : size - 1];
      return new FixedWidthVector(
          type,
          2,
          null,
          new long[] {
            workspace.kernels().min(type.order(), values[least], values, present, size),
            workspace.kernels().max(type.order(), last, values, present, size)
          });
    }
    int greatest = least;
    for (int row = least; row >= 0; row = Masks.next(present, row + 1, size)) {
      least = ValueOrder.compare(key, row, key, least) < 0 ? row : least;
      greatest = ValueOrder.compare(key, row, key, greatest) > 0 ? row : greatest;
    }
    return Vectors.gather(key, new int[] {least, greatest}, 2, workspace);
  }
}
