package dev.plimsoll.internal.store.vector;

import dev.plimsoll.kernels.Distance;
import dev.plimsoll.kernels.DistanceMeter;
import dev.plimsoll.kernels.Kernels;
import java.util.Arrays;

/**
 * A query as one segment sees it, with the bounds on its scores.
 *
 * <p>Let p and r be the residuals of the query and a row, and D their squared distance, which is
 * |p|² + |r|² - 2 p·r. If the codes miss r by e and the levels miss p by f, then by Cauchy and
 * Schwarz their product misses p·r by at most |p||e| + |f|(|r| + |e|).
 *
 * <p>Rounding adds less than {@link #SLACK} times (|p| + |r| + |e|)², and for an angle or a product
 * as much again of the norms. The stored lengths are floats, which costs 2^-22 of that. Rounding
 * the result to FLOAT costs as much, and arithmetic in doubles the dimension times 2^-50.
 */
final class SegmentQuery {
  private static final double SLACK = 0x1p-19;

  /**
   * The slack of the coarse test, times |p|² + |r|² + |e|², which is at least a third of the square
   * of their sum. It is computed in floats: eight roundings of terms that come to at most four
   * times that square cost a second {@link #SLACK}. For the norms' terms they cost less.
   */
  static final double COARSE_SLACK = 8 * SLACK;

  /** Covers lengths and distances that vanish as floats. */
  private static final double TINY = 0x1p-230;

  final Segment segment;
  final Metric metric;

  /**
   * For an angle or a product it is scaled to the length of the rows, which tightens the bounds.
   */
  final long[] vector;

  private final double norm;
  private final double scale;
  private final double[] distances;

  /** For each cluster, its centroid's score. */
  final double[] scores;

  SegmentQuery(Segment segment, Metric metric, long[] query, double queryNorm) {
    this.segment = segment;
    this.metric = metric;
    double typical = metric == Metric.EUCLIDEAN ? 0 : segment.typicalNorm();
    this.scale = typical == 0 ? 1 : typical / queryNorm;
    this.norm = scale * queryNorm;
    this.vector = new long[query.length];
    Arrays.setAll(
        vector, i -> Double.doubleToRawLongBits(scale * Double.longBitsToDouble(query[i])));
    int clusters = segment.clusters();
    int[] offsets = new int[clusters];
    Arrays.setAll(offsets, cluster -> cluster * query.length);
    this.distances =
        new DistanceMeter(Kernels.best(), Distance.EUCLIDEAN, query.length)
            .measure(segment.centroids(), offsets, vector, new int[clusters], clusters);
    this.scores = new double[clusters];
    for (int cluster = 0; cluster < clusters; cluster++) {
      double score = score(distances[cluster] * distances[cluster], segment.centroidNorm(cluster));
      scores[cluster] = Double.isFinite(score) ? score : 0;
    }
  }

  /** Returns the clusters, nearest first. */
  int[] order() {
    long[] keys = new long[scores.length];
    Arrays.setAll(keys, cluster -> NeighbourSearch.sortKey(scores[cluster], cluster));
    Arrays.sort(keys);
    return Arrays.stream(keys).mapToInt(key -> (int) key).toArray();
  }

  /** Returns the score of a row at a squared distance. A zero row's angle is not finite. */
  double score(double squared, double rowNorm) {
    return switch (metric) {
      case EUCLIDEAN -> squared;
      case COSINE -> (squared - norm * norm - rowNorm * rowNorm) / (2 * norm * rowNorm);
      case PRODUCT -> (squared - norm * norm - rowNorm * rowNorm) / (2 * scale);
    };
  }

  /** A squared distance, as a polynomial in a row's norm. */
  record Reach(double constant, double linear, double quadratic) {
    double at(double rowNorm) {
      return constant + rowNorm * (linear + quadratic * rowNorm);
    }
  }

  /** Returns the squared distance beyond which a row scores more, with the slack of the norms. */
  Reach reach(double score) {
    double wide = 1 + 4 * SLACK;
    if (metric == Metric.EUCLIDEAN || Double.isInfinite(score)) {
      return new Reach(score + TINY, 0, 0);
    }
    return metric == Metric.COSINE
        ? new Reach(wide * norm * norm + TINY, 2 * norm * Math.clamp(score, -2, 2), wide)
        : new Reach(wide * norm * norm + TINY + 2 * scale * score, 0, wide);
  }

  /**
   * Returns how far rounding may move a squared distance, given the sum of the residuals' lengths.
   */
  double slack(double lengths, double rowNorm) {
    double norms = metric == Metric.EUCLIDEAN ? 0 : norm + rowNorm;
    return SLACK * (lengths * lengths + norms * norms) + TINY;
  }

  /**
   * Returns whether the triangle inequality puts a cluster's rows within a radius above a score.
   */
  boolean rulesOut(int cluster, double radius, double score) {
    double gap = Math.max(0, distances[cluster] - radius);
    double greatest = segment.norm(cluster, true);
    // The squared distance is convex in the norm, so it is greatest at an end.
    Reach reach = reach(score);
    return gap * gap - slack(distances[cluster] + radius, greatest)
        > Math.max(reach.at(segment.norm(cluster, false)), reach.at(greatest));
  }
}
