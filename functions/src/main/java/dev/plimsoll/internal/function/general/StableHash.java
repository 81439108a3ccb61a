package dev.plimsoll.internal.function.general;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Int128;
import dev.plimsoll.internal.columnar.Interval;
import dev.plimsoll.internal.columnar.ListVector;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.StructVector;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.WideVector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.function.RawFunction;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.kernels.Masks;
import dev.plimsoll.kernels.internal.ByteArrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The hash that SQL sees. Users keep it, as in a split of their data, so it never changes. It has
 * DuckDB's values.
 */
final class StableHash {
  private static final long OF_NULL = 0xbf58_476d_1ce4_e5b9L;
  private static final long FACTOR = 0xd6e8_feb8_6659_fd93L;

  private StableHash() {}

  static Vector of(Vector[] in, int size, long[] rows, Workspace workspace) {
    long[] hashes = null;
    for (Vector argument : in) {
      hashes = added(hashes, argument, rows, workspace);
    }
    return new FixedWidthVector(DataType.UBIGINT, size, null, requireNonNull(hashes));
  }

  /** Continues some hashes, or starts them. Members and elements count as arguments. */
  private static long[] added(
      long @Nullable [] before, Vector vector, long[] rows, Workspace workspace) {
    int size = vector.size();
    long[] present = Vectors.present(vector, rows, workspace);
    if (vector instanceof StructVector struct) {
      long[] hashes = before;
      for (Vector member : struct.members()) {
        hashes =
            added(
                hashes,
                member.withPresence(Vectors.present(member, present, workspace)),
                rows,
                workspace);
      }
      return requireNonNull(hashes);
    }
    long[] own =
        switch (vector) {
          case FixedWidthVector values ->
              RowLoops.map(ofRaw(vector.type()), values.longs(), size, workspace);
          case ListVector list -> ofLists(before, list, present, workspace);
          default -> ofEach(vector, present, workspace);
        };
    boolean isContinued = before != null && vector instanceof ListVector;
    long[] absent = Masks.andNot(rows, present, size, workspace.mask(size));
    for (int row = Masks.next(absent, 0, size); row >= 0; row = Masks.next(absent, row + 1, size)) {
      own[row] = before != null && isContinued ? before[row] : OF_NULL;
    }
    return before == null || isContinued
        ? own
        : RowLoops.map(StableHash::combine, before, own, size, workspace);
  }

  private static long[] ofLists(
      long @Nullable [] before, ListVector lists, long[] rows, Workspace workspace) {
    int size = lists.size();
    long[] wanted = workspace.mask(lists.elements().size(), false);
    for (int row = Masks.next(rows, 0, size); row >= 0; row = Masks.next(rows, row + 1, size)) {
      Masks.setRange(wanted, lists.offset(row), Span.end(lists.spans()[row]));
    }
    long[] elements = added(null, lists.elements(), wanted, workspace);
    long[] out = workspace.longs(size);
    for (int row = Masks.next(rows, 0, size); row >= 0; row = Masks.next(rows, row + 1, size)) {
      // Combining leaves nothing of a zero.
      out[row] = before != null ? before[row] : lists.length(row) == 0 ? OF_NULL : 0;
      for (int at = lists.offset(row); at < Span.end(lists.spans()[row]); at++) {
        out[row] = combine(out[row], elements[at]);
      }
    }
    return out;
  }

  private static long[] ofEach(Vector vector, long[] rows, Workspace workspace) {
    long[] out = workspace.longs(vector.size());
    int[] listed = workspace.ints(vector.size());
    int count = Masks.toRows(rows, vector.size(), listed);
    if (vector instanceof BytesVector bytes && vector.type().id() != TypeId.UUID) {
      ofStrings(bytes.heap(), bytes.spans(), listed, count, out);
      return out;
    }
    for (int i = 0; i < count; i++) {
      out[listed[i]] =
          vector instanceof WideVector wide
              ? ofWide(wide, listed[i])
              : ofUuid((BytesVector) vector, listed[i]);
    }
    return out;
  }

  private static void ofStrings(byte[] heap, long[] spans, int[] rows, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      long span = spans[rows[i]];
      out[rows[i]] = ofBytes(heap, Span.offset(span), Span.length(span));
    }
  }

  private static long ofUuid(BytesVector uuids, int row) {
    UUID uuid = UUID.fromString(uuids.getString(row));
    return mix(uuid.getMostSignificantBits() ^ Long.MIN_VALUE)
        ^ mix(uuid.getLeastSignificantBits());
  }

  /** An interval counts as its length, in months of 30 days, days and microseconds. */
  private static long ofWide(WideVector vector, int row) {
    Int128 bits = vector.get(row);
    if (vector.type().id() != TypeId.INTERVAL) {
      return mix(bits.low()) ^ mix(bits.high());
    }
    Interval interval = Interval.unpack(bits);
    long days = interval.days() + Math.floorDiv(interval.nanos(), Interval.NANOS_PER_DAY);
    return mix(interval.months() + Math.floorDiv(days, Interval.DAYS_PER_MONTH))
        ^ mix(Math.floorMod(days, Interval.DAYS_PER_MONTH))
        ^ mix(Math.floorMod(interval.nanos(), Interval.NANOS_PER_DAY) / 1000);
  }

  /** Equal floats have one hash. A value of up to 32 bits counts as unsigned. */
  private static RawFunction ofRaw(DataType type) {
    if (type.id() == TypeId.DOUBLE) {
      return raw -> mix(RowLoops.raw(RowLoops.real(raw) + 0.0));
    }
    if (type.isFloat()) {
      return raw ->
          mix(Integer.toUnsignedLong(Float.floatToIntBits((float) RowLoops.real(raw) + 0f)));
    }
    if (type.id() == TypeId.TIME) {
      return raw -> mix(raw / 1000);
    }
    boolean narrow =
        type.id() == TypeId.DATE
            || (type.isInteger() && type.integerBits() <= 32)
            || (type.id() == TypeId.DECIMAL && type.precision() <= 9);
    long kept = narrow ? 0xffff_ffffL : -1;
    return raw -> mix(raw & kept);
  }

  private static long ofBytes(byte[] heap, int offset, int length) {
    long hash = 0xe17a_1465L ^ (length * 0xc6a4_a793_5bd1_e995L);
    int at = offset;
    int end = offset + length;
    // Unlike a counted loop, this one is not unrolled, which would cost short strings more than it
    // saves.
    for (int wordsEnd = offset + (length & -Long.BYTES); at != wordsEnd; at += Long.BYTES) {
      hash = (hash ^ ByteArrays.getLong(heap, at)) * FACTOR;
    }
    long rest = 0;
    if (at <= heap.length - Long.BYTES) {
      rest = ByteArrays.getLong(heap, at) & ~(-1L << (8 * (end - at)));
    } else {
      for (int i = end - 1; i >= at; i--) {
        rest = (rest << 8) | (heap[i] & 0xff);
      }
    }
    return mix(at == end ? hash : (hash ^ rest) * FACTOR);
  }

  private static long mix(long value) {
    long mixed = combine(combine(value, 0), 0);
    return mixed ^ (mixed >>> 32);
  }

  private static long combine(long start, long next) {
    return ((start ^ (start >>> 32)) * FACTOR) ^ next;
  }
}
