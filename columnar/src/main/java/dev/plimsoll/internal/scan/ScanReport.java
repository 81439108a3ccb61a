package dev.plimsoll.internal.scan;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What a scan or an operator did, for EXPLAIN and for the user. Threads share it. */
public final class ScanReport {
  private final Map<String, Long> counts = new TreeMap<>();
  private final Set<String> notes = new LinkedHashSet<>();
  private final Set<String> notices = new LinkedHashSet<>();

  /**
   * Adds to a figure, such as {@code row groups skipped by statistics}. Call it per morsel, not per
   * row.
   */
  public synchronized void count(String what, long amount) {
    counts.merge(what, amount, Long::sum);
  }

  /** Records a choice, such as the index that was used. */
  public synchronized void note(String note) {
    notes.add(note);
  }

  /** Records something that the user is told even without EXPLAIN, such as lines passed over. */
  public synchronized void notice(String notice) {
    notices.add(notice);
  }

  public synchronized Map<String, Long> counts() {
    return new TreeMap<>(counts);
  }

  public synchronized List<String> notes() {
    return List.copyOf(notes);
  }

  public synchronized List<String> notices() {
    return List.copyOf(notices);
  }
}
