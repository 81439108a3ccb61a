package dev.plimsoll.kernels;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/**
 * Exact search among vectors that lie one after another in a {@link FloatColumn}.
 *
 * <p>A vector whose distance is undefined, as with a NaN in it or a cosine with a zero vector, is
 * never a neighbour and lies in no range.
 */
public final class VectorSearch {
  /** A vector that was found. */
  public record Neighbour(int row, double distance) {}

  private static final Comparator<Neighbour> NEAREST_FIRST =
      Comparator.<Neighbour>comparingLong(neighbour -> key(neighbour.distance()))
          .thenComparingInt(Neighbour::row);

  private static final int BLOCK_ELEMENTS = 4096;

  private final FloatColumn elements;
  private final int dimension;
  private final Distance distance;

  /** Takes each {@code dimension} elements as one row. */
  public VectorSearch(FloatColumn elements, int dimension, Distance distance) {
    if (dimension < 1 || elements.rows() % dimension != 0) {
      throw new IllegalArgumentException(
          elements.rows() + " floats are not a whole number of vectors of dimension " + dimension);
    }
    this.elements = elements;
    this.dimension = dimension;
    this.distance = distance;
  }

  /** Returns the number of vectors. */
  public int rows() {
    return elements.rows() / dimension;
  }

  /** Returns up to {@code k} vectors, nearest first. Ties keep their order. */
  public List<Neighbour> nearest(FloatColumn query, int k) {
    return nearest(query, k, everyRow());
  }

  /** Returns up to {@code k} of the vectors in a mask, nearest first. Ties keep their order. */
  public List<Neighbour> nearest(FloatColumn query, int k, long[] filter) {
    if (k < 0) {
      throw new IllegalArgumentException("The number of neighbours cannot be " + k);
    }
    PriorityQueue<Neighbour> farthestFirst = new PriorityQueue<>(NEAREST_FIRST.reversed());
    scan(
        query,
        filter,
        (row, measured) -> {
          if (farthestFirst.size() < k) {
            farthestFirst.add(new Neighbour(row, measured));
          } else if (k > 0 && measured < farthestFirst.element().distance()) {
            farthestFirst.remove();
            farthestFirst.add(new Neighbour(row, measured));
          }
        });
    return farthestFirst.stream().sorted(NEAREST_FIRST).toList();
  }

  /**
   * Tests {@code lower <= distance < upper} for each vector. An undefined distance or a NaN bound
   * gives NULL.
   */
  public Truth within(FloatColumn query, double lower, double upper) {
    double[] measured = new double[rows()];
    Arrays.fill(measured, Double.NaN);
    scan(query, everyRow(), (row, value) -> measured[row] = value);
    FloatColumn distances = FloatColumn.of(measured).on(elements.kernels());
    return distances
        .compare(Comparison.GREATER_OR_EQUAL, lower)
        .and(distances.compare(Comparison.LESS, upper));
  }

  private interface Visitor {
    void visit(int row, double distance);
  }

  private void scan(FloatColumn query, long[] filter, Visitor visitor) {
    if (query.rows() != dimension) {
      throw new IllegalArgumentException(
          "The query has dimension " + query.rows() + ", but the vectors have " + dimension);
    }
    int rows = rows();
    FloatColumn.requireMask(filter, rows);
    DistanceMeter meter = new DistanceMeter(elements.kernels(), distance, dimension);
    long[] target = new long[dimension];
    int[] picked = new int[Math.max(1, BLOCK_ELEMENTS / dimension)];
    int[] starts = new int[picked.length];
    int[] targetStarts = new int[picked.length];
    long[] block = new long[picked.length * dimension];
    Arrays.setAll(starts, i -> i * dimension);
    query.widen(0, target, 0, dimension);
    int row = Masks.next(filter, 0, rows);
    while (row >= 0) {
      int count = 0;
      for (; row >= 0 && count < picked.length; row = Masks.next(filter, row + 1, rows)) {
        elements.widen(row * dimension, block, starts[count], dimension);
        picked[count++] = row;
      }
      double[] measured = meter.measure(block, starts, target, targetStarts, count);
      for (int i = 0; i < count; i++) {
        if (!Double.isNaN(measured[i])) {
          visitor.visit(picked[i], measured[i]);
        }
      }
    }
  }

  private long[] everyRow() {
    return Masks.fill(new long[Masks.words(rows())], rows(), true);
  }

  private static long key(double distance) {
    return LaneOrder.FLOAT.key(Double.doubleToRawLongBits(distance));
  }
}
