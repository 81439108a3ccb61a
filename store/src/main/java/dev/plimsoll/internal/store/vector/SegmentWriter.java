package dev.plimsoll.internal.store.vector;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.ListVector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.internal.store.file.SectionWriter;
import dev.plimsoll.internal.store.fragment.Fragment;
import dev.plimsoll.kernels.Kernels;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import dev.plimsoll.kernels.internal.CodeGroups;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.roaringbitmap.RoaringBitmap;

/**
 * Builds one {@link Segment} in passes over its rows: to sort out, sample, assign, order and
 * encode.
 */
public final class SegmentWriter {
  /** These bound the memory of a build, at a byte an element and eight a sampled one. */
  private static final int MAX_ELEMENTS = 48 << 20;

  private static final int MAX_SAMPLED_ELEMENTS = 3 << 20;
  private static final int ELEMENTS_PER_READ = 1 << 18;
  private static final int SAMPLES_PER_CLUSTER = 32;
  private static final int MAX_CLUSTERS = 512;
  private static final int OUTLIER_FACTOR = 32;

  /** Fewer rows are searched faster than clusters are chosen. */
  private static final int MIN_CLUSTERED_ROWS = 1024;

  /** {@link #MAX_ELEMENTS} keeps a segment within this. */
  private static final int ROW_BITS = 20;

  private static final int IRREGULAR = -1;
  private static final int UNDEFINED = -2;

  /** One thread's work on vectors. Rows count from the segment's first. */
  @FunctionalInterface
  private interface Visitor {
    void accept(int row, ListVector lists, int index);
  }

  private final Fragment fragment;
  private final Fragment.Column column;
  private final Workers workers;
  private final int from;
  private final int rows;
  private final int dimension;

  /** For each row its cluster, or why it has none. */
  private final int[] clusters;

  private SegmentWriter(Fragment fragment, Fragment.Column column, Workers workers, int from) {
    this.fragment = fragment;
    this.column = column;
    this.workers = workers;
    this.from = from;
    this.dimension = firstDimension();
    int left = fragment.rows() - from;
    // Short vectors take about as much for their headers as 64 elements do.
    this.rows = Math.ceilDiv(left, (int) Math.ceilDiv(left * (dimension + 64L), MAX_ELEMENTS));
    this.clusters = new int[rows];
  }

  public static void writeAll(
      Fragment fragment, Fragment.Column column, Workers workers, SectionWriter out) {
    for (int from = 0; from < fragment.rows(); ) {
      SegmentWriter writer = new SegmentWriter(fragment, column, workers, from);
      writer.write(out);
      from += writer.rows;
    }
  }

  /** A column of lists has the dimension of its first. */
  private int firstDimension() {
    int fixed = column.type().length();
    Workspace workspace = new Workspace(Kernels.best());
    for (int row = from; fixed <= 0 && row < fragment.rows(); row++) {
      workspace.reset();
      ListVector list = (ListVector) column.read(fragment.blockOf(row), row, 1, null, workspace);
      fixed = list.isNull(0) ? 0 : list.length(0);
    }
    if (fixed > CodeGroups.MAX_DIMENSION) {
      throw new PlimsollException(
          ErrorCode.LIMIT_EXCEEDED, "A vector index takes at most 65,536 dimensions, not " + fixed);
    }
    return Math.max(1, fixed);
  }

