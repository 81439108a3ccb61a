package dev.plimsoll.internal.store.codec;

import dev.plimsoll.internal.columnar.DictionaryColumn;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import dev.plimsoll.kernels.internal.BitPacking;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A stream of 64-bit values under one codec, whose inputs may be such streams too. It holds only
 * its outline, and threads share it.
 *
 * <p>To add a codec, extend this class, give it a static {@code write}, and name it in {@link
 * Codec}. The compiler then points at the reader's and the writer's switches.
 */
public abstract class CodedStream {
  public final int count;
  final LaneOrder order;

  CodedStream(int count, LaneOrder order) {
    this.count = count;
    this.order = order;
  }

  /** Writes one or more values to {@code out}, from the index {@code at} on. */
  public abstract void decode(int from, int length, long[] out, int at, Workspace workspace);

  public abstract long get(int index, Workspace workspace);

  /** Returns about how many values {@link #decode} gives in the time of one {@link #get}. */
  int valuesPerGet() {
    return 24;
  }

  /** See {@link EncodedColumn#trySelect}. */
  public boolean trySelect(
      int from, int length, long low, long high, long[] out, Workspace workspace) {
    return false;
  }

  /** Is {@link DictionaryColumn.PackedCodes#tryLookUp} for the values less {@code first}. */
  public boolean tryLookUp(int from, int length, long first, byte[] table, long[] out) {
    return false;
  }

  /** Returns the cascade, such as {@code alp(packed)}. */
  public abstract String describe();

  public static String describe(Codec codec, CodedStream... inputs) {
    return Stream.of(inputs)
        .map(input -> input.describe())
        .collect(Collectors.joining(", ", codec + "(", ")"));
  }

  /** Returns a shorter stream of which {@link #decodeCodes} picks, if the codec has one. */
  public @Nullable CodedStream entries() {
    return null;
  }

  public void decodeCodes(int from, int length, int[] out, Workspace workspace) {
    throw new UnsupportedOperationException();
  }

  public final long[] decode(int from, int length, Workspace workspace) {
    long[] out = workspace.longs(length);
    if (length > 0) {
      decode(from, length, out, 0, workspace);
    }
    return out;
  }

  /** Writes each value less {@code first}, which must then be from 0 to {@code last}. */
  public void decodeInts(
      int from, int length, long first, int last, int[] out, Workspace workspace) {
    narrow(decode(from, length, workspace), first, length, last, out);
  }

  /** Does the same for values that are at hand. */
  public static void narrow(long[] longs, long first, int count, int last, int[] out) {
    int outside = 0;
    for (int row = 0; row < count; row++) {
      out[row] = (int) longs[row] - (int) first;
    }
    for (int row = 0; row < count; row++) {
      outside |= out[row] | (last - out[row]);
    }
    BlockInput.require(outside >= 0);
  }

  /** Like {@link #trySelect}, but it decodes if it must. */
  final long[] select(int from, int length, long low, long high, Workspace workspace) {
    long[] out = workspace.mask(length);
    if (length > 0 && !trySelect(from, length, low, high, out, workspace)) {
      workspace.kernels().inRange(order, decode(from, length, workspace), low, high, length, out);
    }
    return out;
  }

  /** Decodes at least the wanted values, and as few others as pays. Null wants them all. */
  public void decodeWanted(
      int from, int length, long @Nullable [] wanted, long[] out, Workspace workspace) {
    if (wanted == null || isMost(wanted, length)) {
      if (length > 0) {
        decode(from, length, out, 0, workspace);
      }
      return;
    }
    for (int start = Masks.next(wanted, 0, length), end;
        start >= 0;
        start = Masks.next(wanted, end, length)) {
      start &= -BitPacking.GROUP;
      end = start;
      int rows = 0;
      for (int inGroup; end < length && (inGroup = countInGroup(wanted, end, length)) > 0; ) {
        rows += inGroup;
        end = Math.min(length, end + BitPacking.GROUP);
      }
      if ((long) rows * valuesPerGet() >= end - start) {
        decode(from + start, end - start, out, start, workspace);
        continue;
      }
      for (int word = start >>> 6; word < Masks.words(end); word++) {
        for (long bits = Masks.word(wanted, word, end); bits != 0; bits &= bits - 1) {
          int row = (word << 6) + Long.numberOfTrailingZeros(bits);
          out[row] = get(from + row, workspace);
        }
      }
    }
  }

  /** Returns whether so many values are wanted that looking for gaps would not pay. */
  public static boolean isMost(long @Nullable [] wanted, int length) {
    return wanted == null || 2 * Masks.count(wanted, length) > length;
  }

  private static int countInGroup(long[] mask, int start, int length) {
    int count = 0;
    for (int word = start >>> 6;
        word < Masks.words(Math.min(length, start + BitPacking.GROUP));
        word++) {
      count += Long.bitCount(Masks.word(mask, word, length));
    }
    return count;
  }
}
