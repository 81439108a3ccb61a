package dev.plimsoll.internal.session;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.domain.RowFilter;
import dev.plimsoll.internal.scan.DelegatingSource;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.ScanRequest;
import dev.plimsoll.internal.store.StoredTable;
import java.util.List;

/**
 * A table with one kind of index on its columns, which fails a scan that could use them and does
 * not.
 */
final class IndexedCopy extends DelegatingSource {
  private final StoredTable table;
  private final Storage storage;

  IndexedCopy(StoredTable table, Storage storage) {
    super(table, table::scan);
    this.table = table;
    this.storage = storage;
  }

  @Override
  public Domain bounds(int column) {
    return table.bounds(column);
  }

  @Override
  public Morsels scan(ScanRequest request) {
    RowFilter filter = request.filter().get();
    Morsels morsels = table.scan(request);
    List<String> notes = request.report().notes();
    if (isServable(filter)) {
      assertUsed(filter, notes);
    }
    return morsels;
  }

  /** The last column tells rows from padding, and has no index. */
  private boolean isServable(RowFilter filter) {
    return switch (filter) {
      case RowFilter.In in ->
          in.column() < fields().size() - 1
              && (storage != Storage.BLOOM || in.domain().points(100) != null);
      case RowFilter.And and -> and.terms().stream().anyMatch(this::isServable);
      case RowFilter.Or or -> or.terms().stream().allMatch(this::isServable);
    };
  }

  private void assertUsed(RowFilter filter, List<String> notes) {
    switch (filter) {
      case RowFilter.In in -> {
        String use =
            "(" + Names.fold(storage.name()) + " on " + fields().get(in.column()).name() + ")";
        assertTrue(
            notes.stream().anyMatch(note -> note.endsWith(use)),
            filter + " did not use the index " + use);
      }
      case RowFilter.And and ->
          and.terms().stream().filter(this::isServable).forEach(term -> assertUsed(term, notes));
      case RowFilter.Or or -> or.terms().forEach(term -> assertUsed(term, notes));
    }
  }
}
