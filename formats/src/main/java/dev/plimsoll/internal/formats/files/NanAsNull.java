package dev.plimsoll.internal.formats.files;

import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.domain.Key;
import dev.plimsoll.internal.domain.RowFilter;
import dev.plimsoll.internal.scan.DelegatingSource;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.RowSource;
import dev.plimsoll.internal.scan.ScanRequest;
import dev.plimsoll.internal.scan.WrappedMorsels;
import dev.plimsoll.kernels.Masks;
import java.util.List;
import java.util.function.Supplier;

/** A source in whose float columns NaN and NULL are one state. */
public final class NanAsNull extends DelegatingSource {
  private static final Domain NAN = Domain.anyOf(List.of(Key.NAN));
  private static final Domain NUMBERS = NAN.otherValues();

  private final RowSource source;

  public NanAsNull(RowSource source) {
    super(source, source::scan, source::close);
    this.source = source;
  }

  /** Returns a float vector that is NULL also wherever it holds a NaN. */
  public static Vector mask(Vector vector, Workspace workspace) {
    long[] values = ((FixedWidthVector) vector).longs();
    long[] before = vector.presence();
    long[] presence = workspace.mask(vector.size());
    workspace.kernels().notNaN(values, vector.size(), presence);
    return vector.withPresence(
        before == null ? presence : Masks.and(presence, before, vector.size(), presence));
  }

  /** Translates a domain to the stored values, in which NaN stands for NULL. */
  public static Domain stored(Domain seen) {
    return seen.hasNull() ? seen.union(NAN) : seen.intersect(NUMBERS);
  }

  @Override
  public String describe() {
    return source.describe() + " with NaN as NULL";
  }

  @Override
  public Domain bounds(int column) {
    Domain stored = source.bounds(column);
    return isNanAsNull(column)
        ? stored.intersect(NUMBERS).withNull(stored.hasNull() || stored.contains(Key.NAN))
        : stored;
  }

  @Override
  public boolean isNanAsNull(int column) {
    return fields().get(column).type().isFloat();
  }

  @Override
  public Morsels scan(ScanRequest request) {
    Supplier<RowFilter> filter =
        () ->
            request
                .filter()
                .get()
                .mapLeaves(
                    in ->
                        isNanAsNull(in.column())
                            ? new RowFilter.In(in.column(), stored(in.domain()))
                            : in);
    return WrappedMorsels.derive(
        source.scan(request.with(request.columns(), filter)),
        request,
        column -> isNanAsNull(request.columns().get(column)) ? -1 : column,
        (batch, column, workspace) -> mask(batch.column(column), workspace));
  }
}
