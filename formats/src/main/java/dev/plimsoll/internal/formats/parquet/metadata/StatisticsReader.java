package dev.plimsoll.internal.formats.parquet.metadata;

import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.domain.Key;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * Reads one column's statistics and page index. Bounds that may be in the wrong order are left out.
 */
@SuppressWarnings("NullAway") // Thrift marks even the fields that it requires as nullable.
public final class StatisticsReader {
  /**
   * A page that starts with NaN has NaN bounds there, and its chunk's bounds then leave the page
   * out.
   */
  private static final Pattern LOSES_FLOATS =
      Pattern.compile(
          "parquet-mr($| version 1\\.\\d\\.)|parquet-cpp version 1\\.[0-3]\\.|impala version [12]\\.");

  /**
   * These count too few NULLs in some chunks: Arrow before version 6 does so for dictionary arrays.
   */
  private static final Pattern LOSES_NULLS =
      Pattern.compile(
          "parquet-mr($| version 1\\.\\d\\.)|parquet-cpp(-arrow version [45]\\.| version)");

  private final ParquetFile file;
  private final SchemaNode.Leaf leaf;
  private final @Nullable ColumnOrder order;

  /** The column must not be repeated. */
  public StatisticsReader(ParquetFile file, SchemaNode.Leaf leaf) {
    this.file = file;
    this.leaf = leaf;
    this.order =
        leaf.index() < file.footer().getColumn_ordersSize()
            ? file.footer().getColumn_orders().get(leaf.index())
            : null;
  }

  public ColumnStatistics ofChunk(int group) {
    ColumnMetaData chunk = file.chunk(group, leaf).getMeta_data();
    Statistics statistics =
        chunk != null && chunk.isSetStatistics() ? chunk.getStatistics() : new Statistics();
    boolean modern = hasOrder() && (statistics.isSetMin_value() || statistics.isSetMax_value());
    // The older fields are in signed order whatever the type, so they hold only for signed numbers.
    boolean signedNumber =
        switch (leaf.stored().physical()) {
          case BOOLEAN, INT32, INT64, FLOAT, DOUBLE -> !leaf.type().isUnsigned();
          default -> false;
        };
    // Threads share the footer, and the getters of bounds write to it.
    return statisticsOf(
        0,
        file.rows(group),
        modern ? statistics.min_value : signedNumber ? statistics.min : null,
        modern ? statistics.max_value : signedNumber ? statistics.max : null,
        statistics.isSetNull_count() ? statistics.getNull_count() : ColumnStatistics.UNKNOWN,
        statistics.isSetNan_count() ? statistics.getNan_count() : ColumnStatistics.UNKNOWN);
  }

  /** Returns what some rows may hold, by those of their statistics that the writer gets right. */
  public Domain values(ColumnStatistics claimed) {
    boolean bounded = !leaf.type().isFloat() || !isWrittenBy(LOSES_FLOATS);
    boolean counted = leaf.definition() == 0 || !isWrittenBy(LOSES_NULLS);
    return new ColumnStatistics(
            claimed.from(),
            claimed.to(),
            bounded ? claimed.min() : null,
            bounded ? claimed.max() : null,
            counted ? claimed.nulls() : ColumnStatistics.UNKNOWN,
            claimed.nans())
        .values(leaf.type());
  }

  private boolean isWrittenBy(Pattern writers) {
    return file.footer().isSetCreated_by()
        && writers.matcher(file.footer().getCreated_by()).lookingAt();
  }

