package dev.plimsoll.internal.formats.audit;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.LaneVector;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.domain.DomainMatcher;
import dev.plimsoll.internal.domain.RowFilter;
import dev.plimsoll.internal.formats.parquet.ParquetSource;
import dev.plimsoll.internal.formats.parquet.StoredFloats;
import dev.plimsoll.internal.scan.RowSource;
import dev.plimsoll.internal.scan.ScanRequest;
import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.kernels.Kernels;
import dev.plimsoll.kernels.Masks;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One audit. A first scan counts the kinds of value, and a second fills the histograms and finds
 * the right counts.
 */
final class Auditor {
  private final RowSource source;
  private final String file;
  private final String from;
  private final Workers workers;
  private final List<FloatPath> paths;

  /** A hazard whose right count is still to be found. */
  private record Suspect(Hazard.Kind kind, String detail, Condition witness, LongAdder count) {}

  Auditor(RowSource source, String file, String from, Workers workers) {
    this.source = source;
    this.file = file;
    this.from = from;
    this.workers = workers;
    this.paths = FloatPath.all(source.fields(), from);
  }

  Audit run() {
    List<Census> censuses = paths.stream().map(path -> new Census(path.type())).toList();
    long rows =
        scan(
            path -> new Census(paths.get(path).type()),
            (census, _, values, _) -> census.add(values),
            censuses,
            Census::merge);
    List<List<Suspect>> suspects = suspects(censuses);
    IntFunction<Histogram> newHistogram =
        path -> new Histogram(paths.get(path).type(), censuses.get(path));
    List<Histogram> histograms = IntStream.range(0, paths.size()).mapToObj(newHistogram).toList();
    if (!paths.isEmpty()) {
      scan(
          newHistogram,
          (histogram, path, values, workspace) -> {
            histogram.add(values);
            for (Suspect suspect : suspects.get(path)) {
              long[] matches =
                  new DomainMatcher(suspect.witness.domain())
                      .select(values, workspace.mask(values.size(), true), workspace);
              suspect.count.add(Masks.count(matches, values.size()));
            }
          },
          histograms,
          Histogram::merge);
    }
    List<Audit.Column> columns = new ArrayList<>();
    List<Hazard> hazards = new ArrayList<>();
    for (int i = 0; i < paths.size(); i++) {
      FloatPath path = paths.get(i);
      columns.add(new Audit.Column(path.name(), path.type(), censuses.get(i), histograms.get(i)));
      suspects.get(i).forEach(suspect -> hazards.add(hazard(path, suspect)));
    }
    return new Audit(file, rows, columns, hazards);
  }

  private List<List<Suspect>> suspects(List<Census> censuses) {
    Map<Integer, StoredFloats> stored = new ConcurrentHashMap<>();
    if (source instanceof ParquetSource parquet) {
      // Both come in the schema's order. Names may repeat, so they cannot tell which is which.
      Iterator<StoredFloats> columns = StoredFloats.of(parquet).iterator();
      IntStream.range(0, paths.size())
          .filter(path -> paths.get(path).from().equals(from))
          .forEach(path -> stored.put(path, columns.next()));
    }
    List<List<Suspect>> suspects =
        Stream.<List<Suspect>>generate(ArrayList::new).limit(paths.size()).toList();
    workers.forEach(
        paths.size(),
        (_, path) -> {
          // Taking the column out of the map lets its buffers go once it is checked.
          StoredFloats column = stored.remove(path);
          for (ParquetChecks.Finding finding :
              column == null
                  ? List.<ParquetChecks.Finding>of()
                  : ParquetChecks.of(column, workers)) {
            String others =
                finding.groups() > 1
                    ? " (" + finding.groups() + " row groups have this hazard)"
                    : "";
            suspects
                .get(path)
                .add(
                    new Suspect(
                        finding.kind(),
                        finding.detail() + others,
                        finding.witness(),
                        new LongAdder()));
          }
          if (censuses.get(path).count(Census.Kind.NEGATIVE_ZERO) > 0
              && censuses.get(path).count(Census.Kind.POSITIVE_ZERO) > 0) {
            suspects
                .get(path)
                .add(
                    new Suspect(
                        Hazard.Kind.MIXED_ZEROS,
                        "It holds both 0.0 and -0.0, which engines that compare bits filter, group and join apart",
                        Condition.IS_ZERO,
                        new LongAdder()));
          }
        });
    return suspects;
  }

  /** A copy keeps every bit, so it repairs the metadata and leaves mixed zeros as they are. */
  private Hazard hazard(FloatPath path, Suspect suspect) {
    String copy = Names.quoteText(file.replaceFirst("(?i)\\.parquet$", "") + ".repaired.parquet");
    return new Hazard(
        suspect.kind,
        path.name(),
        suspect.detail,
        "SELECT count(*) FROM "
            + path.from()
            + " WHERE "
            + path.expression()
            + " "
            + suspect.witness.sql(),
        suspect.count.sum(),
        suspect.kind == Hazard.Kind.MIXED_ZEROS
            ? null
            : "COPY (SELECT * FROM " + from + ") TO " + copy);
  }

  @FunctionalInterface
  private interface Step<T> {
    void accept(T state, int path, LaneVector values, Workspace workspace);
  }

  /**
   * Feeds each path's floats to a state of each thread, merges those into the totals, and returns
   * the row count.
   */
  private <T> long scan(
      IntFunction<T> newState, Step<T> step, List<T> totals, BiConsumer<T, T> merge) {
    List<Integer> columns = paths.stream().map(FloatPath::column).distinct().toList();
    LongAdder rows = new LongAdder();
    final class Part implements Workers.Sink {
      final List<T> states = IntStream.range(0, paths.size()).mapToObj(newState).toList();
      final Workspace workspace = new Workspace(Kernels.best());

      @Override
      public void accept(Batch batch) {
        workspace.reset();
        Batch dense = batch.compact(workspace);
        rows.add(dense.size());
        for (int i = 0; i < paths.size(); i++) {
          FloatPath path = paths.get(i);
          step.accept(
              states.get(i),
              i,
              path.floats(
                  dense.column(Collections.binarySearch(columns, path.column())), workspace),
              workspace);
        }
      }
    }
    for (Part part :
        workers.drain(source.scan(ScanRequest.of(columns, RowFilter.all())), Part::new)) {
      for (int i = 0; i < paths.size(); i++) {
        merge.accept(totals.get(i), part.states.get(i));
      }
    }
    return rows.sum();
  }
}
