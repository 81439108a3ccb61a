package dev.plimsoll.internal.store.fragment;

import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.formats.GrowableBytes;
import dev.plimsoll.internal.store.block.ColumnEncoder;
import dev.plimsoll.internal.store.block.DictionaryBudget;
import dev.plimsoll.internal.store.codec.BlockOutput;
import dev.plimsoll.internal.store.codec.Codec;
import dev.plimsoll.internal.store.log.StoredColumn;
import dev.plimsoll.kernels.LaneFormat;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One column of a fragment that is being written: its statistics, and the chunks of bytes that its
 * blocks and shared parts become. Blocks wait here, so that several lie together in the file.
 */
final class ColumnChunks implements ColumnEncoder.Parts {
  /** Appends bytes to the file at a multiple of eight, and returns their place. */
  interface Sink {
    long write(byte[] chunk);
  }

  private final StoredColumn column;
  private final Sink sink;
  private final ColumnEncoder encoder;
  private final ZoneWriter zones = new ZoneWriter();
  private final @Nullable MagnitudeWriter magnitudes;
  private final List<byte[]> waiting = new ArrayList<>();
  private final GrowableBytes blockPlaces = new GrowableBytes();
  private final GrowableBytes partPlaces = new GrowableBytes();
  private long vectorBytes;
  private long storedBytes;

  ColumnChunks(StoredColumn column, @Nullable Codec forced, DictionaryBudget budget, Sink sink) {
    this.column = column;
    this.sink = sink;
    this.encoder = ColumnEncoder.of(column.type(), new ColumnEncoder.Options(forced, budget, this));
    this.magnitudes = column.type().id() == TypeId.DOUBLE ? new MagnitudeWriter() : null;
  }

  void append(Vector vector, int from, int count, Workspace workspace) {
    encoder.append(vector, from, count, workspace);
    zones.add(vector, from, count, workspace);
    if (magnitudes != null) {
      magnitudes.add((FixedWidthVector) vector, from, count, workspace);
    }
  }

  long blockBytes() {
    return encoder.blockBytes();
  }

  /** Encodes the block, and returns its size. */
  int endBlock(boolean last, BlockOutput scratch) {
    zones.endZone();
    if (magnitudes != null) {
      magnitudes.endBlock();
    }
    scratch.clear();
    vectorBytes += encoder.endBlock(scratch, last);
    waiting.add(scratch.toArray());
    return scratch.size();
  }

  void flush() {
    for (byte[] block : waiting) {
      blockPlaces.put(LaneFormat.INT64, store(block));
    }
    waiting.clear();
  }

  private long store(byte[] chunk) {
    storedBytes += chunk.length;
    return sink.write(chunk);
  }

  @Override
  public int reserve() {
    partPlaces.zeros(Long.BYTES);
    return partPlaces.size() / Long.BYTES - 1;
  }

  @Override
  public void write(int number, BlockOutput content) {
    LaneFormat.INT64.put(store(content.toArray()), partPlaces.array(), number * Long.BYTES);
  }

  void summarize(GrowableBytes summary) {
    FragmentSummary.add(summary, column, zones.finishHull());
  }

  /** Writes what is left, and describes the column in the fragment's outline. */
  void finish(BlockOutput outline) {
    flush();
    encoder.finish();
    blockPlaces.put(partPlaces.toArray());
    outline.putUnsigned(column.id());
    outline.putUnsigned(Integer.toUnsignedLong(FragmentFile.shapeOf(column.type())));
    outline.putUnsigned(vectorBytes);
    outline.putUnsigned(storedBytes);
    for (byte[] field :
        List.of(
            zones.toBytes(),
            magnitudes == null ? new byte[0] : magnitudes.toBytes(),
            blockPlaces.toArray())) {
      outline.putUnsigned(field.length);
      outline.put(field);
    }
  }
}
