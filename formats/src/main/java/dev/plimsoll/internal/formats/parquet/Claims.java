package dev.plimsoll.internal.formats.parquet;

import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.domain.Key;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/**
 * Turns what a file's statistics say about one column into domains. What is doubtful says nothing.
 */
@SuppressWarnings("NullAway") // Thrift marks even the fields that it requires as nullable.
final class Claims {
  private static final long UNKNOWN = -1;
  private static final Domain ONLY_NAN = Domain.between(Key.NAN, Key.NAN);

  /**
   * The rows from {@code from} up to {@code to} of a row group, and a domain that holds their
   * values.
   */
  record Block(long from, long to, Domain values) {}

  private final ParquetFile file;
  private final Node.Leaf leaf;
  private final @Nullable ColumnOrder order;

  /** The column must be in no list. */
  Claims(ParquetFile file, Node.Leaf leaf) {
    this.file = file;
    this.leaf = leaf;
    this.order =
        leaf.index() < file.footer().getColumn_ordersSize()
            ? file.footer().getColumn_orders().get(leaf.index())
            : null;
  }

  Domain ofChunk(int group) {
    Statistics statistics = statistics(group);
    return domain(
        bounds(group),
        statistics.isSetNull_count() ? statistics.getNull_count() : UNKNOWN,
        statistics.isSetNan_count() ? statistics.getNan_count() : UNKNOWN,
        file.rows(group));
  }

  Statistics statistics(int group) {
    ColumnChunk chunk = file.chunk(group, leaf);
    return chunk.isSetMeta_data() && chunk.getMeta_data().isSetStatistics()
        ? chunk.getMeta_data().getStatistics()
        : new Statistics();
  }

  /**
   * Returns the values within a chunk's bounds, which leave NaN out unless there is nothing else.
   */
  Domain bounds(int group) {
    Statistics statistics = statistics(group);
    if (hasOrder() && (statistics.isSetMin_value() || statistics.isSetMax_value())) {
      return between(statistics.getMin_value(), statistics.getMax_value());
    }
    // The older fields are in signed order whatever the type, so they hold only for signed numbers.
    boolean signedNumber =
        switch (leaf.stored().physical()) {
          case BOOLEAN, INT32, INT64, FLOAT, DOUBLE -> !leaf.type().isUnsigned();
          default -> false;
        };
    return signedNumber ? between(statistics.getMin(), statistics.getMax()) : Domain.NOT_NULL;
  }

  /** Returns the pages of a chunk, or nothing if it has no page index. */
  List<Block> ofPages(int group) {
    return ofPages(group, false);
  }

  /**
   * With {@code boundsAlone}, the domains are what a reader sees that takes the bounds to hold for
   * NaN too.
   */
  List<Block> ofPages(int group, boolean boundsAlone) {
    ColumnChunk chunk = file.chunk(group, leaf);
    long[] starts =
        chunk.isSetColumn_index_offset() && !chunk.isSetCrypto_metadata()
            ? file.pageStarts(group, leaf)
            : null;
    if (starts == null) {
      return List.of();
    }
    ColumnIndex index =
        file.parse(chunk.getColumn_index_offset(), "the page index", Util::readColumnIndex).value();
    int count = starts.length - 1;
    if (index.getNull_pagesSize() != count
        || index.getMin_valuesSize() != count
        || index.getMax_valuesSize() != count) {
      throw new ContentException("the page index and the offset index have different pages");
    }
    List<Block> pages = new ArrayList<>(count);
    for (int page = 0; page < count; page++) {
      long rows = starts[page + 1] - starts[page];
      boolean allNull = index.getNull_pages().get(page);
      // A writer with statistics turned off may mark every page as all NULL, with a count of -1.
      long nulls =
          index.getNull_countsSize() == count
              ? index.getNull_counts().get(page)
              : allNull ? rows : UNKNOWN;
      long nans = index.getNan_countsSize() == count ? index.getNan_counts().get(page) : UNKNOWN;
      Domain bounds =
          allNull || !hasOrder()
              ? Domain.NOT_NULL
              : between(
                  toArray(index.getMin_values().get(page)),
                  toArray(index.getMax_values().get(page)));
      pages.add(
          new Block(
              starts[page],
              starts[page + 1],
              boundsAlone ? bounds : domain(bounds, nulls, nans, rows)));
    }
    return pages;
  }

  private static byte[] toArray(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.remaining()];
    buffer.get(buffer.position(), bytes);
    return bytes;
  }

  private Domain domain(Domain bounds, long nulls, long nans, long rows) {
    boolean optional = leaf.definition() > 0;
    if (leaf.type().id() == TypeId.NULL || (optional && nulls == rows && bounds.hasAllValues())) {
      return Domain.ONLY_NULL;
    }
    Domain values = bounds;
    if (leaf.type().isFloat()) {
      boolean onlyNan = nans > 0 && nulls >= 0 && nans + nulls == rows;
      values =
          onlyNan
              ? ONLY_NAN
              : nans == 0 ? bounds.intersect(ONLY_NAN.otherValues()) : bounds.union(ONLY_NAN);
    }
    return values.withNull(optional && nulls != 0);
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
        && leaf.stored().physical() != Type.INT96
        && leaf.type().id() != TypeId.INTERVAL;
  }

  private boolean isTotalOrder() {
    return order != null && order.isSetIEEE_754_TOTAL_ORDER() && leaf.type().isFloat();
  }

  /** Both zeros have one key, so a zero bound covers both. */
  private Domain between(byte @Nullable [] minBytes, byte @Nullable [] maxBytes) {
    Key min = key(minBytes);
    Key max = key(maxBytes);
    if (leaf.type().isFloat() && (Key.NAN.equals(min) || Key.NAN.equals(max))) {
      // A writer that compared with NaN may have spoilt the other bound too.
      return isTotalOrder() && Objects.equals(min, max) ? ONLY_NAN : Domain.NOT_NULL;
    }
    Domain bounds = Domain.between(min, max);
    return bounds.isEmpty() ? Domain.NOT_NULL : bounds;
  }

  private @Nullable Key key(byte @Nullable [] bound) {
    LeafType stored = leaf.stored();
    if (bound == null || stored.type().id() == TypeId.NULL) {
      return null;
    }
    if (stored.type().layout() == Layout.BYTES && !stored.isUuid()) {
      return new Key.Bytes(bound);
    }
    if (stored.physical() == Type.BOOLEAN) {
      return bound.length == 1 ? Key.ofLane(stored.type(), bound[0] & 1) : null;
    }
    if (bound.length == 0 || (stored.width() > 0 && bound.length != stored.width())) {
      return null;
    }
    try {
      Workspace workspace = Workspace.unpooled();
      return Key.of(
          stored.width() > 0
              ? stored.fromFixedWidth(bound, 0, 1, workspace)
              : stored.fromBytes(new long[] {Span.of(0, bound.length)}, bound, 1, workspace),
          0);
    } catch (ContentException _) {
      return null;
    }
  }
}
