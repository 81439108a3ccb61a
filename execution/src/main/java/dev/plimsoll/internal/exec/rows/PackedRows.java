package dev.plimsoll.internal.exec.rows;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.DictionaryColumn;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.spill.SpillFile;
import dev.plimsoll.kernels.Masks;
import dev.plimsoll.kernels.internal.OutOfLine;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A batch of rows that waits in little room, in memory or in a file. Fixed-width values, the
 * lengths of strings and dictionary codes are bit-packed into one array of words.
 */
public final class PackedRows {
  /**
   * Where a column is.
   *
   * @param numbers its values, lengths or codes, unless its part is the whole column
   * @param presence where its mask is among the words, or -1
   * @param part which of the parts has its bytes or all of it, or -1
   * @param entries its dictionary, which stays in memory
   */
  private record Place(
      DataType type,
      @Nullable PackedColumn numbers,
      int presence,
      int part,
      @Nullable BytesVector entries) {}

  private final int rows;
  private final List<Place> places = new ArrayList<>();

  /** The last has the words. There are none here once they are spilled. */
  private final List<Vector> parts = new ArrayList<>();

  private int wordCount;
  private SpillFile.@Nullable Block block;
  private int[] partSizes = {};

  /**
   * Copies the rows {@code picked[0]} to {@code picked[rows - 1]}. Rows that are to be spilled must
   * not keep their dictionaries.
   */
  public PackedRows(
      List<Vector> columns,
      int[] picked,
      int rows,
      boolean keepsDictionaries,
      Workspace workspace) {
    this.rows = rows;
    long[] words = workspace.longs(columns.size() * (rows + Masks.words(rows) + 1));
    for (Vector column : columns) {
      places.add(OutOfLine.get(() -> pack(column, picked, keepsDictionaries, words, workspace)));
    }
    parts.add(
        new FixedWidthVector(DataType.BIGINT, wordCount, null, Arrays.copyOf(words, wordCount)));
  }

  private Place pack(
      Vector column, int[] picked, boolean keepsDictionary, long[] words, Workspace workspace) {
    DataType type = column.type();
    DictionaryColumn coded = keepsDictionary ? DictionaryColumn.of(column) : null;
    long[] numbers;
    int part = -1;
    if (column instanceof FixedWidthVector values) {
      numbers = Vectors.gather(values.longs(), picked, rows, workspace);
    } else if (coded != null) {
      numbers = codes(coded.codes(), picked, workspace.longs(rows));
    } else {
      Vector copy = new VectorBuilder(type, rows).appendRows(column, picked, 0, rows).build();
      part = parts.size();
      if (!(copy instanceof BytesVector strings)) {
        parts.add(copy);
        return new Place(type, null, -1, part, null);
      }
      numbers = strings.spans();
      long[] whole = {Span.of(0, toLengths(numbers))};
      parts.add(new BytesVector(DataType.BLOB, 1, null, whole, strings.heap()));
    }
    PackedColumn packing =
        Objects.requireNonNullElse(
            PackedColumn.of(new FixedWidthVector(DataType.BIGINT, rows, null, numbers), wordCount),
            new PackedColumn(0, Long.SIZE, wordCount));
    packing.pack(numbers, rows, words);
    wordCount = packing.wordsUpTo(rows);
    long[] presence = column.presence();
    int mask = presence == null ? -1 : wordCount;
    if (presence != null) {
      System.arraycopy(
          Vectors.gatherBits(presence, picked, rows, workspace), 0, words, mask, Masks.words(rows));
      wordCount += Masks.words(rows);
    }
    return new Place(
        type, packing, mask, part, coded == null ? null : (BytesVector) coded.entries());
  }

  private long[] codes(int[] codes, int[] picked, long[] out) {
    for (int i = 0; i < rows; i++) {
      out[i] = codes[picked[i]];
    }
    return out;
  }

  /** Returns their total. */
  private int toLengths(long[] spans) {
    int total = 0;
    for (int row = 0; row < rows; row++) {
      spans[row] = Span.length(spans[row]);
      total += (int) spans[row];
    }
    return total;
  }

  public int rows() {
    return rows;
  }

  /** Returns the bytes that it holds in memory, leaving out dictionaries. */
  public long retainedBytes() {
    long bytes = 0;
    for (Vector part : parts) {
      bytes += Vectors.retainedBytes(part);
    }
    return bytes;
  }

  /** Moves the rows to a file. */
  public void spill(SpillFile file) {
    block = file.writeDense(rows, parts);
    partSizes = parts.stream().mapToInt(Vector::size).toArray();
    parts.clear();
  }

  /** Returns a batch that unpacks each column into the workspace when it is asked for. */
  public Batch read(SpillFile file, Workspace workspace) {
    IntFunction<Vector> part =
        index ->
            block == null
                ? parts.get(index)
                : file.read(block, index, 0, partSizes[index], workspace);
    long[] words =
        ((FixedWidthVector) part.apply(Math.max(parts.size(), partSizes.length) - 1)).longs();
    return new Batch(
        rows,
        workspace.mask(rows, true),
        places.size(),
        (column, _) -> unpack(places.get(column), words, part, workspace));
  }

  private Vector unpack(Place place, long[] words, IntFunction<Vector> part, Workspace workspace) {
    PackedColumn packing = place.numbers;
    if (packing == null) {
      return part.apply(place.part);
    }
    long[] numbers = packing.unpack(words, packing.firstWord(), 0, rows, workspace.longs(rows));
    long[] presence = place.presence < 0 ? null : workspace.mask(rows);
    if (presence != null) {
      System.arraycopy(words, place.presence, presence, 0, Masks.words(rows));
    }
    if (place.entries != null) {
      return BytesVector.decode(
          place.entries, narrow(numbers, workspace.ints(rows)), rows, presence, workspace);
    }
    if (place.part < 0) {
      return new FixedWidthVector(place.type, rows, presence, numbers);
    }
    BytesVector whole = (BytesVector) part.apply(place.part);
    return new BytesVector(
        place.type, rows, presence, toSpans(numbers, whole.offset(0)), whole.heap());
  }

  private int[] narrow(long[] numbers, int[] out) {
    for (int row = 0; row < rows; row++) {
      out[row] = (int) numbers[row];
    }
    return out;
  }

  private long[] toSpans(long[] lengths, int start) {
    for (int row = 0, at = start; row < rows; row++) {
      int length = (int) lengths[row];
      lengths[row] = Span.of(at, length);
      at += length;
    }
    return lengths;
  }
}
