package dev.plimsoll.internal.store.fragment;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.columnar.CanIgnoreReturnValue;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.EncodedColumn;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.domain.Key;
import dev.plimsoll.internal.domain.RowFilter;
import dev.plimsoll.internal.formats.io.Prefetcher;
import dev.plimsoll.internal.store.block.Block;
import dev.plimsoll.internal.store.file.CheckedFile;
import dev.plimsoll.internal.store.file.FileCache;
import dev.plimsoll.internal.store.log.ColumnDefinition;
import dev.plimsoll.internal.store.log.FragmentEntry;
import dev.plimsoll.internal.store.log.StoredColumn;
import dev.plimsoll.kernels.Comparison;
import dev.plimsoll.kernels.Magnitudes;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An open fragment of either storage format. What is parsed or verified once is kept, so that a
 * later scan only decodes. Threads share it.
 */
public final class Fragment {
  public static final int MAX_ROWS = FragmentEntry.MAX_ROWS;

  static final int BLOCK_ROWS = 1 << 14;

  private final CheckedFile file;
  private final int[] blockStarts;
  private final Map<Integer, FragmentFile.ColumnOutline> outlines = new HashMap<>();
  private final Map<Integer, Column> columns = new ConcurrentHashMap<>();

  private Fragment(CheckedFile file, FragmentFile content) {
    this.file = file;
    int[] blockRows = content.blockRows();
    this.blockStarts = new int[blockRows.length + 1];
    for (int block = 0; block < blockRows.length; block++) {
      int rows = blockRows[block];
      file.require(
          rows > 0 && rows <= MAX_ROWS - blockStarts[block], "a block has an impossible length");
      blockStarts[block + 1] = blockStarts[block] + rows;
    }
    content.columns().forEach(outline -> outlines.put(outline.id(), outline));
  }

  /** Returns whether a fragment is in storage format 1, which is not compressed. */
  public static boolean isFormat1(FragmentEntry entry) {
    return entry.data().name().endsWith("." + ArrowFragmentFile.EXTENSION);
  }

  @CanIgnoreReturnValue
  public static Fragment of(FragmentEntry entry, FileCache files) {
    CheckedFile file = files.open(entry.data());
    Fragment fragment =
        file.view(
            0,
            Fragment.class,
            _ ->
                new Fragment(
                    file,
                    isFormat1(entry)
                        ? new ArrowFragmentFile(file)
                        : new EncodedFragmentFile(file)));
    file.require(
        fragment.rows() == entry.rows(), "it does not have the rows that the log gives it");
    return fragment;
  }

  /** Returns what a fragment's column may hold. It is opened only if the log does not tell. */
  public static Domain bounds(FragmentEntry entry, StoredColumn column, FileCache files) {
    Domain known = FragmentSummary.bounds(entry, column);
    return known != null ? known : of(entry, files).column(column).bounds();
  }

  /** Starts to open the fragments and deletions of a remote table, all at once. */
  public static void prefetch(List<FragmentEntry> entries, FileCache files) {
    if (files.isRemote()) {
      for (FragmentEntry entry : entries) {
        files.prefetch(entry.data(), () -> of(entry, files));
        FragmentEntry.Deletions.layers(entry.deletions())
            .forEach(layer -> files.prefetch(layer.file()));
      }
    }
  }

  public int rows() {
    return blockStarts[blockCount()];
  }

  public int blockCount() {
    return blockStarts.length - 1;
  }

  /** Returns a block's first row, or the number of rows for the block after the last. */
  public int blockStart(int block) {
    return blockStarts[block];
  }

  public int blockOf(int row) {
    int found = Arrays.binarySearch(blockStarts, row);
    return found >= 0 ? found : -found - 2;
  }

  /** Returns a table's column. One that was added after this fragment is NULL throughout. */
  public Column column(StoredColumn column) {
    Column known = columns.get(column.id());
    if (known == null || !known.definition.equals(column.definition())) {
      FragmentFile.ColumnOutline outline = outlines.get(column.id());
      file.require(
          outline == null || outline.shape() == FragmentFile.shapeOf(column.type()),
          "a column does not have the type that the log gives it");
      known = new Column(column.definition(), outline);
      columns.put(column.id(), known);
    }
    return known;
  }

  /** Returns whether a block's statistics allow a row that passes a filter on a table's columns. */
  public boolean mayMatch(int block, RowFilter filter, List<StoredColumn> current) {
    return filter.mayMatch(
        (position, domain) -> domain.overlaps(column(current.get(position)).zone(block)));
  }

  /** Returns whether the file holds a column that the table has dropped. */
  public boolean holdsMoreThan(List<StoredColumn> current) {
    return current.stream().filter(column -> outlines.containsKey(column.id())).count()
        < outlines.size();
  }

  /** One column of the fragment. */
  public final class Column {
    private final ColumnDefinition definition;
    private final DataType type;

    /** Null if the fragment lacks the column. */
    private final FragmentFile.@Nullable ColumnOutline outline;

    private final @Nullable SoftSlots<Block> blocks;
    private final UnaryOperator<RuntimeException> explain;
    private volatile @Nullable List<Domain> zones;
    private volatile @Nullable Domain bounds;

