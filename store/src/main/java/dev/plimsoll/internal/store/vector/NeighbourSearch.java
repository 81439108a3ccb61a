package dev.plimsoll.internal.store.vector;

import dev.plimsoll.internal.formats.io.Prefetcher;
import dev.plimsoll.internal.scan.NeighbourIndex;
import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * One search over segments. It reads no vector: once k rows are known to score at most some
 * threshold, the rows that are known to score above it are ruled out. The nearest clusters are read
 * first, so that the threshold falls early, and an approximate search leaves out the farther ones.
 */
public final class NeighbourSearch {
  /** A search with less to read than this is over before another thread wakes. */
  private static final long ELEMENTS_PER_THREAD = 1 << 19;

  /** Measuring scattered rows costs as much as a scan once they are this share of all. */
  private static final double MAX_SHARE = 1.0 / 12;

  /** With a candidate for so many elements, a search has cost about a hundredth of a scan. */
  private static final int ELEMENTS_PER_CANDIDATE = 1 << 14;

  private static final int MAX_CANDIDATES = 1 << 20;

  /**
   * A segment, and which of its fragment's rows count.
   *
   * @param allowed null for all
   * @param allowedShare about what share of the segment's rows that is
   */
  public record Scope(Segment segment, long @Nullable [] allowed, double allowedShare) {
    int allowedIn(int cluster) {
      if (allowed == null) {
        return segment.size(cluster);
      }
      int count = 0;
      for (int at = segment.start(cluster); at < segment.start(cluster + 1); at++) {
        count += Masks.get(allowed, segment.rows()[at]) ? 1 : 0;
      }
      return count;
    }
  }

  /** A row that may be wanted, with the bounds on its score. */
  record Candidate(int scope, int position, double lowest, double highest) {}

  private final List<Scope> scopes;
  private final Metric metric;
  private final int count;
  private final double lowest;
  private final double highest;
  private final boolean mayGiveUp;
  private final List<SegmentQuery> queries = new ArrayList<>();
  private final List<Candidate> candidates = new ArrayList<>();

  /** The best rows that are sure to be in the range, the worst of them first. */
  private final PriorityQueue<Candidate> best =
      new PriorityQueue<>(Comparator.comparingLong(each -> key(-each.highest)));

  /** About how many allowed rows have been ruled in or out. */
  private final DoubleAdder passed = new DoubleAdder();

  private long nextReview;
  private volatile double threshold;
  private volatile boolean givenUp;

  NeighbourSearch(
      List<Scope> scopes, Metric metric, int count, double low, double high, boolean mayGiveUp) {
    this.scopes = scopes;
    this.metric = metric;
    this.count = count;
    this.lowest = low;
    this.highest = high;
    this.threshold = high;
    this.mayGiveUp = mayGiveUp;
    double elements = 0;
    for (Scope scope : scopes) {
      elements +=
          scope.allowedShare * scope.segment.rows().length * (scope.segment.dimension() + 8);
    }
    this.nextReview =
        2L * count + Math.clamp((long) elements / ELEMENTS_PER_CANDIDATE, 256, MAX_CANDIDATES);
  }

  /**
   * Returns for each scope the rows of its clusters that may be wanted. Returns null if the bounds
   * do not hold for the query, if they leave so many rows that it {@code mayGiveUp}, or if rows
   * without a distance are wanted too.
   */
  public static @Nullable List<RoaringBitmap> run(
      List<Scope> scopes, NeighbourIndex.Query query, boolean mayGiveUp, Workers workers) {
    long[] vector = query.vector();
    Metric metric = Metric.of(query.distance());
    double norm = RowCodes.regularNorm(vector, 0, vector.length);
    if (Double.isNaN(norm)
        || (norm == 0 && metric != Metric.EUCLIDEAN)
        || scopes.stream().anyMatch(scope -> scope.segment.dimension() != vector.length)) {
      return null;
    }
    double low = Metric.score(query.distance(), query.low());
    double high = Metric.score(query.distance(), query.high());
    boolean flips = NeighbourIndex.isSimilarity(query.distance());
    NeighbourSearch search =
        new NeighbourSearch(
            scopes, metric, query.count(), flips ? high : low, flips ? low : high, mayGiveUp);
    search.search(vector, norm, query.recall(), workers);
    return search.givenUp || (!query.hasRange() && !search.isFull()) ? null : search.rows();
  }

  /** Returns a key that orders by a score's first 32 bits, and then by an index. */
  static long sortKey(double score, int index) {
    return (key(score) & (-1L << 32)) | index;
  }

  private static long key(double score) {
    return LaneOrder.FLOAT.key(Double.doubleToRawLongBits(score));
  }

  void search(long[] vector, double norm, double recall, Workers workers) {
    SegmentQuery[] seen = new SegmentQuery[scopes.size()];
    long centroids = scopes.stream().mapToLong(scope -> scope.segment.centroids().length).sum();
    forWork(8 * centroids, workers)
        .forEach(
            seen.length,
            (_, i) -> seen[i] = new SegmentQuery(scopes.get(i).segment, metric, vector, norm));
    queries.addAll(Arrays.asList(seen));
    List<Probe> near = new ArrayList<>();
    List<Probe> far = new ArrayList<>();
    for (int scope = 0; scope < seen.length; scope++) {
      int[] order =
          recall < 1
              ? seen[scope].order()
              : IntStream.range(0, seen[scope].scores.length).toArray();
      int reached = reached(scopes.get(scope), order, recall);
      for (int i = 0; i < order.length; i++) {
        (i < reached ? near : far).add(new Probe(scope, order[i]));
      }
    }
    scan(near, vector.length, workers);
    if (!isFull()) {
      scan(far, vector.length, workers);
    }
  }