  private void write(SectionWriter out) {
    forEach(_ -> true, () -> (row, lists, index) -> clusters[row] = kindOf(lists, index));
    int regular = (int) Arrays.stream(clusters).filter(cluster -> cluster == 0).count();
    long[] centroids = regular == 0 ? new long[dimension] : cluster(regular);
    long[] starts = new long[centroids.length / dimension + 1];
    RoaringBitmap irregular = new RoaringBitmap();
    for (int row = 0; row < rows; row++) {
      if (clusters[row] >= 0) {
        starts[clusters[row] + 1]++;
      } else if (clusters[row] == IRREGULAR) {
        irregular.add(from + row);
      }
    }
    Arrays.parallelPrefix(starts, Long::sum);
    int[] positions = positions(centroids);
    int[] order = new int[regular];
    byte[] coarse = new byte[RowCodes.coarseBytes(dimension, regular)];
    long[] fine = new long[regular * RowCodes.fineWords(dimension)];
    forEach(
        row -> clusters[row] >= 0,
        () -> {
          double[] residual = new double[dimension];
          return (row, lists, index) -> {
            long[] vector = elements(lists);
            int at = lists.offset(index);
            int position = positions[row];
            order[position] = from + row;
            double largest =
                RowCodes.subtract(vector, at, centroids, clusters[row] * dimension, residual);
            double norm = RowCodes.regularNorm(vector, at, dimension);
            RowCodes.encode(residual, largest, norm, coarse, fine, position);
          };
        });
    Segment segment =
        new Segment(
            dimension,
            centroids,
            extents(starts, coarse, centroids),
            starts,
            order,
            irregular,
            new Segment.Records() {
              @Override
              public void readCoarse(int at, int bytes, byte[] target) {
                System.arraycopy(coarse, at, target, 0, bytes);
              }

              @Override
              public void readFine(int at, long[] target) {
                System.arraycopy(fine, at, target, 0, target.length);
              }
            },
            new Calibration(new long[0]));
    segment.write(out, coarse, fine, Calibrator.measure(segment, workers));
  }

  private int kindOf(ListVector lists, int index) {
    if (lists.isNull(index)) {
      return UNDEFINED;
    }
    if (lists.length(index) != dimension) {
      return IRREGULAR;
    }
    long[] vector = elements(lists);
    int at = lists.offset(index);
    boolean isRegular = !Double.isNaN(RowCodes.regularNorm(vector, at, dimension));
    for (int i = at;
        i < at + dimension && (!isRegular || lists.elements().presence() != null);
        i++) {
      if (lists.elements().isNull(i) || LaneOrder.isNaN(vector[i])) {
        return UNDEFINED;
      }
    }
    return isRegular ? 0 : IRREGULAR;
  }

  private long[] cluster(int regular) {
    int maxSamples = Math.clamp(MAX_SAMPLED_ELEMENTS / dimension, 1, regular);
    int count =
        regular < MIN_CLUSTERED_ROWS
            ? 1
            : Math.clamp(Math.min((int) Math.sqrt(regular), maxSamples / 16), 1, MAX_CLUSTERS);
    int samples = Math.min(maxSamples, SAMPLES_PER_CLUSTER * count);
    // Each row's place in the sample, which takes a random row from each stretch.
    int[] places = new int[rows];
    Arrays.fill(places, -1);
    int[] regularRows = IntStream.range(0, rows).filter(r -> clusters[r] == 0).toArray();
    SplittableRandom random = new SplittableRandom(regular);
    for (long i = 0; i < samples; i++) {
      places[
              regularRows[
                  (int) random.nextLong(i * regular / samples, (i + 1) * regular / samples)]] =
          (int) i;
    }
    long[] sample = new long[samples * dimension];
    forEach(
        row -> places[row] >= 0,
        () ->
            (row, lists, index) ->
                System.arraycopy(
                    elements(lists),
                    lists.offset(index),
                    sample,
                    places[row] * dimension,
                    dimension));
    Centroids centroids =
        Centroids.train(sample, withoutOutliers(sample, samples), dimension, count, workers);
    forEach(
        row -> count > 1 && clusters[row] >= 0,
        () -> {
          Centroids.Finder finder = centroids.newFinder();
          return (row, lists, index) ->
              clusters[row] = finder.nearest(elements(lists), lists.offset(index));
        });
    return centroids.values;
  }

  /**
   * Moves the ordinary vectors to the front of a sample, and counts them. One that is far longer
   * would drag a centroid away from all its other rows.
   */
  private int withoutOutliers(long[] sample, int samples) {
    double[] norms = new double[samples];
    Arrays.setAll(norms, i -> RowCodes.regularNorm(sample, i * dimension, dimension));
    // Positive floats order as their bits do.
    long[] lengths =
        Arrays.stream(norms)
            .filter(norm -> norm > 0)
            .mapToLong(Double::doubleToRawLongBits)
            .sorted()
            .toArray();
    double limit =
        lengths.length == 0
            ? 0
            : OUTLIER_FACTOR * Double.longBitsToDouble(lengths[lengths.length / 2]);
    int kept = 0;
    for (int i = 0; i < samples; i++) {
      if (norms[i] <= limit) {
        System.arraycopy(sample, i * dimension, sample, kept++ * dimension, dimension);
      }
    }
    return kept;
  }

