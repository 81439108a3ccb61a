package dev.plimsoll.internal.diff;

import dev.plimsoll.internal.columnar.Value;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Pairs up the rows that one source has more of, which come sorted so that partners are close. */
final class Pairing {
  private static final int MAX_WAITING = 4096;

  private record Surplus(List<Value> row, long copies) {}

  private final List<Integer> keys;
  private final Consumer<Difference> out;

  /** Related rows, all from one source. Copies are positive for the first source. */
  private final Deque<Surplus> waiting = new ArrayDeque<>();

  Pairing(List<Integer> keys, Consumer<Difference> out) {
    this.keys = keys;
    this.out = out;
  }

  void add(List<Value> row, long copies) {
    long left = copies;
    while (left != 0 && !waiting.isEmpty()) {
      Surplus last = waiting.getLast();
      List<Gap> gaps =
          IntStream.range(0, row.size())
              .mapToObj(i -> Gap.between(last.row.get(i).vector(), 0, row.get(i).vector(), 0))
              .toList();
      if (!areRelated(gaps)) {
        finish();
      } else if (Long.signum(last.copies) == Long.signum(left)) {
        break;
      } else {
        long paired = Math.min(Math.abs(left), Math.abs(last.copies));
        out.accept(
            left > 0
                ? new Difference(row, last.row, gaps, paired)
                : new Difference(last.row, row, gaps, paired));
        waiting.removeLast();
        if (Math.abs(last.copies) > paired) {
          waiting.add(new Surplus(last.row, last.copies + Long.signum(left) * paired));
        }
        left -= Long.signum(left) * paired;
      }
    }
    if (left != 0) {
      waiting.add(new Surplus(row, left));
    }
    if (waiting.size() > MAX_WAITING) {
      reportFirst();
    }
  }

  private boolean areRelated(List<Gap> gaps) {
    return keys.isEmpty()
        ? gaps.stream().allMatch(Gap::near)
        : keys.stream().allMatch(key -> gaps.get(key).kind().compareTo(Gap.Kind.ZERO_SIGN) <= 0);
  }

  /** Reports the rows that found no partner. */
  void finish() {
    while (!waiting.isEmpty()) {
      reportFirst();
    }
  }

  private void reportFirst() {
    Surplus alone = waiting.removeFirst();
    out.accept(
        alone.copies > 0
            ? new Difference(alone.row, List.of(), List.of(), alone.copies)
            : new Difference(List.of(), alone.row, List.of(), -alone.copies));
  }
}
