package dev.plimsoll.internal.formats.parquet;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.EncodedColumn;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.domain.BoundedLoader;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.domain.RowFilter;
import dev.plimsoll.internal.formats.io.Prefetcher;
import dev.plimsoll.internal.formats.parquet.metadata.ParquetException;
import dev.plimsoll.internal.formats.parquet.metadata.ParquetFile;
import dev.plimsoll.internal.formats.parquet.metadata.SchemaNode;
import dev.plimsoll.internal.memory.MemoryBudget;
import dev.plimsoll.internal.scan.Cursor;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.ScanRequest;
import dev.plimsoll.kernels.Masks;
import dev.plimsoll.kernels.internal.OutOfLine;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.parquet.format.ColumnMetaData;
import org.jspecify.annotations.Nullable;

/** One scan of a file. A morsel is a row group, or an even share of a large one. */
final class ParquetScan implements Morsels {
  private static final int MIN_MORSEL_BATCHES = 64;
  private static final int MAX_MORSEL_BATCHES = 512;
  private static final int MAX_MORSELS = 1 << 20;

  private static final int MIN_BATCH_SHARE = 8;
  private static final long COLUMN_BYTES = 512 << 10;
  private static final long BATCH_BYTES = 8 << 20;
  private static final int MAX_STRIPE_ROWS = 1 << 17;

  /** Writers end a page, and a dictionary, at about 1 MB. */
  private static final int USUAL_READER_BYTES = 2 << 20;

  private record Morsel(int group, long first, int rows) {}

  private final ParquetFile file;
  private final ScanRequest request;

  private final List<SchemaNode> columns;
  private final List<SchemaNode.Leaf> leaves;

  /** A request may name a column twice, and it is still read once. */
  private final int[] firstMention;

  private final List<Morsel> morsels = new ArrayList<>();
  private final @Nullable Prefetcher prefetcher;

  ParquetScan(ParquetFile file, int firstGroup, int endGroup, ScanRequest request) {
    this.file = file;
    this.request = request;
    Map<Integer, Integer> mentions = new HashMap<>();
    this.firstMention =
        IntStream.range(0, request.columns().size())
            .map(column -> mentions.computeIfAbsent(request.columns().get(column), _ -> column))
            .toArray();
    this.columns = request.columns().stream().map(file.schema().columns()::get).toList();
    this.leaves = columns.stream().flatMap(column -> column.leaves().stream()).toList();
    for (SchemaNode.Leaf leaf : leaves) {
      if (leaf.stored().refusal() != null) {
        throw new ParquetException(
                ErrorCode.UNSUPPORTED,
                "the column "
                    + Names.quote(leaf.path().getFirst())
                    + " holds the type "
                    + leaf.stored().refusal()
                    + ", which is not supported")
            .in(file.input(), "");
      }
    }
    // A page at a morsel's boundary is decompressed twice, so row groups are split only as far as
    // the threads need.
    long total = file.rows();
    long unit = Math.min(request.batchRows(), Batch.DEFAULT_ROWS);
    long share =
        Math.clamp(
            total / (4L * Runtime.getRuntime().availableProcessors()),
            MIN_MORSEL_BATCHES * unit,
            MAX_MORSEL_BATCHES * unit);
    long morselRows = Math.clamp(total / MAX_MORSELS, Math.min(share, 1 << 30), 1 << 30);
    for (int group = firstGroup; group < endGroup; group++) {
      long rows = file.rows(group);
      long step = rows == 0 ? 1 : Math.ceilDiv(rows, Math.ceilDiv(rows, morselRows));
      for (long first = 0; first < rows; first += step) {
        morsels.add(new Morsel(group, first, (int) Math.min(step, rows - first)));
      }
    }
    this.prefetcher = file.input().isRemote() ? startPrefetching() : null;
  }

  private Prefetcher startPrefetching() {
    ParquetRanges ranges = new ParquetRanges(file, request, leaves);
    return Prefetcher.ofFile(
        file.input(),
        morsels.size(),
        (number, sink) -> {
          Morsel morsel = morsels.get(number);
          ranges.locate(morsel.group, morsel.first, morsel.rows, sink);
        });
  }

  @Override
  public int count() {
    return morsels.size();
  }

