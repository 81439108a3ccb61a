package dev.plimsoll.kernels.internal.backend;

import dev.plimsoll.kernels.internal.BitPacking;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.foreign.MemorySegment;

/**
 * Zero-copy kernels on little-endian values in a mapped file, each like its counterpart in {@link
 * KernelBackend}. Unlike a copy followed by a loop over lanes, they compute while they wait for
 * memory. Each takes its segment first, and at least one word of rows.
 *
 * <p>Only {@link SimdInPlaceKernels} gains by them. Any other back end declines by returning false,
 * and the caller then copies.
 */
public interface InPlaceKernels {
  /** Marks a kernel that fills lanes, which callers use when those that need none decline. */
  @Retention(RetentionPolicy.RUNTIME)
  @interface Copies {}

  default boolean tryDoublesUpTo(
      MemorySegment values, double high, @Size(unit = 64) int words, long[] out) {
    return false;
  }

  default boolean tryDoublesBetween(
      MemorySegment values, double low, double high, @Size(unit = 64) int words, long[] out) {
    return false;
  }

  default boolean tryDoublesLess(
      MemorySegment left, MemorySegment right, @Size(unit = 64) int words, long[] out) {
    return false;
  }

  default boolean tryLongsBetween(
      MemorySegment values, long low, long span, @Size(unit = 64) int words, long[] out) {
    return false;
  }

  /**
   * First flips the bits of {@code flipIfNegative} in negative values, which puts FLOATs in order.
   */
  default boolean tryIntsBetween(
      MemorySegment values,
      int flipIfNegative,
      int low,
      int span,
      @Size(unit = 64) int words,
      long[] out) {
    return false;
  }

  default boolean tryIntsLess(
      MemorySegment left, MemorySegment right, @Size(unit = 64) int words, long[] out) {
    return false;
  }

  /** Is {@link BitPacking#between} for fields of 16 bits, given all of a unit's words. */
  default boolean tryPackedShortsBetween(
      MemorySegment words,
      int width,
      int first,
      @Size(unit = 128) int windows,
      long low,
      long high,
      long[] out,
      int at) {
    return false;
  }

  /** Is {@link BitPacking#between} for fields of 32 bits, given all of a unit's words. */
  default boolean tryPackedIntsBetween(
      MemorySegment words,
      int width,
      int first,
      @Size(unit = 128) int windows,
      long low,
      long high,
      long[] out,
      int at) {
    return false;
  }

  /** Declines with a negative result. */
  @Copies
  default long tryCopyMasked(
      MemorySegment values, long[] mask, int firstWord, @Size(unit = 64) int words, long[] out) {
    return -1;
  }

  /** Sums only the rows of the mask. */
  default boolean trySplitSum(
      MemorySegment values,
      long[] mask,
      int firstWord,
      @Size(unit = 64) int words,
      double offset,
      double[] sums) {
    return false;
  }

  @Copies
  default boolean tryWidenInts(
      MemorySegment values, long offset, @Size int count, long[] lanes, int at) {
    return false;
  }

  /** Also declines if a NaN may be among the values, since it could lose its bits. */
  @Copies
  default boolean tryWidenFloats(
      MemorySegment values, long offset, @Size int count, long[] lanes, int at) {
    return false;
  }
}
