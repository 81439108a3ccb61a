package dev.plimsoll.internal.exec.rows;

import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.DictionaryColumn;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.sort.RowSorter;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A vector builder that keeps strings dictionary-encoded, as long as each batch is and the entries
 * stay few. That avoids copying each string now, and hashing it later.
 */
public final class ColumnBuilder {
  private static final int MAX_ENTRIES = 1 << 15;
  private static final int ENTRIES_PER_ROW = 2;
  private static final int FEW_ENTRIES = 256;

  private final DataType type;
  private final int expectedRows;

  /** The rows, or while there are {@link #entries} their spans in those. */
  private VectorBuilder rows;

  private @Nullable VectorBuilder entries;
  private @Nullable BytesVector builtEntries;
  private int[] codes = {};

  /** The dictionary that was copied last, and where it starts among the entries. */
  private @Nullable Vector adopted;

  private int firstCode;

  public ColumnBuilder(DataType type, int expectedRows) {
    this.type = type;
    this.expectedRows = expectedRows;
    this.entries = type.layout() == Layout.BYTES ? new VectorBuilder(type) : null;
    this.rows = new VectorBuilder(entries == null ? type : DataType.BIGINT, expectedRows);
  }

  public int size() {
    return rows.size();
  }

  /** Appends all rows of a vector. */
  public void append(Vector source) {
    if (entries == null) {
      rows.appendRange(source, 0, source.size());
    } else {
      int[] all = new int[source.size()];
      RowSorter.number(all, all.length);
      append(source, all, 0, all.length);
    }
  }

  /** Appends the rows {@code picked[from]} to {@code picked[from + count - 1]}. */
  public void append(Vector source, int[] picked, int from, int count) {
    if (count == 0) {
      return;
    }
    DictionaryColumn dictionary = DictionaryColumn.of(source);
    if (entries != null
        && (dictionary == null || !tryAdopt(dictionary.entries(), entries, count))) {
      rows = new VectorBuilder(type, expectedRows).appendRange(build(), 0, size());
      entries = null;
      builtEntries = null;
      adopted = null;
      codes = new int[0];
    }
    if (dictionary == null || builtEntries == null) {
      rows.appendRows(source, picked, from, count);
      return;
    }
    int first = size();
    if (codes.length - first < count) {
      codes =
          Arrays.copyOf(codes, Math.max(first + count, Math.max(expectedRows, first + first / 2)));
    }
    int[] offered = dictionary.codes();
    for (int i = 0; i < count; i++) {
      codes[first + i] = firstCode + offered[picked[from + i]];
    }
    long[] spans = builtEntries.spans();
    if (source.presence() == null) {
      rows.appendRows(
          new FixedWidthVector(DataType.BIGINT, builtEntries.size(), null, spans),
          codes,
          first,
          count);
      return;
    }
    for (int i = 0; i < count; i++) {
      if (source.isNull(picked[from + i])) {
        rows.appendNull();
      } else {
        rows.appendRaw(spans[codes[first + i]]);
      }
    }
  }

  @SuppressWarnings("ReferenceEquality") // A dictionary is known by its identity.
  private boolean tryAdopt(Vector offered, VectorBuilder kept, int count) {
    if (offered != adopted) {
      if ((long) kept.size() + offered.size()
          > Math.min(MAX_ENTRIES, FEW_ENTRIES + ENTRIES_PER_ROW * ((long) size() + count))) {
        return false;
      }
      adopted = offered;
      firstCode = kept.size();
      builtEntries = (BytesVector) kept.appendRange(offered, 0, offered.size()).build();
    }
    return true;
  }

  /** Returns the rows so far, without copying. They have a dictionary if its entries repeat. */
  public Vector build() {
    BytesVector known = builtEntries;
    if (known == null) {
      return (entries == null ? rows : entries).build();
    }
    FixedWidthVector spans = (FixedWidthVector) rows.build();
    return new BytesVector(
        type,
        size(),
        spans.presence(),
        spans.longs(),
        known.heap(),
        known.size() <= size() / 2
            ? new DictionaryColumn(known, codes, size(), spans.presence())
            : null);
  }

  /** Forgets the rows and keeps the room. A dictionary that has been built stays intact. */
  public void clear() {
    rows.clear();
    entries = entries == null ? null : new VectorBuilder(type);
    builtEntries = null;
    adopted = null;
  }

  /** Returns about how many bytes the rows take, without the room for more. */
  public long usedBytes() {
    return rows.usedBytes() + (entries == null ? 0 : 4L * size() + entries.usedBytes());
  }

  public long retainedBytes() {
    return rows.retainedBytes()
        + 4L * codes.length
        + (entries == null ? 0 : entries.retainedBytes());
  }
}
