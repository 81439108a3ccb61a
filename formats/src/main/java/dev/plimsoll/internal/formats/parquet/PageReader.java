package dev.plimsoll.internal.formats.parquet;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.formats.codec.Codecs;
import dev.plimsoll.internal.formats.parquet.metadata.ParquetException;
import dev.plimsoll.internal.formats.parquet.metadata.ParquetFile;
import dev.plimsoll.internal.formats.parquet.metadata.SchemaNode;
import dev.plimsoll.internal.formats.parquet.metadata.Thrift;
import java.lang.foreign.MemorySegment;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Walks the pages of one column's chunks. A page costs only its header until it is loaded. */
@SuppressWarnings("NullAway") // Thrift marks even the fields that it requires as nullable.
public final class PageReader {
  private static final int TRUSTED_PAGE_BYTES = 16 << 20;

  /**
   * The decoders of a data page. Levels that the column cannot have are not stored, and read as
   * zeros.
   */
  record Page(RleDecoder repetitions, RleDecoder definitions, ValueDecoder values) {}

  private record Stored(PageHeader header, int encoding, MemorySegment body, long end) {}

  private final ParquetFile file;
  private final SchemaNode.Leaf leaf;
  private final ColumnMetaData chunk;
  private final Codecs codec;
  private final Workspace scratch;

  private final long start;
  private long position;
  private @Nullable Stored current;
  private @Nullable Vector dictionary;
  private final PageBuffer buffer;
  private final PageBuffer levelBuffer;

  /**
   * Starts before the first page. It takes over the buffers of the reader before it, if there is
   * one.
   */
  PageReader(
      ParquetFile file,
      int group,
      SchemaNode.Leaf leaf,
      Workspace scratch,
      @Nullable PageReader before) {
    ColumnChunk column = file.chunk(group, leaf);
    if (column.isSetCrypto_metadata()) {
      throw ParquetFile.encrypted();
    }
    if (column.isSetFile_path() && !column.getFile_path().isEmpty()) {
      throw new ParquetException(
          ErrorCode.UNSUPPORTED, "the values are kept in another file, which is not supported");
    }
    if (!column.isSetMeta_data()) {
      throw new ParquetException("the metadata is missing");
    }
    this.file = file;
    this.leaf = leaf;

    this.chunk = column.getMeta_data();
    this.codec = codec(chunk.getCodec());
    this.start = start(chunk);
    this.position = start;
    this.buffer = before == null ? new PageBuffer(file.input(), scratch) : before.buffer;
    this.levelBuffer = before == null ? new PageBuffer(file.input(), scratch) : before.levelBuffer;
    this.scratch = scratch;
  }

  /** Returns where a chunk's first page lies. */
  static long start(ColumnMetaData chunk) {
    return chunk.getDictionary_page_offset() > 0
        ? Math.min(chunk.getDictionary_page_offset(), chunk.getData_page_offset())
        : chunk.getData_page_offset();
  }

  public static Codecs codec(CompressionCodec name) {
    return switch (name) {
      case UNCOMPRESSED -> Codecs.NONE;
      case SNAPPY -> Codecs.SNAPPY;
      case GZIP -> Codecs.GZIP;
      case BROTLI -> Codecs.BROTLI;
      case LZ4 -> Codecs.LZ4_HADOOP;
      case ZSTD -> Codecs.ZSTD;
      case LZ4_RAW -> Codecs.LZ4_RAW;
      case LZO ->
          throw new ParquetException(
              ErrorCode.UNSUPPORTED,
              "the compression is LZO or from a later version of the format, which is not supported");
    };
  }

  /** Moves to the next data page and returns its number of entries, NULLs included. */
  int advance() {
    while (position - start < chunk.getTotal_compressed_size()) {
      Stored page = stored(position);
      position = page.end;
      PageHeader header = page.header;
      if (header.getType() == PageType.DATA_PAGE || header.getType() == PageType.DATA_PAGE_V2) {
        current = page;
        int entries =
            header.isSetData_page_header_v2()
                ? header.getData_page_header_v2().getNum_values()
                : header.isSetData_page_header()
                    ? header.getData_page_header().getNum_values()
                    : -1;
        if (entries < 0) {
          throw new ParquetException("a page does not say how many values it has");
        }
        return entries;
      }
      if (header.isSetData_page_header() || header.isSetData_page_header_v2()) {
        throw new ParquetException("a page of values declares another type");
      }
    }
    throw new ParquetException("the pages end before the rows do");
  }

  private Stored stored(long offset) {
    Thrift.Parsed<PageHeader> parsed = file.parse(offset, "a page header", new PageHeader());
    int length = parsed.value().getCompressed_page_size();
    long body = offset + parsed.length();
    return new Stored(
        parsed.value(), parsed.pageEncoding(), file.slice(body, length, "a page"), body + length);
  }