  @Override
  public Cursor newCursor() {
    return new MorselCursor();
  }

  /**
   * How many rows of a row group to read at a time.
   *
   * @param stripeRows 0, unless the heap cannot hold a page and a dictionary of every column. Then
   *     each column's are read anew for each stripe of so many rows.
   */
  private record Steps(int batchRows, int stripeRows) {}

  /** Wide rows, long lists and large blobs get smaller batches. */
  private Steps steps(int group) {
    long widest = 1;
    long total = 1;
    long held = 0;
    for (SchemaNode.Leaf leaf : leaves) {
      ColumnMetaData chunk = file.chunk(group, leaf).getMeta_data();
      if (chunk != null) {
        long bytes =
            Math.max(chunk.getTotal_uncompressed_size(), chunk.getNum_values() * Long.BYTES);
        long rowBytes = Math.clamp(bytes / file.rows(group), 1, Integer.MAX_VALUE);
        widest = Math.max(widest, rowBytes);
        total += rowBytes;
        held += Math.clamp(chunk.getTotal_uncompressed_size(), 0, USUAL_READER_BYTES);
      }
    }
    int batchRows =
        Math.clamp(Math.min(COLUMN_BYTES / widest, BATCH_BYTES / total), 1, request.batchRows());
    Runtime runtime = Runtime.getRuntime();
    long room = runtime.maxMemory() / 2 / Math.min(morsels.size(), runtime.availableProcessors());
    MemoryBudget.noteThreadBuffer(Math.min(held, room));
    return new Steps(
        batchRows, held <= room ? 0 : Math.clamp(room / 2 / total, batchRows, MAX_STRIPE_ROWS));
  }

  /** Consecutive rows of one column, which borrow nothing. */
  private record Stripe(long first, Vector values) {}

  private final class MorselCursor implements Cursor {
    private final Workspace workspace = new Workspace(request.kernels());
    private final Workspace scratch = new Workspace(request.kernels());
    private final @Nullable ColumnReader[] readers =
        new ColumnReader[file.schema().leaves().size()];
    private final Pruner pruner = new Pruner(file, this::reader);

    private final @Nullable Vector[] loaded = new Vector[columns.size()];

    private final @Nullable EncodedColumn[] offered = new EncodedColumn[columns.size()];

    private final @Nullable Stripe[] stripes = new Stripe[columns.size()];
    private final Workspace stripeWorkspace = new Workspace(request.kernels());

    private Morsel morsel = new Morsel(0, 0, 0);
    private BitSet candidates = new BitSet();
    private int batchRows;
    private int stripeRows;
    private int position;
    private int runEnd;

    @Override
    public void start(int number) {
      if (prefetcher != null) {
        prefetcher.reach(number);
      }
      morsel = morsels.get(number);
      Steps steps = steps(morsel.group);
      batchRows = steps.batchRows;
      stripeRows = steps.stripeRows;
      Arrays.fill(stripes, null);
      if (stripeRows > 0) {
        Arrays.fill(readers, null);
      }
      position = 0;
      runEnd = 0;
      RowFilter filter = request.useStatistics() ? request.filter().get() : RowFilter.all();
      String reason = pruner.reasonToSkip(filter, morsel.group);
      if (morsel.first == 0) {
        request
            .report()
            .count(reason == null ? "row groups read" : "row groups skipped by " + reason, 1);
      }
      candidates =
          reason == null
              ? pruner.candidateRows(filter, morsel.group, morsel.first, morsel.rows)
              : new BitSet();
      if (reason == null && candidates.cardinality() < morsel.rows) {
        request
            .report()
            .count("rows skipped by page index", morsel.rows - candidates.cardinality());
      }
    }

