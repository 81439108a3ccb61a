package dev.plimsoll.internal.store.fragment;

import dev.plimsoll.internal.columnar.CanIgnoreReturnValue;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.store.codec.PatchedStream;
import dev.plimsoll.internal.store.file.FileCache;
import dev.plimsoll.internal.store.file.NewFiles;
import dev.plimsoll.internal.store.file.StoredFile;
import dev.plimsoll.internal.store.log.FragmentEntry;
import dev.plimsoll.internal.store.log.TableState;
import dev.plimsoll.kernels.Masks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.BitSetUtil;
import org.roaringbitmap.RoaringBitmap;

/** The rows that one statement deletes from one version of a table. Threads share it. */
public final class DeletedRows {
  private final Map<Integer, RoaringBitmap> byFragment = new HashMap<>();
  private long count;

  /**
   * Returns the id of a row: its fragment's position in the version, and its own in the fragment.
   */
  public static long rowId(int fragment, int row) {
    return (long) fragment << 32 | row;
  }

  public static int fragmentOf(long rowId) {
    return (int) (rowId >>> 32);
  }

  public static int rowOf(long rowId) {
    return (int) rowId;
  }

  /** Returns a fragment's deleted rows as a mask over all its rows, or null if it has none. */
  public static long @Nullable [] mask(FragmentEntry fragment, FileCache files) {
    return DeletionLayers.mask(fragment, files);
  }

  /** Adds the ids in some rows of a vector, and returns false if one of them came before. */
  @CanIgnoreReturnValue
  public boolean add(FixedWidthVector ids, long[] rows) {
    int size = ids.size();
    int first = Masks.next(rows, 0, size);
    if (first < 0) {
      return true;
    }
    long start = ids.longs()[first] - first;
    if (rowOf(start) >= 0 && areConsecutive(ids.longs(), start, rows, size)) {
      // A scan's batch: the mask is the bitmap.
      RoaringBitmap mask =
          BitSetUtil.bitmapOf(Masks.trim(Arrays.copyOf(rows, Masks.words(size)), size));
      return add(fragmentOf(start), RoaringBitmap.addOffset(mask, rowOf(start)));
    }
    long[] sorted = PatchedStream.pick(Arrays.copyOf(ids.longs(), size), rows);
    Arrays.sort(sorted);
    int[] inFragment = new int[sorted.length];
    for (int from = 0, to = 0; from < sorted.length; from = to) {
      for (; to < sorted.length && fragmentOf(sorted[to]) == fragmentOf(sorted[from]); to++) {
        inFragment[to] = rowOf(sorted[to]);
      }
      RoaringBitmap some = new RoaringBitmap();
      some.addN(inFragment, from, to - from);
      if (some.getCardinality() < to - from || !add(fragmentOf(sorted[from]), some)) {
        return false;
      }
    }
    return true;
  }

  private static boolean areConsecutive(long[] ids, long start, long[] rows, int size) {
    long differences = 0;
    for (int word = 0; word < Masks.words(size); word++) {
      for (long bits = Masks.word(rows, word, size); bits != 0; bits &= bits - 1) {
        int row = (word << 6) + Long.numberOfTrailingZeros(bits);
        differences |= ids[row] ^ (start + row);
      }
    }
    return differences == 0;
  }

  private synchronized boolean add(int fragment, RoaringBitmap rows) {
    RoaringBitmap deleted = byFragment.computeIfAbsent(fragment, _ -> new RoaringBitmap());
    if (RoaringBitmap.intersects(deleted, rows)) {
      return false;
    }
    deleted.or(rows);
    count += rows.getCardinality();
    return true;
  }

  public synchronized long count() {
    return count;
  }

  /** Returns the table's fragments without these rows. */
  public synchronized List<FragmentEntry> applyTo(
      TableState table, FileCache cache, NewFiles files) {
    Map<StoredFile, RoaringBitmap> rows = new HashMap<>();
    byFragment.forEach(
        (position, deleted) -> rows.put(table.fragments().get(position).data(), deleted));
    return DeletionLayers.delete(table, rows, cache, files);
  }

  /** Returns fragments that hold only these rows of the table. */
  public synchronized List<FragmentEntry> selectFrom(
      TableState table, FileCache cache, NewFiles files) {
    List<FragmentEntry> whole = new ArrayList<>();
    Map<StoredFile, RoaringBitmap> others = new HashMap<>();
    new TreeMap<>(byFragment)
        .forEach(
            (position, rows) -> {
              FragmentEntry fragment = table.fragments().get(position);
              whole.add(new FragmentEntry(fragment.data(), fragment.rows(), null, Map.of()));
              others.put(fragment.data(), RoaringBitmap.flip(rows, 0L, fragment.rows()));
            });
    return DeletionLayers.delete(table.withFragments(whole), others, cache, files);
  }
}
