package dev.plimsoll.internal.session;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.parallel.ReadAhead;
import dev.plimsoll.internal.scan.BatchStream;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.RowSource;
import dev.plimsoll.internal.scan.ScanRequest;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** What a statement gave: rows, a count of changed rows, or nothing. */
record StatementResult(List<Field> fields, @Nullable BatchStream rows, long changedRows) {
  static final StatementResult NOTHING = changed(-1);

  static StatementResult changed(long rows) {
    return new StatementResult(List.of(), null, rows);
  }

  /** Returns rows in order, with nothing left to compute or to fail once a batch is handed out. */
  static StatementResult rows(List<Field> fields, Morsels morsels, Execution execution) {
    BatchStream stream = ReadAhead.of(morsels, execution);
    Workspace workspace = execution.newWorkspace();
    return new StatementResult(
        fields,
        () -> {
          workspace.reset();
          Batch batch = stream.next();
          if (batch == null) {
            return null;
          }
          Batch dense = batch.compact(workspace);
          return new Batch(dense.size(), dense.selection(), dense.columns());
        },
        -1);
  }

  /** Returns these rows with the work for the first batch done. */
  StatementResult withFirstBatchRead() {
    BatchStream rest = requireNonNull(rows);
    Batch first = rest.next();
    AtomicBoolean taken = new AtomicBoolean();
    return new StatementResult(
        fields, () -> taken.getAndSet(true) ? rest.next() : first, changedRows);
  }

  static StatementResult rows(RowSource source, Execution execution) {
    return rows(source.fields(), source.scan(ScanRequest.everything(source)), execution);
  }
}
