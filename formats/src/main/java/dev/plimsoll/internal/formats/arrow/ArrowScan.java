package dev.plimsoll.internal.formats.arrow;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.EncodedColumn;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.formats.ValueRanges;
import dev.plimsoll.internal.formats.io.Input;
import dev.plimsoll.internal.formats.io.Prefetcher;
import dev.plimsoll.internal.scan.Cursor;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.ScanRequest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Morsels over record batches in any memory. A column is decoded when a batch is asked for it. */
public final class ArrowScan implements Morsels {
  private static final int BATCHES_PER_MORSEL = 32;
  private static final int MAX_MORSELS_PER_CHUNK = 4096;

  /**
   * One record batch.
   *
   * @param splits whether threads may share it, which they do not if each would decompress it
   */
  public record BatchColumns(long rows, boolean splits, IntFunction<ArrowArray> columns) {}

  private record RowRange(int chunk, long from, long to) {}

  private final Object source;
  private final List<Field> fields;
  private final ScanRequest request;
  private final List<BatchColumns> chunks;
  private final List<RowRange> parts = new ArrayList<>();
  private @Nullable Prefetcher prefetcher;

  /** The source names the data in errors. */
  public ArrowScan(
      Object source, List<Field> fields, List<BatchColumns> chunks, ScanRequest request) {
    this.source = source;
    this.fields = fields;
    this.request = request;
    this.chunks = List.copyOf(chunks);
    for (int index = 0; index < chunks.size(); index++) {
      BatchColumns chunk = chunks.get(index);
      long step =
          chunk.splits()
              ? Math.max(
                  (long) request.batchRows() * BATCHES_PER_MORSEL,
                  chunk.rows() / MAX_MORSELS_PER_CHUNK)
              : chunk.rows();
      for (long from = 0, to; from < chunk.rows(); from = to) {
        to = from + Math.min(step, chunk.rows() - from);
        parts.add(new RowRange(index, from, to));
      }
    }
  }

  /** Fetches the record batches of a remote file ahead of the threads, before any has started. */
  void prefetch(Input file, Prefetcher.Planner batches) {
    prefetcher = Prefetcher.ofFile(file, chunks.size(), batches);
  }

  @Override
  public int count() {
    return parts.size();
  }

  @Override
  public Cursor newCursor() {
    return new PartCursor();
  }

  private final class PartCursor implements Cursor {
    private final Workspace workspace = new Workspace(request.kernels());
    private final @Nullable ArrowArray[] arrays = new ArrowArray[request.columns().size()];
    private @Nullable BatchColumns chunk;
    private long position;
    private long end;
    private int batchRows;

    @Override
    public void start(int morsel) {
      RowRange part = parts.get(morsel);
      if (prefetcher != null) {
        prefetcher.reach(part.chunk());
      }
      chunk = chunks.get(part.chunk());
      position = part.from();
      end = part.to();
      Arrays.fill(arrays, null);
      long widest = 0;
      long total = 0;
      for (int column = 0; column < arrays.length; column++) {
        long bytes =
            field(column).type().layout() == Layout.FIXED_WIDTH
                ? Long.BYTES
                : array(column).bytesPerRow();
        widest = Math.max(widest, bytes);
        total += bytes;
      }
      batchRows = ArrowArray.batchRows(request.batchRows(), widest, total);
    }

    @Override
    public @Nullable Batch next() {
      if (position == end) {
        return null;
      }
      workspace.reset();
      long from = position;
      int count = (int) Math.min(batchRows, end - from);
      position += count;
      return new Batch(
          count,
          workspace.mask(count, true),
          arrays.length,
          new Batch.Loader() {
            @Override
            public Vector load(int column, long[] wanted) {
              try {
                return array(column).readForeign(from, count, wanted, workspace);
              } catch (RuntimeException e) {
                throw explain(column, e);
              }
            }

            @Override
            public @Nullable EncodedColumn encoded(int column, long[] wanted) {
              ArrowArray array = array(column);
              try {
                return ValueRanges.canMisfit(array.type().type())
                    ? null
                    : array.encoded(from, count, wanted, workspace);
              } catch (RuntimeException e) {
                throw explain(column, e);
              }
            }
          });
    }

    private ArrowArray array(int column) {
      ArrowArray array = arrays[column];
      if (array == null) {
        try {
          array = requireNonNull(chunk).columns().apply(request.columns().get(column));
        } catch (RuntimeException e) {
          throw explain(column, e);
        }
        arrays[column] = array;
      }
      return array;
    }

    private Field field(int column) {
      return fields.get(request.columns().get(column));
    }

    private PlimsollException explain(int column, RuntimeException failure) {
      return ArrowException.explain(
          source, "the column " + Names.quote(field(column).name()), failure);
    }
  }
}
