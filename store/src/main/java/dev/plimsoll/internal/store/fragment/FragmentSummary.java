package dev.plimsoll.internal.store.fragment;

import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.domain.RowFilter;
import dev.plimsoll.internal.formats.GrowableBytes;
import dev.plimsoll.internal.formats.io.Input;
import dev.plimsoll.internal.store.file.StoredFile;
import dev.plimsoll.internal.store.log.FragmentEntry;
import dev.plimsoll.internal.store.log.StoredColumn;
import dev.plimsoll.internal.store.log.TableState;
import dev.plimsoll.kernels.LaneFormat;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** The bounds that the log keeps of a fragment's columns, which need no file to be opened. */
public final class FragmentSummary {
  /** Only so many columns are summarized, or wide tables would swell the log. */
  static final int MAX_COLUMNS = 32;

  private FragmentSummary() {}

  static void add(GrowableBytes summary, StoredColumn column, byte[] zone) {
    summary.put(LaneFormat.INT32, column.id());
    summary.put(LaneFormat.UINT8, zone.length);
    summary.put(zone);
  }

  /** Returns whether a row may pass a filter, as far as the log tells. */
  public static boolean mayMatch(TableState table, FragmentEntry entry, RowFilter filter) {
    return filter.mayMatch((column, domain) -> mayHold(entry, table.columns().get(column), domain));
  }

  /** Returns whether a column may have a value in a domain, as far as the log tells. */
  public static boolean mayHold(FragmentEntry entry, StoredColumn column, Domain domain) {
    Domain bounds = bounds(entry, column);
    return bounds == null || domain.overlaps(bounds);
  }

  /** Returns what a column may hold, or null if the log does not tell. */
  public static @Nullable Domain bounds(FragmentEntry entry, StoredColumn column) {
    StoredFile.Summary summary = entry.data().summary();
    if (summary == null) {
      return null;
    }
    ByteBuffer in = ByteBuffer.wrap(summary.zones()).order(ByteOrder.LITTLE_ENDIAN);
    try {
      while (in.hasRemaining()) {
        int id = in.getInt();
        int end = Byte.toUnsignedInt(in.get()) + in.position();
        if (id == column.id()) {
          return ZoneWriter.read(in.limit(end), column.type(), 1).getFirst();
        }
        in.position(end);
      }
      return null;
    } catch (RuntimeException e) {
      throw Input.damaged(entry.data().name(), "the log's summary of it cannot be read", e);
    }
  }
}
