package dev.plimsoll.internal.store.vector;

import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.kernels.internal.CodeGroups;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** Makes a {@link Calibration} by exact searches for some of a segment's own vectors. */
final class Calibrator {
  private static final int SAMPLES = 100;
  private static final long ALL = Double.doubleToRawLongBits(1);

  private Calibrator() {}

  static long[] measure(Segment segment, Workers workers) {
    if (segment.clusters() == 1) {
      return new long[0];
    }
    int[] samples = new SplittableRandom(0).ints(SAMPLES, 0, segment.rows().length).toArray();
    long[] tables = new long[Calibration.size()];
    for (Metric metric : Metric.values()) {
      long[][] byRank = new long[SAMPLES][];
      workers.forEach(SAMPLES, (_, i) -> byRank[i] = neighbours(segment, metric, samples[i]));
      for (int table = 0; table < Calibration.RANKS; table++) {
        int rank = 1 << table;
        // The bits of shares order them.
        long[] shares =
            Arrays.stream(byRank)
                .flatMapToLong(each -> Arrays.stream(each).limit(rank))
                .sorted()
                .toArray();
        for (int i = 0; i < Calibration.QUANTILES; i++) {
          tables[Calibration.start(metric, table) + i] =
              shares.length == 0 ? ALL : shares[i * shares.length / Calibration.QUANTILES];
        }
      }
    }
    return tables;
  }

  /** Returns for a vector's neighbours, nearest first, the share of the rows read before each. */
  private static long[] neighbours(Segment segment, Metric metric, int own) {
    long[] vector = decode(segment, own);
    double norm = RowCodes.regularNorm(vector, 0, vector.length);
    if (!(norm > 0)) {
      return new long[0];
    }
    NeighbourSearch search =
        new NeighbourSearch(
            List.of(new NeighbourSearch.Scope(segment, null, 1)),
            metric,
            Calibration.MAX_RANK + 1,
            Double.NEGATIVE_INFINITY,
            Double.POSITIVE_INFINITY,
            false);
    search.search(vector, norm, 1, Workers.serial());
    double[] before = new double[segment.clusters()];
    double rows = 0;
    for (int cluster : search.query(0).order()) {
      before[cluster] = rows / segment.rows().length;
      rows += segment.size(cluster);
    }
    return search.nearestFirst().stream()
        .filter(row -> row.position() != own)
        .limit(Calibration.MAX_RANK)
        .mapToLong(row -> Double.doubleToRawLongBits(before[clusterAt(segment, row.position())]))
        .toArray();
  }

  private static int clusterAt(Segment segment, int position) {
    int cluster = 0;
    while (segment.start(cluster + 1) <= position) {
      cluster++;
    }
    return cluster;
  }

  private static long[] decode(Segment segment, int position) {
    int dimension = segment.dimension();
    byte[] coarse = new byte[RowCodes.coarseBytes(dimension, 1)];
    long[] fine = new long[RowCodes.fineWords(dimension)];
    segment.readCoarse(position & -CodeGroups.ROWS, 1, coarse);
    segment.readFine(position, fine);
    return RowCodes.decode(
        coarse,
        position % CodeGroups.ROWS,
        fine,
        segment.centroids(),
        clusterAt(segment, position) * dimension,
        dimension);
  }
}
