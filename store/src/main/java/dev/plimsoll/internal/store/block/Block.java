package dev.plimsoll.internal.store.block;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.EncodedColumn;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.store.codec.Bitmap;
import dev.plimsoll.internal.store.codec.BlockInput;
import dev.plimsoll.internal.store.codec.Codec;
import dev.plimsoll.kernels.Masks;
import dev.plimsoll.kernels.internal.OutOfLine;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One column of one block, as it is stored. Only its outline is parsed, and threads share it. Rows
 * count from the start of the block.
 */
public abstract class Block {
  /**
   * Rows of a block that a batch reads.
   *
   * @param explain turns a failure to decode into the error that names the file
   */
  public record Slice(
      int from,
      int count,
      EncodedColumn.@Nullable Zone zone,
      UnaryOperator<RuntimeException> explain,
      Workspace workspace) {
    <T extends @Nullable Object> T reading(Supplier<T> step) {
      try {
        return OutOfLine.get(step);
      } catch (RuntimeException e) {
        throw explain.apply(e);
      }
    }
  }

  final DataType type;
  private final @Nullable Bitmap nulls;

  protected Block(DataType type) {
    this(type, null);
  }

  Block(DataType type, @Nullable Bitmap nulls) {
    this.type = type;
    this.nulls = nulls;
  }

  /** Parses so many rows, whose dictionaries and token tables are among {@code shared}. */
  public static Block parse(BlockInput in, DataType type, int count, SharedParts shared) {
    Bitmap nulls = Bitmap.read(in, count);
    if (type.layout() != Layout.FIXED_WIDTH && type.layout() != Layout.BYTES) {
      return new NestedBlock(in, type, count, nulls, shared);
    }
    Codec codec = Codec.read(in);
    if (codec == Codec.DICTIONARY) {
      return new DictionaryBlock(in, type, count, nulls, shared);
    }
    if (codec == Codec.TEMPLATES && type.layout() == Layout.BYTES) {
      return new TemplateBlock(in, type, count, nulls);
    }
    if (codec == Codec.HEX && type.layout() == Layout.BYTES) {
      return new HexBlock(in, type, count, nulls);
    }
    return type.layout() == Layout.FIXED_WIDTH
        ? new FixedWidthBlock(in, codec, type, count, nulls, shared)
        : new BytesBlock(in, codec, type, count, nulls, shared);
  }

  /** Decodes rows, of which at least the {@code wanted} ones are right. Null wants them all. */
  public abstract Vector read(int from, int count, long @Nullable [] wanted, Workspace workspace);

  /** Returns rows without decoding them, or null if that would spare no work. */
  public @Nullable EncodedColumn encoded(Slice slice, long[] wanted) {
    return null;
  }

  /** Returns the cascade of codecs, such as {@code alp(packed)}. */
  public abstract String describe();

  final long @Nullable [] presence(int from, int count, Workspace workspace) {
    if (nulls == null || nulls.rank(from) == nulls.rank(from + count)) {
      return null;
    }
    long[] mask = nulls.slice(from, count, workspace);
    return Masks.not(mask, count, mask);
  }
}
