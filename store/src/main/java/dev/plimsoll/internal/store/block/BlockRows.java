package dev.plimsoll.internal.store.block;

import dev.plimsoll.internal.columnar.EncodedColumn;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import org.jspecify.annotations.Nullable;

/** A slice of a block as a batch's column. It keeps what it has decoded. */
abstract class BlockRows implements EncodedColumn.Compressed {
  final Block.Slice slice;
  final long @Nullable [] presence;
  private final Block block;
  private @Nullable Vector decoded;
  private long[] decodedRows = {};

  BlockRows(Block block, Block.Slice slice) {
    this.block = block;
    this.slice = slice;
    this.presence = block.presence(slice.from(), slice.count(), slice.workspace());
  }

  @Override
  public final int size() {
    return slice.count();
  }

  @Override
  public final long @Nullable [] presence() {
    return presence;
  }

  @Override
  public final Vector decode(long[] wanted, Workspace workspace) {
    Vector known = decoded;
    if (known == null
        || !Masks.isEmpty(
            Masks.andNot(wanted, decodedRows, size(), workspace.mask(size())), size())) {
      long[] rows = Masks.slice(wanted, 0, size(), slice.workspace().mask(size()));
      known = slice.reading(() -> read(rows));
      decodedRows = rows;
      decoded = known;
    }
    return known;
  }

  /** Decodes at least the rows of a mask, which does not change afterwards. */
  Vector read(long[] rows) {
    return block.read(slice.from(), size(), rows, slice.workspace());
  }

  /** Returns the mask of the rows whose numbers are negative. */
  final long[] negatives(long[] numbers, Workspace workspace) {
    long[] mask = workspace.mask(size());
    workspace.kernels().inRange(LaneOrder.SIGNED, numbers, Long.MIN_VALUE, -1, size(), mask);
    return mask;
  }

  /** Returns whether decoding the wanted strings is quicker than a pass over all. */
  static boolean isSparse(long[] wanted, int count) {
    return Masks.count(wanted, count) < count / 8;
  }
}
