package dev.plimsoll.internal.formats.parquet;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.LaneVector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.Kernels;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * One thread's view of a float column that is in no list: its values beside what the file says of
 * them.
 */
public final class StoredFloats {
  private final ParquetFile file;
  private final Node.Leaf leaf;
  private final ColumnReader reader;
  private final Workspace workspace = new Workspace(Kernels.best());

  private StoredFloats(ParquetFile file, Node.Leaf leaf) {
    this.file = file;
    this.leaf = leaf;
    this.reader = new ColumnReader(file, leaf, new Workspace(Kernels.best()));
  }

  /**
   * Returns the float columns and struct members of a file. Filters on those are what readers push
   * down.
   */
  public static List<StoredFloats> of(ParquetSource source) {
    return source.file().schema().leaves().stream()
        .filter(leaf -> leaf.type().isFloat() && leaf.repetition() == 0)
        .map(leaf -> new StoredFloats(source.file(), leaf))
        .toList();
  }

  public DataType type() {
    return leaf.type();
  }

  public int groupCount() {
    return file.groupCount();
  }

  public Claim ofChunk(int group) {
    return new Claims(file, leaf).ofChunk(group);
  }

  /** Returns the claims of the page index in row order, or nothing if there is none. */
  public List<Claim> ofPages(int group) {
    return checked(group, () -> new Claims(file, leaf).ofPages(group));
  }

  /** Lends a consumer the values, NULLs included, of the rows that a claim is about. */
  public void forEach(int group, Claim rows, Consumer<LaneVector> consumer) {
    for (long first = rows.from(); first < rows.to(); first += Batch.DEFAULT_ROWS) {
      int count = (int) Math.min(Batch.DEFAULT_ROWS, rows.to() - first);
      workspace.reset();
      consumer.accept(
          (LaneVector)
              reader.readFlat(group, first, count, workspace.mask(count, true), workspace));
    }
  }

  /**
   * Returns whether a reader may conclude from a chunk's dictionary that no value has these bits.
   */
  public boolean dictionaryLacks(int group, long lane) {
    return Pruner.isWhollyCoded(file.chunk(group, leaf))
        && reader.dictionary(group) instanceof LaneVector entries
        && Arrays.stream(entries.lanes(), 0, entries.size()).noneMatch(entry -> entry == lane);
  }

  /**
   * Returns whether a reader may conclude from a chunk's bloom filter that no value has these bits.
   */
  public boolean bloomLacks(int group, long lane) {
    return checked(
        group,
        () -> {
          BloomFilter bloom = BloomFilter.read(file, group, leaf);
          return bloom != null && !bloom.mayHoldLane(lane);
        });
  }

  private <T> T checked(int group, Supplier<T> read) {
    try {
      return read.get();
    } catch (ContentException fault) {
      throw file.error(fault, group, leaf);
    }
  }
}
