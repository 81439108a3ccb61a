package dev.plimsoll.internal.columnar;

import dev.plimsoll.kernels.LaneFormat;
import dev.plimsoll.kernels.Masks;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A batch's column where it lies in a file, for a filter that can spare loading it. */
public record StoredLanes(LaneFormat format, MemorySegment values, long @Nullable [] presence) {
  /** Returns the rows of {@code rows} that are not NULL; that may be the same array. */
  public long[] present(long[] rows, int size, Workspace workspace) {
    return presence == null ? rows : Masks.and(rows, presence, size, workspace.mask(size));
  }
}