  /** Orders the rows by cluster, and then by falling radius, so that a search can stop early. */
  private int[] positions(long[] centroids) {
    long[] keys = new long[rows];
    Arrays.fill(keys, Long.MAX_VALUE);
    forEach(
        row -> clusters[row] >= 0,
        () -> {
          double[] residual = new double[dimension];
          return (row, lists, index) -> {
            RowCodes.subtract(
                elements(lists),
                lists.offset(index),
                centroids,
                clusters[row] * dimension,
                residual);
            long falling =
                (long) Integer.MAX_VALUE - Float.floatToRawIntBits(RowCodes.radius(residual));
            keys[row] = (((long) clusters[row] << 31 | falling) << ROW_BITS) | row;
          };
        });
    Arrays.sort(keys);
    int[] positions = new int[rows];
    for (int i = 0; i < rows && keys[i] != Long.MAX_VALUE; i++) {
      positions[(int) keys[i] & ((1 << ROW_BITS) - 1)] = i;
    }
    return positions;
  }

  private long[] extents(long[] starts, byte[] coarse, long[] centroids) {
    int quads = CodeGroups.quads(dimension);
    long[] extents = new long[Segment.EXTENT_WORDS * (starts.length - 1)];
    for (int cluster = 0; cluster < starts.length - 1; cluster++) {
      double radius = 0;
      double least = Double.POSITIVE_INFINITY;
      double greatest = 0;
      for (int position = (int) starts[cluster]; position < starts[cluster + 1]; position++) {
        double norm = CodeGroups.get(coarse, quads, position, CodeGroups.Field.NORM);
        radius = Math.max(radius, CodeGroups.get(coarse, quads, position, CodeGroups.Field.RADIUS));
        least = Math.min(least, norm);
        greatest = Math.max(greatest, norm);
      }
      extents[Segment.EXTENT_WORDS * cluster] = Double.doubleToRawLongBits(radius);
      extents[Segment.EXTENT_WORDS * cluster + 1] = Double.doubleToRawLongBits(least);
      extents[Segment.EXTENT_WORDS * cluster + 2] = Double.doubleToRawLongBits(greatest);
      extents[Segment.EXTENT_WORDS * cluster + 3] =
          Double.doubleToRawLongBits(
              RowCodes.regularNorm(centroids, cluster * dimension, dimension));
    }
    return extents;
  }

  private static long[] elements(ListVector lists) {
    return ((FixedWidthVector) lists.elements()).longs();
  }

  private void forEach(IntPredicate wanted, Supplier<Visitor> visitors) {
    List<Integer> cuts = new ArrayList<>(List.of(from));
    for (int row = from; row < from + rows; cuts.add(row)) {
      int blockEnd = fragment.blockStart(fragment.blockOf(row) + 1);
      row =
          Math.min(
              Math.min(blockEnd, from + rows), row + Math.ceilDiv(ELEMENTS_PER_READ, dimension));
    }
    Workspace[] workspaces = new Workspace[workers.threads()];
    Arrays.setAll(workspaces, _ -> new Workspace(Kernels.best()));
    workers.forEach(
        cuts.size() - 1,
        (worker, task) -> {
          int first = cuts.get(task);
          int count = cuts.get(task + 1) - first;
          Workspace workspace = workspaces[worker];
          workspace.reset();
          long[] mask = workspace.mask(count, false);
          for (int i = 0; i < count; i++) {
            if (wanted.test(first - from + i)) {
              Masks.set(mask, i);
            }
          }
          if (Masks.isEmpty(mask, count)) {
            return;
          }
          ListVector lists =
              (ListVector) column.read(fragment.blockOf(first), first, count, mask, workspace);
          Visitor visitor = visitors.get();
          for (int i = Masks.next(mask, 0, count); i >= 0; i = Masks.next(mask, i + 1, count)) {
            visitor.accept(first - from + i, lists, i);
          }
        });
  }
}
