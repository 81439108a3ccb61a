package dev.plimsoll.internal.store.log;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.store.file.StoredFile;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/**
 * Carries a transaction's changes over the commits that came after its snapshot.
 *
 * <p>Appends go with everything but a change of columns or constraints, which conflicts with any
 * other change. Changes to rows go with each other unless they meet in a row or a key.
 */
public final class Rebase {
  private Rebase() {}

  /** The parts of a merge that read and write data files. Each may throw a conflict. */
  public interface Rows {
    /** Returns their fragments without the rows that I deleted, and with those that I added. */
    List<FragmentEntry> merge(TableState base, TableState mine, TableState theirs);

    /** Checks that the rows which the two sides added to a merged table share no key. */
    void checkKeys(TableState base, TableState mine, TableState theirs, TableState merged);
  }

  /** Returns the step that follows {@code latest}, or throws a conflict. */
  public static Snapshot apply(
      Snapshot base, Map<String, Relation> changed, Snapshot latest, Rows rows) {
    boolean indexesChanged = false;
    long micros = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
    Map<String, TableState> newVersions = new HashMap<>();
    Map<String, Relation> result = new HashMap<>(latest.relations());
    Set<String> keys = new HashSet<>(base.relations().keySet());
    keys.addAll(changed.keySet());
    for (String key : keys) {
      Relation before = base.relations().get(key);
      Relation mine = changed.get(key);
      Relation theirs = latest.relations().get(key);
      if (Objects.equals(before, mine)) {
        continue;
      }
      indexesChanged |=
          mine instanceof TableState table
              && !table
                  .indexes()
                  .equals(before instanceof TableState old ? old.indexes() : List.of());
      boolean onlyDrawn =
          before instanceof StoredSequence old
              && theirs instanceof StoredSequence other
              && old.id() == other.id()
              && !(mine instanceof StoredSequence ours && ours.id() == old.id());
      if (!onlyDrawn && !Objects.equals(before, theirs)) {
        if (!(before instanceof TableState old
            && mine instanceof TableState ours
            && theirs instanceof TableState other
            && old.id() == ours.id()
            && old.id() == other.id())) {
          throw conflict(requireNonNull(mine != null ? mine : before).name());
        }
        mine = merge(old, ours, other, rows);
      }
      if (mine == null) {
        result.remove(key);
      } else {
        result.put(key, mine);
      }
      if (mine instanceof TableState table) {
        TableState old =
            theirs instanceof TableState other && other.id() == table.id()
                ? other
                : latest.table(table.id());
        if (old == null || old.version().number() != table.version().number()) {
          newVersions.put(key, table);
          // Times ascend with versions, whatever the writers' clocks say.
          micros = old == null ? micros : Math.max(micros, old.version().micros() + 1);
        }
      }
    }
    // The versions share one time, so that no time shows half of a transaction.
    for (Map.Entry<String, TableState> table : newVersions.entrySet()) {
      result.put(table.getKey(), stamped(table.getValue(), micros));
    }
    Snapshot next = new Snapshot(latest.commit(), result);
    if (indexesChanged) {
      checkIndexNames(next);
    }
    return next;
  }

  private static TableState stamped(TableState table, long micros) {
    TableVersion version = table.version();
    return table.withVersion(
        new TableVersion(
            version.number(),
            micros,
            version.operation(),
            version.lastRewrite(),
            version.lastReplace()));
  }

  private static TableState merge(TableState base, TableState mine, TableState theirs, Rows rows) {
    long start = base.version().number();
    boolean rewrites = mine.version().lastRewrite() > start;
    boolean replaces = mine.version().lastReplace() > start;
    TableVersion version = theirs.version();
    boolean newVersion = mine.version().number() > start;
    boolean bothVersions = newVersion && version.number() > start;
    if ((replaces && version.lastRewrite() > start)
        || (rewrites && version.lastReplace() > start)
        || !hasSameSchema(base, theirs)
        || !hasSameSchema(base, mine)
        // A tag on the transaction's own version would point at another's.
        || (bothVersions && !base.retention().equals(mine.retention()))) {
      throw conflict(base.name());
    }
    if (newVersion) {
      long number = version.number() + 1;
      version =
          new TableVersion(
              number,
              0,
              mine.version().operation(),
              rewrites ? number : version.lastRewrite(),
              replaces ? number : version.lastReplace());
    }
    TableState merged =
        new TableState(
            base.id(),
            pick(base, mine, theirs, TableState::name),
            version,
            pick(base, mine, theirs, TableState::retention),
            Math.max(mine.nextColumnId(), theirs.nextColumnId()),
            mine.columns(),
            mine.checks(),
            pick(base, mine, theirs, TableState::indexes),
            rewrites && !replaces ? rows.merge(base, mine, theirs) : fragments(base, mine, theirs));
    rows.checkKeys(base, mine, theirs, merged);
    return merged;
  }

