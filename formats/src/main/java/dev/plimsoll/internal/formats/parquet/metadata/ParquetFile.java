package dev.plimsoll.internal.formats.parquet.metadata;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.formats.io.Input;
import dev.plimsoll.kernels.LaneFormat;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;
import shaded.parquet.org.apache.thrift.TBase;

/** A file and its checked footer. Threads share it. */
@SuppressWarnings("NullAway") // Thrift marks even the fields that it requires as nullable.
public record ParquetFile(Input input, FileMetaData footer, ParquetSchema schema) {
  public static final String MAGIC = "PAR1";
  private static final String ENCRYPTED_MAGIC = "PARE";
  private static final int TRAILER_BYTES = 8;

  /** A footer grows with its file, and a guess that is too short costs a round trip. */
  private static final int BYTES_PER_FOOTER_BYTE = 2048;

  private static final long MAX_ROWS = 1L << 36;

  public static ParquetFile read(Input input) {
    FooterCache.Footer footer = readFooter(input);
    ParquetFile file = new ParquetFile(input, footer.metadata(), footer.schema());
    file.checkRowGroups();
    return file;
  }

  private static FooterCache.Footer readFooter(Input input) {
    long guess = Math.clamp(input.size() / BYTES_PER_FOOTER_BYTE, 32 << 10, 512 << 10);
    input.prefetch(
        List.of(new Input.Range(0, MAGIC.length()), new Input.Range(input.size() - guess, guess)));
    String head = magic(input, 0);
    String tail = magic(input, input.size() - MAGIC.length());
    if (head.equals(ENCRYPTED_MAGIC) || tail.equals(ENCRYPTED_MAGIC)) {
      throw encrypted();
    }
    if (!head.equals(MAGIC)) {
      throw new PlimsollException(
          ErrorCode.FILE_DAMAGED,
          "The file '"
              + input.location()
              + "' is not a Parquet file: "
              + (input.size() == 0 ? "it is empty" : "it does not start with " + MAGIC));
    }
    if (!tail.equals(MAGIC) || input.size() < MAGIC.length() + TRAILER_BYTES) {
      throw new ParquetException("it is cut off before the end of its Parquet footer");
    }
    long end = input.size() - TRAILER_BYTES;
    int length = (int) LaneFormat.INT32.get(input.read(end, Integer.BYTES), 0);
    return FooterCache.parse(input.location(), slice(input, end - length, length, "the footer"));
  }

  private static String magic(Input input, long offset) {
    return input.size() < MAGIC.length()
        ? ""
        : new String(input.readBytes(offset, MAGIC.length()), StandardCharsets.ISO_8859_1);
  }

  public static ParquetException encrypted() {
    return new ParquetException(ErrorCode.UNSUPPORTED, "it is encrypted, which is not supported");
  }

  /**
   * A scan of no columns trusts the row counts, so they are checked against the columns' and the
   * file's counts.
   */
  private void checkRowGroups() {
    long total = 0;
    for (RowGroup group : footer.getRow_groups()) {
      long rows = group.getNum_rows();
      if (group.getColumnsSize() != schema.leaves().size()) {
        throw new ParquetException("a row group does not have the schema's columns");
      }
      if (rows < 0 || rows > MAX_ROWS - total) {
        throw new ParquetException("a row group declares " + rows + " rows");
      }
      total += rows;
      for (SchemaNode.Leaf leaf : schema.leaves()) {
        ColumnMetaData chunk = group.getColumns().get(leaf.index()).getMeta_data();
        if (chunk != null
            && (chunk.getType() != leaf.stored().physical()
                || (leaf.repetition() == 0
                    ? chunk.getNum_values() != rows
                    : chunk.getNum_values() < rows))) {
          throw new ParquetException(
              "the column "
                  + leaf.name()
                  + " does not have its row group's length or the schema's type");
        }
      }
    }
    // Some writers leave the file's own count at zero.
    if (footer.getNum_rows() != 0 && footer.getNum_rows() != total) {
      throw new ParquetException(
          "it declares " + footer.getNum_rows() + " rows, but its row groups have " + total);
    }
  }

  public int groupCount() {
    return footer.getRow_groupsSize();
  }

  public long rows(int group) {
    return footer.getRow_groups().get(group).getNum_rows();
  }

  public long rows() {
    return footer.getRow_groups().stream().mapToLong(RowGroup::getNum_rows).sum();
  }

  public ColumnChunk chunk(int group, SchemaNode.Leaf leaf) {
    return footer.getRow_groups().get(group).getColumns().get(leaf.index());
  }

  /** Returns the value of a key in the footer's own metadata. */
  public @Nullable String metadata(String key) {
    for (KeyValue entry :
        Objects.requireNonNullElse(footer.getKey_value_metadata(), List.<KeyValue>of())) {
      if (key.equals(entry.getKey())) {
        return entry.getValue();
      }
    }
    return null;
  }

  boolean hasMetadata(String key) {
    return footer.isSetKey_value_metadata()
        && footer.getKey_value_metadata().stream().anyMatch(entry -> key.equals(entry.getKey()));
  }

  /** Parses the structure that the footer places at an offset. */
  public <T extends TBase<?, ?>> Thrift.Parsed<T> parse(long offset, String what, T structure) {
    requireInside(input, offset, 0, what);
    return Thrift.read(input, offset, what, structure);
  }

  /** Returns a range that the file declares. The caller adds the column to the error. */
  public MemorySegment slice(long offset, long length, String what) {
    return slice(input, offset, length, what);
  }

  private static MemorySegment slice(Input input, long offset, long length, String what) {
    requireInside(input, offset, length, what);
    return input.read(offset, length);
  }

  private static void requireInside(Input input, long offset, long length, String what) {
    if (!input.contains(offset, length)) {
      throw new ParquetException(what + " lies outside the file");
    }
  }

  /**
   * Returns the first row of each page and then the row count, or null if the file does not list
   * them.
   */
  public long @Nullable [] pageStarts(int group, SchemaNode.Leaf leaf) {
    ColumnChunk chunk = chunk(group, leaf);
    if (!chunk.isSetOffset_index_offset()) {
      return null;
    }
    List<PageLocation> pages =
        parse(chunk.getOffset_index_offset(), "the offset index", new OffsetIndex())
            .value()
            .getPage_locations();
    long[] starts =
        LongStream.concat(
                pages.stream().mapToLong(PageLocation::getFirst_row_index),
                LongStream.of(rows(group)))
            .toArray();
    for (int page = 0; page < pages.size(); page++) {
      if (starts[0] != 0 || starts[page] > starts[page + 1]) {
        throw new ParquetException("the offset index has its pages out of order");
      }
    }
    return pages.isEmpty() ? null : starts;
  }

  public PlimsollException error(ParquetException fault, int group, SchemaNode.Leaf leaf) {
    return fault.in(input, "in the column " + leaf.name() + " of row group " + (group + 1) + ", ");
  }
}
