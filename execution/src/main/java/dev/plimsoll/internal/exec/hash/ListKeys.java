package dev.plimsoll.internal.exec.hash;

import dev.plimsoll.internal.columnar.ListVector;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import dev.plimsoll.kernels.internal.OutOfLine;
import java.util.Arrays;

/** The hash and the equality of lists, computed on blocks of their elements. */
final class ListKeys {
  private static final int BLOCK = 1 << 14;
  private static final int SHORT = 4;

  /** Keeps the order of a list's elements in its hash, which is a sum. */
  private static final long PLACE_STEP = 0x9e37_79b9_7f4a_7c15L;

  private final ListVector lists;
  private final long[] rows;
  private final int size;

  // For each element of the block: its list's row, and its place in that list.
  private final int[] owners;
  private final int[] places;
  private int count;

  // Where the next block starts.
  private int row;
  private int place;

  /** The first block borrows from the caller, and the others share arrays of their own. */
  private Workspace room;

  private int blocks;

  private ListKeys(ListVector lists, long[] rows, int size, Workspace workspace) {
    this.lists = lists;
    this.rows = rows;
    this.size = size;
    room = workspace;
    owners = workspace.ints(BLOCK);
    places = workspace.ints(BLOCK);
  }

  static void hash(ListVector lists, int size, long[] out, Workspace workspace) {
    Arrays.fill(out, 0, size, 0);
    long[] presence = lists.presence();
    ListKeys block =
        new ListKeys(
            lists, presence == null ? workspace.mask(size, true) : presence, size, workspace);
    while (block.advance()) {
      block.addTo(
          out, KeyHashing.hash(new Vector[] {block.elementsOf(lists)}, block.count, block.room));
    }
  }

  private void addTo(long[] hashes, long[] ofElements) {
    for (int i = 0; i < count; i++) {
      hashes[owners[i]] += LaneOrder.mix(ofElements[i] + (places[i] + 1) * PLACE_STEP);
    }
  }

  /** Returns the mask of those of {@code rows}, none of them NULL, whose lists are not distinct. */
  static long[] equal(ListVector left, ListVector right, long[] rows, Workspace workspace) {
    int size = left.size();
    long[] equal = workspace.mask(size, false);
    for (int row = 0; row < size; row++) {
      equal[row >>> 6] |= (left.length(row) == right.length(row) ? 1L : 0L) << row;
    }
    Masks.and(equal, rows, size, equal);
    for (ListKeys block = new ListKeys(left, equal, size, workspace); block.advance(); ) {
      int count = block.count;
      long[] same =
          KeyHashing.same(
              block.elementsOf(left),
              block.elementsOf(right),
              block.room.mask(count, true),
              block.room);
      long[] different = Masks.not(same, count, same);
      for (int i = Masks.next(different, 0, count);
          i >= 0;
          i = Masks.next(different, i + 1, count)) {
        Masks.clear(equal, block.owners[i]);
      }
    }
    return equal;
  }

  /** Lists the next elements of the rows in the mask, and returns whether there are any. */
  private boolean advance() {
    int listed = OutOfLine.getAsInt(() -> list(lists.spans(), rows, owners, places));
    count = listed;
    if (listed > 0 && ++blocks > 1) {
      room = blocks == 2 ? new Workspace(room.kernels()) : room;
      room.reset();
    }
    return listed > 0;
  }

  private int list(long[] spans, long[] wanted, int[] ownersOut, int[] placesOut) {
    int listed = 0;
    int owner = row;
    int at = place;
    for (; owner < size; owner++, at = 0) {
      int length = Span.length(spans[owner]) & -(int) (wanted[owner >>> 6] >>> owner & 1);
      if (at == 0 && length <= SHORT && listed <= BLOCK - SHORT) {
        // Writing too many spares a branch on the length.
        for (int i = 0; i < SHORT; i++) {
          ownersOut[listed + i] = owner;
          placesOut[listed + i] = i;
        }
        listed += length;
        continue;
      }
      for (; at < length && listed < BLOCK; at++) {
        ownersOut[listed] = owner;
        placesOut[listed++] = at;
      }
      if (at < length) {
        break;
      }
    }
    row = owner;
    place = at;
    return listed;
  }

  private Vector elementsOf(ListVector source) {
    int[] picks = room.ints(count);
    long[] spans = source.spans();
    for (int i = 0; i < count; i++) {
      picks[i] = Span.offset(spans[owners[i]]) + places[i];
    }
    return Vectors.gather(source.elements(), picks, count, room);
  }
}
