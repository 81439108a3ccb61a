package dev.plimsoll.internal.store.vector;

import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.kernels.internal.CodeGroups;
import java.util.SplittableRandom;

/**
 * Lloyd's k-means. It compares quantized vectors, which is fast and gives the same clusters on
 * every machine. A vector that misses its nearest centroid only slows a search.
 */
final class Centroids {
  private static final int ROUNDS = 8;
  private static final int ROWS_PER_TASK = 256;

  /** The bits of each centroid's elements. */
  final long[] values;

  final int count;
  private final int dimension;
  private final long[] mean;
  private final byte[] coarse;

  private Centroids(long[] values, int count, long[] mean) {
    this.values = values;
    this.count = count;
    this.mean = mean;
    this.dimension = mean.length;
    this.coarse = new byte[RowCodes.coarseBytes(dimension, count)];
    long[] fine = new long[count * RowCodes.fineWords(dimension)];
    double[] residual = new double[dimension];
    for (int i = 0; i < count; i++) {
      double largest = RowCodes.subtract(values, i * dimension, mean, 0, residual);
      RowCodes.encode(residual, largest, 0, coarse, fine, i);
    }
  }

  /** Clusters the first {@code rows} vectors of a sample, of which there is at least one. */
  static Centroids train(long[] sample, int rows, int dimension, int count, Workers workers) {
    SplittableRandom random = new SplittableRandom(rows);
    int[] clusters = new int[rows];
    long[] mean = means(sample, clusters, dimension, 1, random);
    long[] seeds = new long[count * dimension];
    for (int i = 0; i < count; i++) {
      int row = (int) ((long) i * rows / count);
      System.arraycopy(sample, row * dimension, seeds, i * dimension, dimension);
    }
    Centroids centroids = new Centroids(count == 1 ? mean : seeds, count, mean);
    for (int round = 0; round < ROUNDS && count > 1; round++) {
      Centroids current = centroids;
      workers.forEach(
          Math.ceilDiv(rows, ROWS_PER_TASK),
          (_, task) -> {
            Finder finder = current.newFinder();
            for (int row = task * ROWS_PER_TASK;
                row < Math.min(rows, (task + 1) * ROWS_PER_TASK);
                row++) {
              clusters[row] = finder.nearest(sample, row * dimension);
            }
          });
      centroids = new Centroids(means(sample, clusters, dimension, count, random), count, mean);
    }
    return centroids;
  }

  /** An empty cluster starts again at a random vector. */
  private static long[] means(
      long[] sample, int[] clusters, int dimension, int count, SplittableRandom random) {
    double[] sums = new double[count * dimension];
    int[] sizes = new int[count];
    for (int row = 0; row < clusters.length; row++) {
      sizes[clusters[row]]++;
      for (int i = 0; i < dimension; i++) {
        sums[clusters[row] * dimension + i] += Double.longBitsToDouble(sample[row * dimension + i]);
      }
    }
    long[] means = new long[sums.length];
    for (int cluster = 0; cluster < count; cluster++) {
      int spare = random.nextInt(clusters.length) * dimension;
      for (int i = 0, at = cluster * dimension; i < dimension; i++, at++) {
        means[at] =
            sizes[cluster] == 0
                ? sample[spare + i]
                : Double.doubleToRawLongBits(sums[at] / sizes[cluster]);
      }
    }
    return means;
  }

  Finder newFinder() {
    return new Finder();
  }

  /** One thread's search for the nearest centroid. */
  final class Finder {
    private final QueryLevels levels = new QueryLevels(dimension);
    private final int groups = Math.ceilDiv(count, CodeGroups.ROWS);
    private final int[] dots = new int[groups * CodeGroups.ROWS];
    private final float[] scores = new float[dots.length];

    int nearest(long[] vector, int at) {
      levels.set(vector, at, mean, 0);
      levels.estimate(coarse, groups, dots, scores);
      int best = 0;
      float least = Float.POSITIVE_INFINITY;
      for (int i = 0; i < count; i++) {
        if (scores[i] < least) {
          least = scores[i];
          best = i;
        }
      }
      return best;
    }
  }
}
