package dev.plimsoll.internal.exec.sort;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.exec.parallel.NumberedMorsels;
import dev.plimsoll.internal.exec.parallel.ReorderedMorsels;
import dev.plimsoll.internal.exec.rows.ChunkWriter;
import dev.plimsoll.internal.exec.rows.RowSequence;
import dev.plimsoll.internal.exec.rows.RowStore;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.internal.sort.RowSorter;
import dev.plimsoll.internal.sort.SortColumn;
import dev.plimsoll.kernels.Masks;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds candidates for the first few rows of an order.
 *
 * <p>Each thread keeps its best rows, and the last of them becomes a threshold for all threads and
 * for the scan. The candidates get one more column, their place in the input, which decides ties.
 */
final class TopK {

  private final RowStore store;
  private final List<SortColumn> terms;
  private final List<SortColumn> valueTerms;
  private final int wanted;
  private final int sequenceColumn;
  private final AtomicReference<@Nullable TopKThreshold> threshold = new AtomicReference<>();

  /** The last column of the store, and the last term, are the place in the input. */
  TopK(RowStore store, List<SortColumn> terms, int wanted) {
    this.store = store;
    this.terms = terms;
    this.valueTerms =
        terms.subList(0, terms.size() - 1).stream().filter(term -> !term.zeroSigns()).toList();
    this.wanted = wanted;
    this.sequenceColumn = store.types().size() - 1;
  }

  /** Returns the values of the first key that can still be in the result. */
  Domain firstKeyDomain() {
    TopKThreshold current = threshold.get();
    return current == null ? Domain.ALL : current.firstKeyDomain();
  }

  RowSequence collect(Morsels morsels) {
    Workers workers = store.execution().workers();
    ReorderedMorsels reordered = ReorderedMorsels.lastEarly(morsels);
    List<Candidates> all = workers.drain(reordered, () -> new Candidates(reordered));
    RowSequence rows = new RowSequence();
    for (Candidates candidates : all) {
      candidates.flush();
      rows.addAll(candidates.flushed);
    }
    return rows;
  }

  private void offer(TopKThreshold offered) {
    threshold.updateAndGet(
        current -> current == null || offered.isBefore(current) ? offered : current);
  }

  private final class Candidates implements Workers.Sink {
    private final Workspace workspace = store.execution().newWorkspace();
    private final RowSorter sorter = new RowSorter(terms);
    private final ReorderedMorsels input;
    private final RowSequence flushed = new RowSequence();
    private List<VectorBuilder> builders = newBuilders();
    private List<VectorBuilder> spare = newBuilders();
    private TopKThreshold.@Nullable Filter filter;
    private int[] scratch = {};
    private long sequence;

    Candidates(ReorderedMorsels input) {
      this.input = input;
    }

    private List<VectorBuilder> newBuilders() {
      return store.types().stream().map(VectorBuilder::new).toList();
    }

    @Override
    public void startMorsel(int morsel) {
      sequence = (long) input.numberInRowOrder(morsel) << NumberedMorsels.ROW_BITS;
    }

    @Override
    public void accept(Batch batch) {
      workspace.reset();
      narrow(batch);
      int count = batch.selectedCount();
      if (count > 4L * wanted) {
        offerWorstOfLast(batch);
        narrow(batch);
      }
      if (count > 0) {
        append(batch);
      }
      sequence += batch.size();
    }

    private void narrow(Batch batch) {
      TopKThreshold current = threshold.get();
      if (current != null && !Masks.isEmpty(batch.selection(), batch.size())) {
        filter = filter != null && filter.isOf(current) ? filter : current.new Filter();
        filter.narrow(batch, sequence, workspace);
      }
    }

    /**
     * Any rows give a threshold. The last give the best when the input runs against the order, as
     * in a search for the latest rows.
     */
    private void offerWorstOfLast(Batch batch) {
      int[] rows = workspace.ints(batch.size());
      int count = Masks.toRows(batch.selection(), batch.size(), rows);
      int worst = rows[count - wanted];
      for (int i = count - wanted + 1; i < count; i++) {
        int sign = 0;
        for (int term = 0; sign == 0 && term < valueTerms.size(); term++) {
          Vector column = batch.column(valueTerms.get(term).column());
          sign = valueTerms.get(term).compare(column, rows[i], column, worst);
        }
        worst = sign >= 0 ? rows[i] : worst;
      }
      offer(new TopKThreshold(valueTerms, batch::column, worst, sequence + worst));
    }

    private void append(Batch batch) {
      scratch = ChunkWriter.append(batch, builders.subList(0, sequenceColumn), scratch);
      long[] selection = batch.selection();
      for (int row = Masks.next(selection, 0, batch.size());
          row >= 0;
          row = Masks.next(selection, row + 1, batch.size())) {
        builders.getLast().appendRaw(sequence + row);
      }
      if (size() >= 2 * wanted) {
        keepBest();
      }
      if (ChunkWriter.bytes(builders) > store.threadBytes() / 2) {
        flush();
      }
    }

    private void keepBest() {
      int[] order = sorter.sort(size(), this::column);
      int last = order[wanted - 1];
      offer(
          new TopKThreshold(
              valueTerms,
              this::column,
              last,
              ((FixedWidthVector) column(sequenceColumn)).longs()[last]));
      List<VectorBuilder> best = spare;
      for (int column = 0; column <= sequenceColumn; column++) {
        best.get(column).clear();
        best.get(column).appendRows(column(column), order, 0, wanted);
      }
      spare = builders;
      builders = best;
    }

    /** Hands the rows so far to the store, which can spill them. */
    void flush() {
      if (size() > 0) {
        flushed.addAll(store.keep(this::column, IntStream.range(0, size()).toArray(), size()));
        builders.forEach(VectorBuilder::clear);
      }
    }

    private int size() {
      return builders.getLast().size();
    }

    private Vector column(int column) {
      return builders.get(column).build();
    }
  }
}