    private Column(ColumnDefinition definition, FragmentFile.@Nullable ColumnOutline outline) {
      this.definition = definition;
      this.type = definition.type();
      this.outline = outline;
      this.blocks =
          outline == null ? null : new SoftSlots<>(blockCount(), outline.blocks().apply(type));
      this.explain =
          failure -> file.explain("the column " + Names.quote(definition.name()), failure);
    }

    public DataType type() {
      return type;
    }

    /** Returns about how many bytes a row takes in a vector. */
    public long bytesPerRow() {
      return Math.max(rawBytes(type), outline == null ? 0 : outline.vectorBytes() / rows());
    }

    /** Returns how many bytes the column takes in the file. */
    public long storedBytes() {
      return outline == null ? 0 : outline.storedBytes();
    }

    /** Shows where some blocks lie in the file, and perhaps the parts that all blocks share. */
    public void locate(int from, int to, boolean withParts, Prefetcher.Sink sink) {
      MemorySegment places = outline == null ? MemorySegment.NULL : outline.places();
      int chunks = (int) (places.byteSize() / Long.BYTES);
      IntStream.concat(
              IntStream.range(from, Math.min(to, chunks)),
              IntStream.range(withParts ? blockCount() : chunks, chunks))
          .mapToObj(chunk -> EncodedFragmentFile.place(places, chunk))
          .forEach(place -> sink.add(file, place.offset(), place.length()));
    }

    /** Starts to fetch all of a remote column. */
    public void prefetch() {
      if (file.isRemote()) {
        new Prefetcher(1, (_, sink) -> locate(0, blockCount(), true, sink)).reach(0);
      }
    }

    /** Returns a block's cascade of codecs. */
    public String describe(int block) {
      try {
        return blocks == null ? "absent" : blocks.get(block).describe();
      } catch (RuntimeException e) {
        throw explain.apply(e);
      }
    }

    static long rawBytes(DataType type) {
      return type.id() == TypeId.ARRAY ? type.length() * rawBytes(type.element()) : Long.BYTES;
    }

    /** Returns what a block may hold. */
    public Domain zone(int block) {
      if (outline == null) {
        return Domain.ONLY_NULL;
      }
      byte[] zoneBytes = outline.zones();
      List<Domain> known = zones;
      if (known == null) {
        known =
            file.reading(
                "its statistics",
                () ->
                    ZoneWriter.read(
                        ByteBuffer.wrap(zoneBytes).order(ByteOrder.LITTLE_ENDIAN),
                        type,
                        blockCount()));
        zones = known;
      }
      return known.get(block);
    }

    private EncodedColumn.Zone statistics(int block, int count) {
      return new EncodedColumn.Zone() {
        @Override
        public OptionalLong extremeKey(boolean greatest) {
          if (count < blockStarts[block + 1] - blockStarts[block] || !zone(block).hasValues()) {
            return OptionalLong.empty();
          }
          List<Domain.Range> ranges = zone(block).ranges();
          return OptionalLong.of(
              greatest ? ranges.getLast().lastLongKey() : ranges.getFirst().firstLongKey());
        }

        @Override
        public boolean mayHold(long lowKey, long highKey) {
          return zone(block)
              .overlaps(Domain.between(new Key.FixedWidth(lowKey), new Key.FixedWidth(highKey)));
        }

        @Override
        public @Nullable Magnitudes magnitudes() {
          byte[] all = requireNonNull(outline).magnitudes();
          return all.length < (block + 1) * MagnitudeWriter.BYTES_PER_BLOCK
              ? null
              : MagnitudeWriter.read(all, block);
        }
      };
    }

    /** Returns what the fragment may hold. */
    private Domain bounds() {
      Domain known = bounds;
      if (known == null) {
        known = hull(blockCount(), this::zone);
        bounds = known;
      }
      return known;
    }

    /**
     * Reads rows of one block. At least the {@code wanted} ones are right, and null wants them all.
     */
    public Vector read(
        int block, int firstRow, int count, long @Nullable [] wanted, Workspace workspace) {
      if (blocks == null) {
        return Vectors.nulls(type, count, workspace);
      }
      try {
        return blocks.get(block).read(firstRow - blockStarts[block], count, wanted, workspace);
      } catch (RuntimeException e) {
        throw explain.apply(e);
      }
    }

    /** Returns rows of one block without decoding them, as {@link Batch.Loader#encoded} asks. */
    public @Nullable EncodedColumn encoded(
        int block, int firstRow, int count, long[] wanted, boolean withZone, Workspace workspace) {
      Block.Slice slice =
          new Block.Slice(
              firstRow - blockStarts[block],
              count,
              withZone ? statistics(block, count) : null,
              explain,
              workspace);
      try {
        return blocks == null ? null : blocks.get(block).encoded(slice, wanted);
      } catch (RuntimeException e) {
        throw explain.apply(e);
      }
    }
  }

  /** Returns a domain of one range, and perhaps NaN and NULL, that holds some such domains. */
  public static Domain hull(int count, IntFunction<Domain> parts) {
    Domain all = Domain.NONE;
    for (int part = 0; part < count; part++) {
      all = all.union(parts.apply(part));
      List<Domain.Range> ranges = all.ranges();
      // Only the last range stays apart: it may be NaN's.
      if (ranges.size() > 2) {
        Key from = ranges.getFirst().from();
        Key to = requireNonNull(ranges.get(ranges.size() - 2).to());
        all = all.union(Domain.between(from, null).intersect(Domain.compare(Comparison.LESS, to)));
      }
    }
    return all;
  }
}
