package dev.plimsoll.internal.scan;

import dev.plimsoll.internal.columnar.Field;
import java.util.List;
import java.util.function.Function;

/**
 * A source with another's columns and size, but its own scan. It passes on nothing that depends on
 * which rows that scan gives, such as bounds and indexes: a subclass may.
 */
public class DelegatingSource implements RowSource {
  private final RowSource whole;
  private final Function<ScanRequest, Morsels> scanner;
  private final Runnable closer;

  /** Closing it closes nothing. */
  public DelegatingSource(RowSource whole, Function<ScanRequest, Morsels> scanner) {
    this(whole, scanner, () -> {});
  }

  public DelegatingSource(
      RowSource whole, Function<ScanRequest, Morsels> scanner, Runnable closer) {
    this.whole = whole;
    this.scanner = scanner;
    this.closer = closer;
  }

  @Override
  public List<Field> fields() {
    return whole.fields();
  }

  @Override
  public String describe() {
    return whole.describe();
  }

  @Override
  public long estimatedRows() {
    return whole.estimatedRows();
  }

  @Override
  public boolean isNanAsNull(int column) {
    return whole.isNanAsNull(column);
  }

  @Override
  public Morsels scan(ScanRequest request) {
    return scanner.apply(request);
  }

  @Override
  public void close() {
    closer.run();
  }
}
