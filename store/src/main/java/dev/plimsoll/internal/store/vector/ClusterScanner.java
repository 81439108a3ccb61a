package dev.plimsoll.internal.store.vector;

import dev.plimsoll.kernels.Masks;
import dev.plimsoll.kernels.internal.CodeGroups;
import dev.plimsoll.kernels.internal.CodeGroups.Field;
import org.jspecify.annotations.Nullable;

/** One thread's reader of clusters, which bounds each row's score as {@link SegmentQuery} says. */
final class ClusterScanner {
  private static final int BYTES_PER_READ = 16 << 10;

  /** Takes the rows that the coarse codes do not rule out. */
  interface Sink {
    /** Returns the score above which no row is wanted. It never grows. */
    double threshold();

    void accept(int position, double lowest, double highest);

    /** Notes that so many more rows have been ruled in or out, with and without reading them. */
    void passed(int read, int unread);
  }

  private final int quads;
  private final QueryLevels levels;
  private final byte[] coarse;
  private final long[] fine;
  private final int[] dots;
  private final float[] bounds;

  ClusterScanner(int dimension) {
    quads = CodeGroups.quads(dimension);
    levels = new QueryLevels(dimension);
    dots = new int[CodeGroups.ROWS * Math.ceilDiv(BYTES_PER_READ, CodeGroups.bytes(quads))];
    bounds = new float[dots.length];
    coarse = new byte[RowCodes.coarseBytes(dimension, dots.length)];
    fine = new long[RowCodes.fineWords(dimension)];
  }

  /** Reads the rows of a cluster that a mask of the fragment's rows allows; null allows all. */
  void scan(SegmentQuery query, int cluster, long @Nullable [] allowed, Sink sink) {
    Segment segment = query.segment;
    int start = segment.start(cluster);
    int end = segment.start(cluster + 1);
    if (start == end || query.rulesOut(cluster, segment.radius(cluster), sink.threshold())) {
      sink.passed(0, end - start);
      return;
    }
    levels.set(query.vector, 0, segment.centroids(), cluster * segment.dimension());
    // Groups take no notice of clusters, so the first and the last may have rows of others.
    for (int first = start & -CodeGroups.ROWS; first < end; first += dots.length) {
      int count = Math.min(dots.length, end - first);
      segment.readCoarse(first, count, coarse);
      SegmentQuery.Reach reach = query.reach(sink.threshold());
      levels.lowerBounds(reach, coarse, Math.ceilDiv(count, CodeGroups.ROWS), dots, bounds);
      float limit = levels.limit(reach);
      for (int i = next(limit, Math.max(0, start - first), count);
          i < count;
          i = next(limit, i + 1, count)) {
        if (allowed == null || Masks.get(allowed, segment.rows()[first + i])) {
          refine(query, first, i, sink);
        }
      }
      boolean done = query.rulesOut(cluster, field(count - 1, Field.RADIUS), sink.threshold());
      sink.passed(first + count - Math.max(first, start), done ? end - first - count : 0);
      if (done) {
        return;
      }
    }
  }

  private int next(float limit, int from, int count) {
    for (int i = from; i < count; i++) {
      if (bounds[i] <= limit) {
        return i;
      }
    }
    return count;
  }

  private double field(int row, Field field) {
    return CodeGroups.get(coarse, quads, row, field);
  }

  private void refine(SegmentQuery query, int first, int row, Sink sink) {
    double norm = field(row, Field.NORM);
    if (norm == 0 && query.metric == Metric.COSINE) {
      return;
    }
    query.segment.readFine(first + row, fine);
    double product = field(row, Field.STEP) * levels.product(dots[row], fine);
    double radius = field(row, Field.RADIUS);
    double squared = levels.radius * levels.radius + radius * radius - 2 * product;
    double error = RowCodes.fineError(fine);
    double miss =
        2 * (levels.radius * error + levels.error * (radius + error))
            + query.slack(levels.radius + radius + error, norm);
    sink.accept(first + row, query.score(squared - miss, norm), query.score(squared + miss, norm));
  }
}
