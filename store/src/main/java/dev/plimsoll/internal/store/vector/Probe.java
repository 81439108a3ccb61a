package dev.plimsoll.internal.store.vector;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** A cluster of one of a search's segments. */
record Probe(int scope, int cluster) {
  private static final int MIN_EARLY = 32;
  private static final int PER_TASK = 8;
  private static final Comparator<Probe> IN_MEMORY =
      Comparator.comparingInt(Probe::scope).thenComparingInt(Probe::cluster);

  /**
   * Orders probes as tasks. A sixteenth go first, those of the least ranks, after which a threshold
   * hardly falls. The rest follow as they lie in memory, which reads faster.
   */
  static List<List<Probe>> tasks(List<Probe> probes, ToDoubleFunction<Probe> rank) {
    long[] keys = new long[probes.size()];
    Arrays.setAll(keys, i -> NeighbourSearch.sortKey(rank.applyAsDouble(probes.get(i)), i));
    Arrays.sort(keys);
    List<List<Probe>> tasks = new ArrayList<>();
    boolean[] early = new boolean[keys.length];
    for (int i = 0; i < Math.min(keys.length, MIN_EARLY + keys.length / 16); i++) {
      early[(int) keys[i]] = true;
      tasks.add(List.of(probes.get((int) keys[i])));
    }
    List<Probe> rest = new ArrayList<>();
    for (int i = 0; i < keys.length; i++) {
      if (!early[i]) {
        rest.add(probes.get(i));
      }
    }
    rest.sort(IN_MEMORY);
    for (int from = 0; from < rest.size(); from += PER_TASK) {
      tasks.add(rest.subList(from, Math.min(rest.size(), from + PER_TASK)));
    }
    return tasks;
  }

  /** Returns a rank that puts probes in no particular order. */
  double scrambled() {
    return (scope * 1021 + cluster + 1) * 0x9e37_79b9;
  }
}
