package dev.plimsoll.internal.store;

import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.domain.RowFilter;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.NeighbourIndex;
import dev.plimsoll.internal.scan.RowSource;
import dev.plimsoll.internal.scan.ScanRequest;
import dev.plimsoll.internal.store.file.FileCache;
import dev.plimsoll.internal.store.fragment.Fragment;
import dev.plimsoll.internal.store.fragment.FragmentSummary;
import dev.plimsoll.internal.store.index.VectorIndex;
import dev.plimsoll.internal.store.log.ColumnDefinition;
import dev.plimsoll.internal.store.log.FragmentEntry;
import dev.plimsoll.internal.store.log.StoredColumn;
import dev.plimsoll.internal.store.log.TableState;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One version of a table. It can be read while a transaction that holds this version is open. */
public final class StoredTable implements RowSource {
  private final TableState state;
  private final FileCache files;
  private final List<Field> fields = new ArrayList<>();
  private final boolean allowsApproximation;

  StoredTable(TableState state, FileCache files) {
    this(state, files, true);
  }

  private StoredTable(TableState state, FileCache files, boolean allowsApproximation) {
    this.allowsApproximation = allowsApproximation;
    this.state = state;
    this.files = files;
    for (StoredColumn column : state.columns()) {
      fields.add(new Field(column.name(), column.type()));
    }
  }

  /** Two look-ups of one state of a table are equal, so that a query can share work on them. */
  @Override
  @SuppressWarnings("ReferenceEquality") // States are too large to compare.
  public boolean equals(@Nullable Object other) {
    return other instanceof StoredTable table
        && state == table.state
        && allowsApproximation == table.allowsApproximation;
  }

  @Override
  public int hashCode() {
    return System.identityHashCode(state);
  }

  /** Returns the name as it was created. */
  public String name() {
    return state.name();
  }

  public long version() {
    return state.version().number();
  }

  public List<ColumnDefinition> columns() {
    return state.columns().stream().map(StoredColumn::definition).toList();
  }

  public TableState state() {
    return state;
  }

  @Override
  public List<Field> fields() {
    return fields;
  }

  @Override
  public String describe() {
    return "table " + Names.quoteIfNeeded(name()) + " version " + version();
  }

  @Override
  public boolean isColumnar() {
    return true;
  }

  @Override
  public long estimatedRows() {
    return state.liveRows();
  }

  @Override
  public Domain bounds(int column) {
    if (column == ScanRequest.ROW_ID) {
      return Domain.NOT_NULL;
    }
    List<FragmentEntry> fragments = state.fragments();
    StoredColumn stored = state.columns().get(column);
    if (files.isRemote()) {
      Fragment.prefetch(
          fragments.stream()
              .filter(entry -> FragmentSummary.bounds(entry, stored) == null)
              .toList(),
          files);
    }
    return Fragment.hull(
        fragments.size(), position -> Fragment.bounds(fragments.get(position), stored, files));
  }

  /** Returns whether the statistics of any block of a fragment allow a row that passes a filter. */
  public boolean mayMatch(int position, RowFilter filter) {
    FragmentEntry entry = state.fragments().get(position);
    if (!FragmentSummary.mayMatch(state, entry, filter)) {
      return false;
    }
    Fragment fragment = Fragment.of(entry, files);
    return IntStream.range(0, fragment.blockCount())
        .anyMatch(block -> fragment.mayMatch(block, filter, state.columns()));
  }

  @Override
  public boolean isNanAsNull(int column) {
    return column != ScanRequest.ROW_ID && state.columns().get(column).definition().nanAsNull();
  }

  @Override
  public Morsels scan(ScanRequest request) {
    return new TableScan(state, files, request, null);
  }

  @Override
  public @Nullable NeighbourIndex neighbours(int column) {
    List<Integer> ids = List.of(state.columns().get(column).id());
    return state.indexes().stream()
        .filter(
            index -> index.type().equals(VectorIndex.TYPE.name()) && index.columns().equals(ids))
        .map(index -> new TableNeighbours(state, files, index, null))
        .findFirst()
        .orElse(null);
  }

  @Override
  public boolean allowsApproximation() {
    return allowsApproximation;
  }

  @Override
  public RowSource withoutApproximation() {
    return new StoredTable(state, files, false);
  }
}
