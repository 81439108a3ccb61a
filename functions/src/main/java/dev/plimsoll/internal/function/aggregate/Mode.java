package dev.plimsoll.internal.function.aggregate;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.ValueOrder;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The commonest value; among equally common ones, the first in row order. */
final class Mode implements ValueCollector.Finisher {
  private static final int MAX_SLOTS = 1 << 30;

  @Override
  public void append(Vector values, int[] rows, VectorBuilder out) {
    out.append(values, rows[0]);
  }

  @Override
  public boolean picksCommonest() {
    return true;
  }

  /** Counts the values in a hash table, and returns the rows of the commonest. */
  @Override
  public int[] relevantRows(Vector values) {
    int size = values.size();
    // A slot holds the first row of a value, plus one.
    int[] slots = new int[Integer.highestOneBit(Math.min(size, MAX_SLOTS / 4)) * 4];
    int[] firsts = new int[size];
    int[] counts = new int[size];
    int most = 0;
    for (int row = 0; row < size; row++) {
      int slot = (int) ValueOrder.hash(values, row) & (slots.length - 1);
      while (slots[slot] != 0 && ValueOrder.compare(values, row, values, slots[slot] - 1) != 0) {
        slot = (slot + 1) & (slots.length - 1);
      }
      slots[slot] = slots[slot] == 0 ? row + 1 : slots[slot];
      firsts[row] = slots[slot] - 1;
      most = Math.max(most, ++counts[firsts[row]]);
    }
    int found = 0;
    for (int row = 0; row < size; row++) {
      int count = counts[firsts[row]];
      firsts[found] = row;
      found += count == most ? 1 : 0;
    }
    return Arrays.copyOf(firsts, found == most && hasOneSpelling(values, firsts[0]) ? 1 : found);
  }

  /** Returns whether all values that equal a row's have its bits, so that any of them will do. */
  private static boolean hasOneSpelling(Vector values, int row) {
    DataType type = values.type();
    if (type.isFloat()) {
      return Math.abs(((FixedWidthVector) values).getDouble(row)) > 0;
    }
    return type.hasOneSpelling();
  }

  @Override
  public Accumulator.Sliding sliding() {
    return new Frame();
  }

  /** A value in a frame, with its rows in ascending order. */
  private static final class Tally {
    final Vector values;
    final NavigableSet<Integer> rows = new TreeSet<>();
    int place;

    /** Grows with the count, and then falls with the first row: the mode has the greatest. */
    long priority;

    Tally(Vector values) {
      this.values = values;
    }
  }

  /** Keeps the values' tallies in a binary heap. */
  private static final class Frame implements Accumulator.Sliding {
    private final Map<RowKey, Tally> tallies = new HashMap<>();
    private final List<Tally> heap = new ArrayList<>();

    @Override
    public void add(Vector[] arguments, int row) {
      if (arguments[0].isNull(row)) {
        return;
      }
      Tally tally =
          tallies.computeIfAbsent(new RowKey(arguments[0], row), key -> new Tally(key.values));
      if (tally.rows.isEmpty()) {
        tally.place = heap.size();
        heap.add(tally);
      }
      tally.rows.add(row);
      sift(tally, tally.place);
    }

    @Override
    public void remove(Vector[] arguments, int row) {
      if (arguments[0].isNull(row)) {
        return;
      }
      RowKey key = new RowKey(arguments[0], row);
      Tally tally = requireNonNull(tallies.get(key));
      tally.rows.remove(row);
      if (!tally.rows.isEmpty()) {
        sift(tally, tally.place);
        return;
      }
      tallies.remove(key);
      Tally last = heap.removeLast();
      if (tally.place < heap.size()) {
        sift(last, tally.place);
      }
    }

    /** Moves a tally from a place in the heap to where it belongs. */
    private void sift(Tally tally, int from) {
      tally.priority = ((long) tally.rows.size() << 32) - tally.rows.getFirst();
      int place = from;
      for (;
          place > 0 && heap.get((place - 1) / 2).priority < tally.priority;
          place = (place - 1) / 2) {
        put(heap.get((place - 1) / 2), place);
      }
      for (int child = 2 * place + 1; child < heap.size(); child = 2 * place + 1) {
        if (child + 1 < heap.size() && heap.get(child + 1).priority > heap.get(child).priority) {
          child++;
        }
        if (heap.get(child).priority <= tally.priority) {
          break;
        }
        put(heap.get(child), place);
        place = child;
      }
      put(tally, place);
    }

    private void put(Tally tally, int place) {
      heap.set(place, tally);
      tally.place = place;
    }

    @Override
    public void appendResult(VectorBuilder out) {
      if (heap.isEmpty()) {
        out.appendNull();
      } else {
        out.append(heap.getFirst().values, heap.getFirst().rows.getFirst());
      }
    }
  }

  /** A row, as a key by its value. */
  private record RowKey(Vector values, int row) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof RowKey key
          && ValueOrder.compare(values, row, key.values, key.row) == 0;
    }

    @Override
    public int hashCode() {
      return (int) ValueOrder.hash(values, row);
    }
  }
}