  /**
   * Returns how many of the nearest clusters give the recall. A filter may leave fewer rows near
   * the query than elsewhere, so the least share that it leaves of those read sets the rank.
   */
  private int reached(Scope scope, int[] order, double recall) {
    Segment segment = scope.segment;
    double allowedShare = scope.allowedShare;
    int passed = 0;
    for (int i = 0, read = 0; i < order.length; i++) {
      long rank = (long) Math.ceil(count / allowedShare);
      double share = segment.calibration().share(metric, rank, recall);
      if (share >= 1) {
        break;
      }
      if (passed >= count && read > share * segment.rows().length) {
        return i;
      }
      read += segment.size(order[i]);
      passed += scope.allowedIn(order[i]);
      if (passed >= count) {
        allowedShare = Math.min(allowedShare, (double) passed / read);
      }
    }
    return order.length;
  }

  private static Workers forWork(long elements, Workers workers) {
    workers.checkCancelled();
    return elements < 2 * ELEMENTS_PER_THREAD ? Workers.serial() : workers;
  }

  private void scan(List<Probe> probes, int dimension, Workers workers) {
    long rows = 0;
    for (Probe probe : probes) {
      rows += scopes.get(probe.scope()).segment.size(probe.cluster());
    }
    // A range has no threshold to lower, so its first clusters serve as a sample.
    List<List<Probe>> tasks =
        Probe.tasks(
            probes,
            count > 0 ? probe -> query(probe.scope()).scores[probe.cluster()] : Probe::scrambled);
    Prefetcher prefetcher =
        scopes.stream().anyMatch(scope -> scope.segment.isRemote())
            ? new Prefetcher(
                tasks.size(), (task, sink) -> tasks.get(task).forEach(probe -> locate(probe, sink)))
            : null;
    ClusterScanner[] scanners = new ClusterScanner[workers.threads()];
    forWork(rows * dimension, workers)
        .forEach(
            tasks.size(),
            (worker, task) -> {
              if (givenUp) {
                return;
              }
              if (prefetcher != null) {
                prefetcher.reach(task);
              }
              if (scanners[worker] == null) {
                scanners[worker] = new ClusterScanner(dimension);
              }
              for (Probe probe : tasks.get(task)) {
                scanners[worker].scan(
                    query(probe.scope()),
                    probe.cluster(),
                    scopes.get(probe.scope()).allowed,
                    new Collector(probe.scope()));
              }
            });
  }

  private void locate(Probe probe, Prefetcher.Sink sink) {
    SegmentQuery query = query(probe.scope());
    if (!query.rulesOut(probe.cluster(), query.segment.radius(probe.cluster()), threshold)) {
      query.segment.locate(probe.cluster(), sink);
    }
  }

  /** It hands rows over in batches, or threads would queue where most rows are candidates. */
  private final class Collector implements ClusterScanner.Sink {
    private final int scope;
    private final List<Candidate> found = new ArrayList<>(0);

    Collector(int scope) {
      this.scope = scope;
    }

    @Override
    public double threshold() {
      return threshold;
    }

    @Override
    public void accept(int position, double low, double high) {
      if (low <= threshold && high >= lowest) {
        found.add(new Candidate(scope, position, low, high));
      }
    }

    @Override
    public void passed(int read, int unread) {
      // What is left of the nearest clusters is like what was read, and unlike those ruled out.
      passed.add((count > 0 ? read : read + unread) * scopes.get(scope).allowedShare);
      if (!found.isEmpty()) {
        addAll(found);
        found.clear();
      }
    }
  }

  private synchronized void addAll(List<Candidate> rows) {
    rows.forEach(this::add);
    if (givenUp || (mayGiveUp && candidates.size() >= nextReview && isHopeless())) {
      givenUp = true;
      threshold = Double.NEGATIVE_INFINITY;
    }
  }

  private void add(Candidate row) {
    candidates.add(row);
    if (count > 0 && row.lowest > lowest && row.highest < threshold) {
      best.add(row);
      if (best.size() > count) {
        best.remove();
      }
      threshold = isFull() ? best.element().highest : highest;
    }
  }

  /** Drops the candidates that have been ruled out since, and judges by those that are left. */
  private boolean isHopeless() {
    candidates.removeIf(row -> row.lowest > threshold);
    long left = candidates.size();
    if (left < nextReview * 3 / 4) {
      return false;
    }
    nextReview += left / 2;
    return left > MAX_CANDIDATES || left > MAX_SHARE * passed.sum();
  }

  private synchronized boolean isFull() {
    return count > 0 && best.size() == count;
  }

  /** Returns the rows that are left, by their estimated scores. */
  List<Candidate> nearestFirst() {
    return candidates.stream()
        .filter(row -> row.lowest <= threshold)
        .sorted(Comparator.comparingLong(row -> key(row.lowest + row.highest)))
        .toList();
  }

  SegmentQuery query(int scope) {
    return queries.get(scope);
  }

  private List<RoaringBitmap> rows() {
    List<RoaringBitmap> rows = new ArrayList<>();
    scopes.forEach(_ -> rows.add(new RoaringBitmap()));
    for (Candidate row : candidates) {
      if (row.lowest <= threshold) {
        rows.get(row.scope).add(scopes.get(row.scope).segment.rows()[row.position]);
      }
    }
    return rows;
  }
}
