package dev.plimsoll.internal.formats.parquet;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.formats.parquet.metadata.LeafType;
import dev.plimsoll.internal.formats.parquet.metadata.ParquetException;
import dev.plimsoll.kernels.LaneFormat;
import java.util.Arrays;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;

/** The decoder for each of the format's value encodings. */
final class ValueDecoders {
  private ValueDecoders() {}

  /** Returns a decoder for any encoding but the dictionary ones. */
  static ValueDecoder of(Encoding encoding, LeafType type, ByteReader in) {
    Type physical = type.physical();
    return switch (encoding) {
      case PLAIN -> plain(type, in);
      case RLE -> {
        require(physical == Type.BOOLEAN, encoding, physical);
        yield new Booleans(type, new RleDecoder(in.split(in.readInt()), 1));
      }
      case DELTA_BINARY_PACKED -> {
        require(physical == Type.INT32 || physical == Type.INT64, encoding, physical);
        yield deltaIntegers(type, new DeltaDecoder(in));
      }
      case DELTA_LENGTH_BYTE_ARRAY -> {
        require(physical == Type.BYTE_ARRAY, encoding, physical);
        DeltaDecoder lengths = DeltaDecoder.split(in);
        yield (count, workspace) ->
            type.fromBytes(spans(lengths, in, count, workspace), in.bytes, count, workspace);
      }
      case DELTA_BYTE_ARRAY -> {
        require(
            physical == Type.BYTE_ARRAY || physical == Type.FIXED_LEN_BYTE_ARRAY,
            encoding,
            physical);
        yield new SharedPrefixes(type, in);
      }
      case BYTE_STREAM_SPLIT -> {
        require(type.width() > 0 && in.remaining() % type.width() == 0, encoding, physical);
        yield new ByteStreams(type, in);
      }
      default -> throw unknownEncoding();
    };
  }

  static ValueDecoder alp(LeafType type, ByteReader in) {
    require(
        type.physical() == Type.FLOAT || type.physical() == Type.DOUBLE, "ALP", type.physical());
    return new AlpDecoder(type, in);
  }

  static ParquetException unknownEncoding() {
    return new ParquetException(
        ErrorCode.UNSUPPORTED, "a page has an encoding that is not supported");
  }

  private static void require(boolean fits, Object encoding, Type physical) {
    if (!fits) {
      throw new ParquetException(
          "a page does not hold " + physical + " values in the encoding " + encoding);
    }
  }

  static ValueDecoder plain(LeafType type, ByteReader in) {
    return switch (type.physical()) {
      case BOOLEAN -> new Booleans(type, RleDecoder.packed(in, 1));
      case BYTE_ARRAY -> new LengthPrefixed(type, in);
      default -> new FixedWidth(type, in);
    };
  }

  record Booleans(LeafType type, RleDecoder bits) implements ValueDecoder {
    @Override
    public Vector read(int count, Workspace workspace) {
      return type.fromLongs(
          Vectors.booleans(readMask(count, workspace), count, null, workspace).longs(),
          count,
          workspace);
    }

    long[] readMask(int count, Workspace workspace) {
      long[] mask = workspace.mask(count, false);
      bits.readBits(mask, 0, count);
      return mask;
    }

    @Override
    public void skip(int count, Workspace scratch) {
      bits.skip(count);
    }
  }

  private static ValueDecoder deltaIntegers(LeafType type, DeltaDecoder integers) {
    LaneFormat format = requireNonNull(type.format());
    return (count, workspace) -> {
      long[] values = workspace.longs(count);
      integers.read(values, count);
      if (format.bytes() < Long.BYTES) {
        for (int i = 0; i < count; i++) {
          values[i] = format.widen(values[i]);
        }
      }
      return type.fromLongs(values, count, workspace);
    };
  }

  private static long[] spans(DeltaDecoder lengths, ByteReader in, int count, Workspace workspace) {
    long[] spans = workspace.longs(count);
    lengths.read(spans, count);
    for (int i = 0; i < count; i++) {
      int length = (int) spans[i];
      spans[i] = Span.of(in.take(length), length);
    }
    return spans;
  }

  private record FixedWidth(LeafType type, ByteReader in) implements ValueDecoder {
    @Override
    public Vector read(int count, Workspace workspace) {
      return type.fromFixedWidth(in.bytes, in.take((long) count * type.width()), count, workspace);
    }

    @Override
    public void skip(int count, Workspace scratch) {
      in.take((long) count * type.width());
    }
  }

  private record LengthPrefixed(LeafType type, ByteReader in) implements ValueDecoder {
    @Override
    public Vector read(int count, Workspace workspace) {
      long[] spans = workspace.longs(count);
      in.takeLengthPrefixed(spans, count);
      return type.fromBytes(spans, in.bytes, count, workspace);
    }

    @Override
    public void skip(int count, Workspace scratch) {
      scratch.reset();
      in.takeLengthPrefixed(scratch.longs(count), count);
    }
  }