    @Override
    public @Nullable Batch next() {
      if (position == runEnd) {
        int runStart = candidates.nextSetBit(position);
        if (runStart < 0) {
          reportPages();
          return null;
        }
        position = runStart;
        runEnd = candidates.nextClearBit(runStart);
      }
      workspace.reset();
      Arrays.fill(loaded, null);
      Arrays.fill(offered, null);
      long first = morsel.first + position;
      int count = upToPageEnd(first, Math.min(batchRows, runEnd - position));
      position += count;
      return new Batch(
          count,
          workspace.mask(count, true),
          columns.size(),
          new BoundedLoader() {
            @Override
            public Vector load(int column, long[] wanted) {
              return stripeRows > 0
                  ? fromStripe(firstMention[column], first, count)
                  : loadOnce(column, first, count, wanted);
            }

            @Override
            public @Nullable EncodedColumn encoded(int column, long[] wanted) {
              return stripeRows > 0
                  ? null
                  : encodedOnce(firstMention[column], first, count, wanted);
            }

            @Override
            public @Nullable Domain bounds(int column) {
              return request.useStatistics()
                  ? pruner.bounds(morsel.group, request.columns().get(column))
                  : null;
            }
          });
    }

    /**
     * Rows from two pages must be copied together, and lose their codes. So a batch ends with a
     * page, unless that leaves it tiny.
     */
    private int upToPageEnd(long first, int most) {
      int count = most;
      for (SchemaNode column : columns) {
        if (column instanceof SchemaNode.Leaf leaf && readers[leaf.index()] != null) {
          int inPage = reader(leaf).rowsInPage(morsel.group, first);
          count = inPage > batchRows / MIN_BATCH_SHARE ? Math.min(count, inPage) : count;
        }
      }
      return count;
    }

    private Vector fromStripe(int column, long first, int count) {
      Stripe stripe = stripes[column];
      if (stripe == null || first + count > stripe.first + stripe.values.size()) {
        int rows = (int) Math.min(stripeRows, morsel.first + morsel.rows - first);
        stripeWorkspace.reset();
        long[] all = stripeWorkspace.mask(rows, true);
        stripe =
            new Stripe(
                first, Vectors.copy(load(columns.get(column), first, rows, all, stripeWorkspace)));
        stripes[column] = stripe;
        columns.get(column).leaves().forEach(leaf -> readers[leaf.index()] = null);
      }
      return Vectors.slice(stripe.values, (int) (first - stripe.first), count, workspace);
    }

    private Vector loadOnce(int column, long first, int count, long[] wanted) {
      Vector vector = loaded[firstMention[column]];
      if (vector == null) {
        EncodedColumn encoded =
            Masks.isEmpty(wanted, count)
                ? offered[firstMention[column]]
                : encodedOnce(firstMention[column], first, count, wanted);
        vector =
            encoded != null
                ? encoded.decode(wanted, workspace)
                : OutOfLine.get(() -> load(columns.get(column), first, count, wanted, workspace));
        loaded[firstMention[column]] = vector;
      }
      return vector;
    }

    private @Nullable EncodedColumn encodedOnce(int column, long first, int count, long[] wanted) {
      if (offered[column] == null
          && loaded[column] == null
          && columns.get(column) instanceof SchemaNode.Leaf leaf) {
        offered[column] =
            OutOfLine.<@Nullable EncodedColumn>get(
                () -> reader(leaf).readEncoded(morsel.group, first, count, wanted, workspace));
      }
      return offered[column];
    }

    private Vector load(
        SchemaNode column, long first, int count, long[] wanted, Workspace workspace) {
      if (column instanceof SchemaNode.Leaf leaf) {
        return reader(leaf).readFlat(morsel.group, first, count, wanted, workspace);
      }
      if (Masks.isEmpty(wanted, count)) {
        return Vectors.nulls(column.type(), count, workspace);
      }
      try {
        return RecordAssembler.of(
            column, count, leaf -> reader(leaf).readEntries(morsel.group, first, count), workspace);
      } catch (ParquetException fault) {
        throw file.error(fault, morsel.group, column.leaves().getFirst());
      }
    }

    private ColumnReader reader(SchemaNode.Leaf leaf) {
      ColumnReader reader = readers[leaf.index()];
      if (reader == null) {
        reader = new ColumnReader(file, leaf, scratch);
        readers[leaf.index()] = reader;
      }
      return reader;
    }

    private void reportPages() {
      long pages = 0;
      for (ColumnReader reader : readers) {
        pages += reader == null ? 0 : reader.takePagesLoaded();
      }
      if (pages > 0) {
        request.report().count("pages decoded", pages);
      }
    }
  }
}
