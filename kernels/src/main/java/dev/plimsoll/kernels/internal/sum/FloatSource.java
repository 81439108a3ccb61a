package dev.plimsoll.kernels.internal.sum;

import dev.plimsoll.kernels.internal.Bitmaps;
import dev.plimsoll.kernels.internal.backend.KernelBackend;
import java.lang.foreign.MemorySegment;

/** Floats to be summed: lanes, or stored DOUBLEs that are read without a copy. */
public sealed interface FloatSource {
  /**
   * Fills a block with whole words of rows, 0.0 for each outside the mask. Returns false if they
   * are better widened first.
   */
  boolean load(long[] mask, int from, int to, FloatBlock block);

  /**
   * Lanes, with their exponent fields as for {@link InPlace} if those are known and no NaN is
   * there.
   */
  record Lanes(KernelBackend backend, long[] lanes, int smallest, int largest)
      implements FloatSource {
    /**
     * With more rows than one in this many outside the mask, the kernel is faster at zeroing them.
     */
    private static final int ROWS_PER_HOLE = 6;

    public Lanes(KernelBackend backend, long[] lanes) {
      this(backend, lanes, 1, 0);
    }

    @Override
    public boolean load(long[] mask, int from, int to, FloatBlock block) {
      int rows = to - from;
      block.measured(smallest, largest, rows);
      if (smallest > largest
          || !block.splits()
          || !block.isModerate(2)
          || rows - Bitmaps.count(mask, from, to) > rows / ROWS_PER_HOLE) {
        block.measured(backend.copyMasked(lanes, mask, from >>> 6, rows >>> 6, block.lanes), rows);
      } else {
        Bitmaps.copyMasked(lanes, mask, from >>> 6, rows >>> 6, block.lanes);
      }
      return true;
    }
  }

  /**
   * Stored DOUBLEs, with the smallest and largest exponent field of those that are not zero or NaN.
   * The first is above the second if they are unknown.
   */
  record InPlace(
      KernelBackend backend, MemorySegment values, int smallest, int largest, boolean hasNaN)
      implements FloatSource {
    @Override
    public boolean load(long[] mask, int from, int to, FloatBlock block) {
      long magnitudes =
          backend.tryCopyMasked(values, mask, from >>> 6, (to - from) >>> 6, block.lanes);
      if (magnitudes >= 0) {
        block.measured(magnitudes, to - from);
      }
      return magnitudes >= 0;
    }

    /** Sets a block's range without reading the rows, if it is known and moderate. */
    boolean describe(int rows, FloatBlock block) {
      if (smallest > largest) {
        return false;
      }
      block.measured(smallest, largest, rows);
      return block.isModerate(1);
    }
  }
}
