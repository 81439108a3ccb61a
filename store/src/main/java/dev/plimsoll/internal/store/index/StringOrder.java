package dev.plimsoll.internal.store.index;

import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.sort.RadixSort;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;

/** Sorts distinct strings seven bytes at a time, going deeper only where they tie. */
final class StringOrder {
  private static final int PREFIX_BYTES = 7;

  private record Tie(int from, int to, int depth) {}

  private StringOrder() {}

  /** Returns the positions of the strings, in their order. */
  static int[] of(BytesVector strings) {
    long[] keys = new long[strings.size()];
    int[] items = IntStream.range(0, strings.size()).toArray();
    RadixSort sort = new RadixSort();
    Deque<Tie> ties = new ArrayDeque<>(List.of(new Tie(0, items.length, 0)));
    while (!ties.isEmpty()) {
      Tie tie = ties.pop();
      for (int i = tie.from(); i < tie.to(); i++) {
        keys[i] = prefix(strings, items[i], tie.depth());
      }
      sort.sort(keys, items, tie.from(), tie.to());
      for (int from = tie.from(), to = from; from < tie.to(); from = to) {
        while (to < tie.to() && keys[to] == keys[from]) {
          to++;
        }
        if (to - from > 1) {
          ties.push(new Tie(from, to, tie.depth() + PREFIX_BYTES));
        }
      }
    }
    return items;
  }

  /** The last byte counts the others, so a string comes before its extensions. */
  private static long prefix(BytesVector strings, int row, int depth) {
    int length = Math.min(PREFIX_BYTES, strings.length(row) - depth);
    long prefix = length;
    for (int i = 0; i < length; i++) {
      prefix |=
          (strings.heap()[strings.offset(row) + depth + i] & 0xffL) << (8 * (PREFIX_BYTES - i));
    }
    return prefix ^ Long.MIN_VALUE;
  }
}
