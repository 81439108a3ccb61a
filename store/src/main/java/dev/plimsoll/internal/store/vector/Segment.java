package dev.plimsoll.internal.store.vector;

import dev.plimsoll.internal.formats.io.Input;
import dev.plimsoll.internal.formats.io.Prefetcher;
import dev.plimsoll.internal.store.file.CheckedFile;
import dev.plimsoll.internal.store.file.Section;
import dev.plimsoll.internal.store.file.SectionWriter;
import dev.plimsoll.kernels.LaneFormat;
import dev.plimsoll.kernels.internal.CodeGroups;
import dev.plimsoll.kernels.internal.MappedCopy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.roaringbitmap.RoaringBitmap;

/**
 * The clusters of some neighbouring rows of a fragment. Records lie in the order of the clusters.
 * Rows that are neither in a cluster nor irregular have no distance to anything.
 *
 * @param centroids the bits of their elements
 * @param extents for each cluster, the bits of its greatest radius, its least norm, its greatest,
 *     and its centroid's
 * @param starts each cluster's first position, and then the number of positions
 * @param rows each position's row in the fragment
 * @param irregular the rows that no bound can rule out: huge, tiny or of another dimension
 */
public record Segment(
    int dimension,
    long[] centroids,
    long[] extents,
    long[] starts,
    int[] rows,
    RoaringBitmap irregular,
    Records records,
    Calibration calibration) {
  static final int EXTENT_WORDS = 4;
  private static final int SECTIONS = 8;

  /** The coarse and the fine records, in a file or in arrays. */
  interface Records {
    void readCoarse(int from, int bytes, byte[] out);

    void readFine(int from, long[] out);
  }

  private record Stored(Section coarse, Section fine) implements Records {
    @Override
    public void readCoarse(int from, int bytes, byte[] out) {
      try {
        MappedCopy.copy(coarse.slice(from, bytes), 0, out, 0, bytes);
      } catch (RuntimeException e) {
        throw coarse.file().explain("its codes", e);
      }
    }

    @Override
    public void readFine(int from, long[] out) {
      try {
        LaneFormat.INT64.widen(fine.slice(8L * from, 8L * out.length), 0, out, 0, out.length);
      } catch (RuntimeException e) {
        throw fine.file().explain("its codes", e);
      }
    }
  }

  /** Reads the groups that hold some positions, from the first of a group. */
  void readCoarse(int first, int count, byte[] out) {
    records.readCoarse(
        RowCodes.coarseBytes(dimension, first), RowCodes.coarseBytes(dimension, count), out);
  }

  void readFine(int position, long[] out) {
    records.readFine(position * out.length, out);
  }

  boolean isRemote() {
    return records instanceof Stored stored && stored.coarse.file().isRemote();
  }

  /** Shows where a cluster lies. Each fine record would otherwise take a round trip. */
  void locate(int cluster, Prefetcher.Sink sink) {
    if (records instanceof Stored(Section coarse, Section fine)) {
      int from = RowCodes.coarseBytes(dimension, start(cluster) & -CodeGroups.ROWS);
      int to = RowCodes.coarseBytes(dimension, start(cluster + 1));
      sink.add(coarse.file(), coarse.offset() + from, to - from);
      long bytes = 8L * RowCodes.fineWords(dimension);
      sink.add(fine.file(), fine.offset() + bytes * start(cluster), bytes * size(cluster));
    }
  }

  int size(int cluster) {
    return start(cluster + 1) - start(cluster);
  }

  int clusters() {
    return starts.length - 1;
  }

  int start(int cluster) {
    return (int) starts[cluster];
  }

  double radius(int cluster) {
    return Double.longBitsToDouble(extents[EXTENT_WORDS * cluster]);
  }

  double norm(int cluster, boolean greatest) {
    return Double.longBitsToDouble(extents[EXTENT_WORDS * cluster + (greatest ? 2 : 1)]);
  }

  double centroidNorm(int cluster) {
    return Double.longBitsToDouble(extents[EXTENT_WORDS * cluster + 3]);
  }

  /** Returns the middle of the clusters' greatest norms. */
  double typicalNorm() {
    long[] norms = new long[clusters()];
    Arrays.setAll(norms, cluster -> extents[EXTENT_WORDS * cluster + 2]);
    // The bits of lengths order them.
    Arrays.sort(norms);
    return Double.longBitsToDouble(norms[norms.length / 2]);
  }

  void write(SectionWriter out, byte[] coarse, long[] fine, long[] shares) {
    for (long[] words : List.of(centroids, extents, starts, shares)) {
      out.put(LaneFormat.INT64, words, words.length);
      out.endSection();
    }
    out.put(rows, rows.length);
    out.endSection();
    out.put(irregular);
    out.endSection();
    out.put(coarse, 0, coarse.length);
    out.endSection();
    out.put(LaneFormat.INT64, fine, fine.length);
    out.endSection();
  }

  /** Reads the segments of a fragment with so many rows. Their records stay in the file. */
  public static List<Segment> readAll(CheckedFile file, int fragmentRows) {
    for (int first = 0; file.isRemote() && first < Section.count(file); first += SECTIONS) {
      long from = Section.of(file, first).offset();
      file.prefetch(List.of(new Input.Range(from, Section.of(file, first + 6).offset() - from)));
    }
    List<Segment> segments = new ArrayList<>();
    for (int first = 0; first < Section.count(file); first += SECTIONS) {
      segments.add(read(file, first, fragmentRows));
    }
    return segments;
  }

  private static Segment read(CheckedFile file, int first, int fragmentRows) {
    long[] centroids = longs(Section.of(file, first));
    long[] extents = longs(Section.of(file, first + 1));
    long[] starts = longs(Section.of(file, first + 2));
    int clusters = starts.length - 1;
    int dimension = centroids.length / Math.max(1, clusters);
    boolean valid = starts[0] == 0 && extents.length == EXTENT_WORDS * clusters;
    for (int cluster = 0; cluster < clusters; cluster++) {
      valid &= starts[cluster] <= starts[cluster + 1];
    }
    file.require(valid && starts[clusters] <= fragmentRows, "its clusters do not fit its rows");
    int[] rows = new int[(int) starts[clusters]];
    Section.of(file, first + 4).copy(0, 4L * rows.length).asIntBuffer().get(rows);
    file.require(
        Arrays.stream(rows).allMatch(row -> row >= 0 && row < fragmentRows),
        "a row is not one of its fragment's");
    Section irregular = Section.of(file, first + 5);
    Stored records = new Stored(Section.of(file, first + 6), Section.of(file, first + 7));
    file.require(
        records.coarse.length() == RowCodes.coarseBytes(dimension, rows.length),
        "its codes do not fit its rows");
    return new Segment(
        dimension,
        centroids,
        extents,
        starts,
        rows,
        irregular.bitmap(0, irregular.length(), fragmentRows),
        records,
        new Calibration(longs(Section.of(file, first + 3))));
  }

  private static long[] longs(Section section) {
    var bytes = section.copy(0, section.length()).asLongBuffer();
    long[] words = new long[bytes.remaining()];
    bytes.get(words);
    return words;
  }
}