  /** Decompresses the current page into the buffer of the previous one. */
  Page load() {
    Stored page = requireNonNull(current);
    DataPageHeaderV2 second = page.header.getData_page_header_v2();
    int repetitionWidth = RleDecoder.widthOf(leaf.repetition());
    int definitionWidth = RleDecoder.widthOf(leaf.definition());
    if (second != null) {
      long levelBytes =
          (long) second.getRepetition_levels_byte_length()
              + second.getDefinition_levels_byte_length();
      ByteReader in =
          expand(page, levelBytes, second.isIs_compressed() ? codec : Codecs.NONE, buffer);
      ByteReader levels =
          levelBuffer.open(page.body.asSlice(0, levelBytes), Codecs.NONE, (int) levelBytes);
      return new Page(
          levels(levels.split(second.getRepetition_levels_byte_length()), repetitionWidth),
          levels(levels.split(second.getDefinition_levels_byte_length()), definitionWidth),
          values(second.getEncoding(), in));
    }
    DataPageHeader first = page.header.getData_page_header();
    ByteReader in = expand(page, 0, codec, buffer);
    return new Page(
        levels(in, first.getRepetition_level_encoding(), repetitionWidth, first.getNum_values()),
        levels(in, first.getDefinition_level_encoding(), definitionWidth, first.getNum_values()),
        values(first.getEncoding(), in));
  }

  private static RleDecoder levels(ByteReader in, Encoding encoding, int width, int count) {
    if (width == 0 || encoding == Encoding.RLE) {
      return levels(in.split(width == 0 ? 0 : in.readInt()), width);
    }
    if (encoding == Encoding.BIT_PACKED) {
      return RleDecoder.highBitFirst(in, width, count);
    }
    throw new ParquetException("a page has levels in the encoding " + encoding);
  }

  private static RleDecoder levels(ByteReader in, int width) {
    return width == 0 ? RleDecoder.packed(in, 0) : new RleDecoder(in, width);
  }

  private ValueDecoder values(Encoding encoding, ByteReader in) {
    if (in.remaining() == 0) {
      // A page of NULLs may leave out even the header of its encoding.
      return ValueDecoders.plain(leaf.stored(), in);
    }
    if (requireNonNull(current).encoding == AlpDecoder.ENCODING) {
      return ValueDecoders.alp(leaf.stored(), in);
    }
    if (!usesDictionary(encoding)) {
      return ValueDecoders.of(encoding, leaf.stored(), in);
    }
    Vector entries = dictionary();
    if (entries == null) {
      throw new ParquetException("the dictionary is missing");
    }
    return new ValueDecoders.Coded(entries, new RleDecoder(in, in.readByte()));
  }

  static boolean usesDictionary(Encoding encoding) {
    return encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY;
  }

  /**
   * Returns the chunk's dictionary, in unpooled arrays of its exact length, or null if it has none.
   */
  @Nullable Vector dictionary() {
    if (dictionary == null) {
      Stored page = stored(start);
      if (page.header.getType() != PageType.DICTIONARY_PAGE
          || !page.header.isSetDictionary_page_header()) {
        return null;
      }
      Encoding encoding = page.header.getDictionary_page_header().getEncoding();
      if (encoding != Encoding.PLAIN && !usesDictionary(encoding)) {
        throw ValueDecoders.unknownEncoding();
      }
      ByteReader in = expand(page, 0, codec, new PageBuffer(file.input(), scratch));
      int count = page.header.getDictionary_page_header().getNum_values();
      if (count < 0
          || count > (leaf.stored().physical() == Type.BOOLEAN ? 8L : 1L) * in.remaining()) {
        throw new ParquetException("the dictionary declares " + count + " entries");
      }
      dictionary = ValueDecoders.plain(leaf.stored(), in).read(count, Workspace.unpooled());
    }
    return dictionary;
  }

  /**
   * Checks a page, and returns a reader of what follows its first bytes, which are not compressed.
   */
  private ByteReader expand(Stored page, long plainBytes, Codecs pageCodec, PageBuffer room) {
    int length = page.header.getUncompressed_page_size();
    int storedBytes = (int) page.body.byteSize();
    if (plainBytes < 0
        || plainBytes > storedBytes
        || !pageCodec.canExpand(storedBytes - plainBytes, length - plainBytes)
        || length
            > Math.clamp(
                chunk.getTotal_uncompressed_size(), TRUSTED_PAGE_BYTES, PageBuffer.MAX_BYTES)) {
      throw new ParquetException(
          "a page of " + storedBytes + " bytes declares that it holds " + length);
    }
    if (page.header.isSetCrc() && room.checksum(page.body) != page.header.getCrc()) {
      throw new ParquetException("a page does not match its checksum");
    }
    return room.open(page.body.asSlice(plainBytes), pageCodec, (int) (length - plainBytes));
  }
}