  private static boolean hasSameSchema(TableState one, TableState other) {
    return one.columns().equals(other.columns())
        && one.checks().equals(other.checks())
        && (one.indexes().equals(other.indexes()) || one.keys().equals(other.keys()));
  }

  private static <T> T pick(
      TableState base, TableState mine, TableState theirs, Function<TableState, T> part) {
    if (part.apply(mine).equals(part.apply(base))) {
      return part.apply(theirs);
    }
    if (part.apply(theirs).equals(part.apply(base))) {
      return part.apply(mine);
    }
    throw conflict(base.name());
  }

  /** New fragments stand where those that they replace stood, or else at the end. */
  private static List<FragmentEntry> fragments(
      TableState base, TableState mine, TableState theirs) {
    int kept = base.fragments().size();
    if (mine.fragments().size() >= kept
        && mine.fragments().subList(0, kept).equals(base.fragments())) {
      List<FragmentEntry> appended = new ArrayList<>(theirs.fragments());
      appended.addAll(mine.fragments().subList(kept, mine.fragments().size()));
      return List.copyOf(appended);
    }
    Map<StoredFile, FragmentEntry> before = byFile(base);
    Map<StoredFile, FragmentEntry> ours = byFile(mine);
    Map<StoredFile, FragmentEntry> others = byFile(theirs);
    Map<StoredFile, List<FragmentEntry>> replacements = new HashMap<>();
    int next = 0;
    for (FragmentEntry old : base.fragments()) {
      FragmentEntry our = ours.get(old.data());
      FragmentEntry other = others.get(old.data());
      boolean changed = our == null || !Objects.equals(our.deletions(), old.deletions());
      if (changed && (other == null || !Objects.equals(other.deletions(), old.deletions()))) {
        throw conflict(base.name());
      }
      if (our == null) {
        // A RESTORE may have put rows between those that I joined, and their order must stay.
        if (theirs.version().lastReplace() != base.version().lastReplace()) {
          throw conflict(base.name());
        }
        int from = next;
        while (next < mine.fragments().size()
            && !before.containsKey(mine.fragments().get(next).data())) {
          next++;
        }
        replacements.put(old.data(), mine.fragments().subList(from, next));
        continue;
      }
      // Only RESTORE puts fragments anywhere else.
      if (!mine.fragments().get(next++).data().equals(old.data())) {
        throw conflict(base.name());
      }
      if (other != null) {
        Map<Long, StoredFile> parts = new HashMap<>(our.indexes());
        parts.putAll(other.indexes());
        replacements.put(old.data(), List.of((changed ? our : other).withIndexes(parts)));
      }
    }
    List<FragmentEntry> merged = new ArrayList<>();
    for (FragmentEntry other : theirs.fragments()) {
      merged.addAll(replacements.getOrDefault(other.data(), List.of(other)));
    }
    merged.addAll(mine.fragments().subList(next, mine.fragments().size()));
    return List.copyOf(merged);
  }

  public static Map<StoredFile, FragmentEntry> byFile(TableState table) {
    Map<StoredFile, FragmentEntry> fragments = HashMap.newHashMap(table.fragments().size());
    table.fragments().forEach(fragment -> fragments.put(fragment.data(), fragment));
    return fragments;
  }

  private static void checkIndexNames(Snapshot snapshot) {
    Set<String> names = new HashSet<>();
    for (TableState table : snapshot.tables()) {
      for (IndexDefinition index : table.indexes()) {
        if (!index.isConstraint() && !names.add(Names.fold(index.name()))) {
          throw conflict(index.name());
        }
      }
    }
  }

  public static PlimsollException conflict(String name) {
    return new PlimsollException(
        ErrorCode.CONFLICT,
        "Another transaction changed "
            + Names.quote(name)
            + " first, so this one changed nothing and can be run again");
  }
}