  /** Returns the pages of a chunk, or nothing if it has no page index. */
  public List<ColumnStatistics> ofPages(int group) {
    ColumnChunk chunk = file.chunk(group, leaf);
    long[] starts =
        chunk.isSetColumn_index_offset() && !chunk.isSetCrypto_metadata()
            ? file.pageStarts(group, leaf)
            : null;
    if (starts == null) {
      return List.of();
    }
    ColumnIndex index =
        file.parse(chunk.getColumn_index_offset(), "the page index", new ColumnIndex()).value();
    int count = starts.length - 1;
    if (index.getNull_pagesSize() != count
        || index.getMin_valuesSize() != count
        || index.getMax_valuesSize() != count) {
      throw new ParquetException("the page index and the offset index have different pages");
    }
    List<ColumnStatistics> pages = new ArrayList<>(count);
    for (int page = 0; page < count; page++) {
      long rows = starts[page + 1] - starts[page];
      boolean allNull = index.getNull_pages().get(page);
      // A writer with statistics turned off may mark every page as all NULL, with a count of -1.
      long nulls =
          index.getNull_countsSize() == count
              ? index.getNull_counts().get(page)
              : allNull ? rows : ColumnStatistics.UNKNOWN;
      long nans =
          index.getNan_countsSize() == count
              ? index.getNan_counts().get(page)
              : ColumnStatistics.UNKNOWN;
      boolean bounded = !allNull && hasOrder();
      pages.add(
          statisticsOf(
              starts[page],
              starts[page + 1],
              bounded ? index.getMin_values().get(page) : null,
              bounded ? index.getMax_values().get(page) : null,
              nulls,
              nans));
    }
    return pages;
  }

  private static byte[] toArray(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.remaining()];
    buffer.get(buffer.position(), bytes);
    return bytes;
  }

  private ColumnStatistics statisticsOf(
      long from,
      long to,
      @Nullable ByteBuffer min,
      @Nullable ByteBuffer max,
      long nulls,
      long nans) {
    long rows = to - from;
    Key low = min == null ? null : key(toArray(min));
    Key high = max == null ? null : key(toArray(max));
    if (isTotalOrder() && Key.NAN.equals(low) && Key.NAN.equals(high) && nulls >= 0) {
      // In this order, bounds are NaN only when all values are.
      return new ColumnStatistics(from, to, null, null, nulls, rows - nulls);
    }
    return new ColumnStatistics(
        from,
        to,
        low,
        high,
        leaf.type().id() == TypeId.NULL ? rows : leaf.definition() == 0 ? 0 : nulls,
        nans);
  }

  private boolean hasOrder() {
    // Before version 4, Arrow's C++ writer compared decimals' bytes wrongly.
    boolean wrongDecimals =
        leaf.type().id() == TypeId.DECIMAL
            && leaf.stored().format() == null
            && file.footer().isSetCreated_by()
            && file.footer().getCreated_by().startsWith("parquet-cpp version");
    return order != null
        && (order.isSetTYPE_ORDER() || isTotalOrder())
        && !wrongDecimals
        && leaf.stored().ordered();
  }

  private boolean isTotalOrder() {
    return order != null && order.isSetIEEE_754_TOTAL_ORDER() && leaf.type().isFloat();
  }

  private @Nullable Key key(byte[] bound) {
    LeafType stored = leaf.stored();
    if (stored.type().id() == TypeId.NULL) {
      return null;
    }
    if (stored.type().layout() == Layout.BYTES && !stored.isUuid()) {
      return new Key.Bytes(bound);
    }
    if (stored.physical() == Type.BOOLEAN) {
      return bound.length == 1 ? Key.ofRaw(stored.type(), bound[0] & 1) : null;
    }
    if (bound.length == 0 || (stored.width() > 0 && bound.length != stored.width())) {
      return null;
    }
    try {
      Workspace workspace = Workspace.unpooled();
      Vector value =
          stored.width() > 0
              ? stored.fromFixedWidth(bound, 0, 1, workspace)
              : stored.fromBytes(new long[] {Span.of(0, bound.length)}, bound, 1, workspace);
      boolean bounds =
          stored.calendar() == null
              || HybridCalendar.keepsBound(stored.type(), ((FixedWidthVector) value).longs()[0]);
      return bounds ? Key.of(value, 0) : null;
    } catch (ParquetException _) {
      return null;
    }
  }
}