  /** BYTE_STREAM_SPLIT: the first byte of every value, then the second, and so on. */
  private static final class ByteStreams implements ValueDecoder {
    private final LeafType type;
    private final int streamLength;
    private final ByteReader firstStream;

    ByteStreams(LeafType type, ByteReader in) {
      this.type = type;
      this.streamLength = in.remaining() / type.width();
      // Every value has a byte in each stream, and only bytes that are taken are decompressed.
      this.firstStream = in.split(in.remaining()).split(streamLength);
    }

    @Override
    public Vector read(int count, Workspace workspace) {
      int width = type.width();
      int first = firstStream.take(count);
      byte[] streams = firstStream.bytes;
      byte[] joined = workspace.bytes(count * width);
      for (int stream = 0; count > 0 && stream < width; stream++) {
        int from = first + stream * streamLength;
        for (int i = 0; i < count; i++) {
          joined[i * width + stream] = streams[from + i];
        }
      }
      return type.fromFixedWidth(joined, 0, count, workspace);
    }

    @Override
    public void skip(int count, Workspace scratch) {
      firstStream.take(count);
    }
  }

  /** DELTA_BYTE_ARRAY: each value starts with a part of the one before it. */
  private static final class SharedPrefixes implements ValueDecoder {
    private static final int MAX_BYTES = 1 << 30;
    private final LeafType type;
    private final ByteReader in;
    private final DeltaDecoder prefixLengths;
    private final DeltaDecoder suffixLengths;
    private byte[] previous = {};

    SharedPrefixes(LeafType type, ByteReader in) {
      this.type = type;
      this.in = in;
      this.prefixLengths = DeltaDecoder.split(in);
      this.suffixLengths = DeltaDecoder.split(in);
    }

    @Override
    public Vector read(int count, Workspace workspace) {
      long[] prefixes = workspace.longs(count);
      prefixLengths.read(prefixes, count);
      long[] spans = spans(suffixLengths, in, count, workspace);
      byte[] heap = workspace.bytes(totalLength(prefixes, spans, count));
      int start = 0;
      int end = 0;
      for (int i = 0; i < count; i++) {
        int prefix = (int) prefixes[i];
        int suffix = Span.length(spans[i]);
        System.arraycopy(i == 0 ? previous : heap, start, heap, end, prefix);
        System.arraycopy(in.bytes, Span.offset(spans[i]), heap, end + prefix, suffix);
        spans[i] = Span.of(end, prefix + suffix);
        start = end;
        end += prefix + suffix;
      }
      if (count > 0) {
        previous = Arrays.copyOfRange(heap, start, end);
      }
      return type.fromBytes(spans, heap, count, workspace);
    }

    private int totalLength(long[] prefixes, long[] suffixes, int count) {
      long total = 0;
      long length = previous.length;
      for (int i = 0; i < count; i++) {
        int prefix = (int) prefixes[i];
        if (prefix < 0 || prefix > length) {
          throw new ParquetException("a value shares more bytes than the one before it has");
        }
        length = (long) prefix + Span.length(suffixes[i]);
        if (type.width() > 0 && length != type.width()) {
          throw new ParquetException("a value does not have the column's fixed length");
        }
        total += length;
      }
      if (total > MAX_BYTES) {
        throw new ParquetException(
            ErrorCode.LIMIT_EXCEEDED, "a batch of values is too large: the limit is 1 GB");
      }
      return (int) total;
    }
  }

  /** Looks up the codes of a page in its column chunk's dictionary. */
  record Coded(Vector entries, RleDecoder codes) implements ValueDecoder {
    @Override
    public Vector read(int count, Workspace workspace) {
      int[] rows = readCodes(count, workspace);
      return entries instanceof BytesVector bytes && count > 0
          ? BytesVector.decode(bytes, rows, count, null, workspace)
          : Vectors.gather(entries, rows, count, workspace);
    }

    /** The array has room for one more. */
    int[] readCodes(int count, Workspace workspace) {
      int[] rows = workspace.ints(count + 1);
      requireKnown(codes.readCodes(rows, count, entries.size() - 1, workspace.kernels()));
      return rows;
    }

    /** Returns the codes at some ascending positions among the next {@code count}. */
    int[] pickCodes(int[] positions, int picks, int count, Workspace workspace) {
      int[] rows = workspace.ints(picks);
      codes.pick(positions, picks, count, rows);
      int last = entries.size() - 1;
      int signs = 0;
      for (int i = 0; i < picks; i++) {
        signs |= rows[i] | (last - rows[i]);
      }
      requireKnown(signs >= 0);
      return rows;
    }

    private static void requireKnown(boolean known) {
      if (!known) {
        throw new ParquetException("a page has a code that is not in the dictionary");
      }
    }

    @Override
    public void skip(int count, Workspace scratch) {
      codes.skip(count);
    }
  }
}
