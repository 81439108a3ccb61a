package dev.plimsoll.internal.exec.rows;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.parallel.ParallelRanges;
import dev.plimsoll.internal.scan.Workers;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds the next of some keys that reaches a threshold, in logarithmic time. Each level holds the
 * maxima of blocks of the level below.
 */
public final class MaxTree {
  private static final int BLOCK_BITS = 3;
  private static final int BLOCK = 1 << BLOCK_BITS;

  private final long[][] levels;

  /**
   * For each block of keys, the greatest key from there to the end, which ends most searches early.
   */
  private final long[] ahead;

  /** Takes over the array, all of which are keys. */
  public MaxTree(long[] keys, Execution execution, Workers workers) {
    List<long[]> all = new ArrayList<>(List.of(keys));
    while (all.getLast().length > BLOCK) {
      long[] below = all.getLast();
      long[] level = new long[Math.ceilDiv(below.length, BLOCK)];
      ParallelRanges.forEach(
          execution,
          workers,
          level.length,
          Batch.DEFAULT_ROWS,
          (_, from, count, _) -> {
            for (int block = from; block < from + count; block++) {
              level[block] = max(below, block);
            }
          });
      all.add(level);
    }
    levels = all.toArray(long[][]::new);

    ahead = levels.length > 1 ? levels[1].clone() : new long[] {Long.MAX_VALUE};
    for (int block = ahead.length - 2; block >= 0; block--) {
      ahead[block] = Math.max(ahead[block], ahead[block + 1]);
    }
  }

  private static long max(long[] level, int block) {
    long max = Long.MIN_VALUE;
    for (int i = block << BLOCK_BITS, end = Math.min(level.length, i + BLOCK); i < end; i++) {
      max = Math.max(max, level[i]);
    }
    return max;
  }

  /**
   * Returns the first position from {@code from} on whose key is at least the threshold, or {@code
   * to}.
   */
  public int next(int from, int to, long threshold) {
    int level = 0;
    int node = from;
    while (((long) node << (BLOCK_BITS * level)) < to) {
      if (level == 1 && ahead[node] < threshold) {
        break;
      }
      if (levels[level][node] >= threshold) {
        if (level == 0) {
          return node;
        }
        level--;
        node <<= BLOCK_BITS;
      } else if ((++node & (BLOCK - 1)) == 0 && level + 1 < levels.length) {
        level++;
        node >>>= BLOCK_BITS;
      }
    }
    return to;
  }

  /**
   * Gives a position the least key. Threads may race here: keys only fall, so a stale maximum is
   * still an upper bound.
   */
  public void remove(int position) {
    levels[0][position] = Long.MIN_VALUE;
    for (int level = 1, node = position >>> BLOCK_BITS;
        level < levels.length;
        level++, node >>>= BLOCK_BITS) {
      long max = max(levels[level - 1], node);
      if (max == levels[level][node]) {
        return;
      }
      levels[level][node] = max;
    }
  }
}
