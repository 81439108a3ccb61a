package dev.plimsoll.internal.store;

import dev.plimsoll.internal.domain.RowFilter;
import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.internal.store.file.FileCache;
import dev.plimsoll.internal.store.file.NewFiles;
import dev.plimsoll.internal.store.file.StoredFile;
import dev.plimsoll.internal.store.fragment.DeletedRows;
import dev.plimsoll.internal.store.fragment.DeletionLayers;
import dev.plimsoll.internal.store.fragment.Fragment;
import dev.plimsoll.internal.store.index.KeyCheck;
import dev.plimsoll.internal.store.log.FragmentEntry;
import dev.plimsoll.internal.store.log.IndexDefinition;
import dev.plimsoll.internal.store.log.Rebase;
import dev.plimsoll.internal.store.log.TableState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.roaringbitmap.RoaringBitmap;

/**
 * Merges two sets of changes to a table's rows. They conflict if they delete the same row, which an
 * update does too, or add the same key. It needs only the log and the files that it names.
 */
record RowRebase(PendingCommit.TableSteps steps, FileCache cache, NewFiles files, Workers workers)
    implements Rebase.Rows {
  @Override
  public List<FragmentEntry> merge(TableState base, TableState mine, TableState theirs) {
    Map<StoredFile, FragmentEntry> before = Rebase.byFile(base);
    Map<StoredFile, FragmentEntry> ours = Rebase.byFile(mine);
    Map<StoredFile, RoaringBitmap> deleted = new HashMap<>();
    for (FragmentEntry old : base.fragments()) {
      FragmentEntry our = ours.get(old.data());
      if (our == null || our.liveRows() != old.liveRows()) {
        deleted.put(old.data(), DeletionLayers.deletedSince(old, our, cache));
      }
    }
    if (!Rebase.byFile(theirs).keySet().containsAll(deleted.keySet())) {
      steps.forEach(base.id(), (earlier, later) -> follow(deleted, earlier, later));
    }
    requireLive(deleted, theirs);
    List<FragmentEntry> merged = new ArrayList<>();
    for (FragmentEntry other : DeletionLayers.delete(theirs, deleted, cache, files)) {
      Map<Long, StoredFile> parts = new HashMap<>(ours.getOrDefault(other.data(), other).indexes());
      parts.putAll(other.indexes());
      merged.add(parts.size() == other.indexes().size() ? other : other.withIndexes(parts));
    }
    mine.fragments().stream().filter(our -> !before.containsKey(our.data())).forEach(merged::add);
    return List.copyOf(merged);
  }

  private void requireLive(Map<StoredFile, RoaringBitmap> rows, TableState table) {
    for (FragmentEntry fragment : table.fragments()) {
      RoaringBitmap some = rows.get(fragment.data());
      if (some != null && DeletionLayers.anyDeleted(fragment, some, cache)) {
        throw Rebase.conflict(table.name());
      }
    }
  }

  /** Returns whether a step left the same rows in the same order. */
  static boolean onlyArranges(TableState before, TableState after) {
    return before.version().lastRewrite() == after.version().lastRewrite()
        && before.liveRows() == after.liveRows();
  }

  /** Moves rows to where a step put them. Compaction keeps each row's rank among the live ones. */
  private void follow(Map<StoredFile, RoaringBitmap> rows, TableState before, TableState after) {
    Set<StoredFile> left = Rebase.byFile(after).keySet();
    if (left.containsAll(rows.keySet())) {
      return;
    }
    if (!onlyArranges(before, after)) {
      throw Rebase.conflict(before.name());
    }
    requireLive(rows, before);
    Iterator<FragmentEntry> targets = after.fragments().iterator();
    FragmentEntry target = targets.next();
    long targetStart = 0;
    long start = 0;
    for (FragmentEntry source : before.fragments()) {
      RoaringBitmap moved = left.contains(source.data()) ? null : rows.remove(source.data());
      for (int rank : moved == null ? new int[0] : ranks(source, moved)) {
        while (start + rank >= targetStart + target.liveRows()) {
          targetStart += target.liveRows();
          target = targets.next();
        }
        rows.computeIfAbsent(target.data(), _ -> new RoaringBitmap())
            .add((int) (start + rank - targetStart));
      }
      start += source.liveRows();
    }
  }

  /** Returns how many live rows precede each of some live rows. */
  private int[] ranks(FragmentEntry fragment, RoaringBitmap rows) {
    int[] ranks = rows.toArray();
    long[] deleted = DeletedRows.mask(fragment, cache);
    for (int i = 0, word = 0, earlier = 0; deleted != null && i < ranks.length; i++) {
      for (; word < ranks[i] >>> 6; word++) {
        earlier += Long.bitCount(deleted[word]);
      }
      ranks[i] -= earlier + Long.bitCount(deleted[word] & ~(-1L << ranks[i]));
    }
    return ranks;
  }

  @Override
  public void checkKeys(TableState base, TableState mine, TableState theirs, TableState merged) {
    if (merged.keys().isEmpty()) {
      return;
    }
    long start = base.version().number();
    Set<StoredFile> before = Rebase.byFile(base).keySet();
    Set<StoredFile> ours = Rebase.byFile(mine).keySet();
    List<FragmentEntry> fresh = new ArrayList<>();
    List<FragmentEntry> others = new ArrayList<>();
    for (FragmentEntry fragment : merged.fragments()) {
      boolean added = !before.contains(fragment.data());
      if (ours.contains(fragment.data()) && (added || mine.version().lastReplace() > start)) {
        fresh.add(fragment);
      } else if (added || theirs.version().lastReplace() > start) {
        others.add(fragment);
      }
    }
    for (IndexDefinition key : merged.keys()) {
      if (KeyCheck.find(merged, key, fresh, others, false, cache, workers) != null) {
        throw Rebase.conflict(base.name());
      }
    }
  }

  /** Returns whether a step added a row that may pass a filter, as far as zone maps tell. */
  static boolean mayAddMatch(
      TableState before, TableState after, RowFilter filter, FileCache cache) {
    if (onlyArranges(before, after)) {
      return false;
    }
    Set<StoredFile> old = Rebase.byFile(before).keySet();
    return !before.columns().equals(after.columns())
        || after.fragments().stream()
            .filter(entry -> !old.contains(entry.data()))
            .anyMatch(
                entry ->
                    filter.mayMatch(
                        (column, domain) ->
                            domain.overlaps(
                                Fragment.bounds(entry, after.columns().get(column), cache))));
  }
}
