package dev.plimsoll.internal.store.block;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.DictionaryColumn;
import dev.plimsoll.internal.columnar.EncodedColumn;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.store.codec.Bitmap;
import dev.plimsoll.internal.store.codec.BlockInput;
import dev.plimsoll.internal.store.codec.Codec;
import dev.plimsoll.internal.store.codec.CodedStream;
import dev.plimsoll.kernels.Masks;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Codes of a dictionary that blocks of one fragment share. */
final class DictionaryBlock extends Block {
  /** With fewer than one row in this many wanted, only their codes are decoded. */
  private static final int SPARSE = 16;

  private final SharedParts.Dictionary dictionary;
  private final CodedStream codes;

  DictionaryBlock(
      BlockInput in, DataType type, int count, @Nullable Bitmap nulls, SharedParts shared) {
    super(type, nulls);
    dictionary = shared.dictionary(in.readUnsigned(), type);
    codes = in.readIntegers(count);
  }

  @Override
  public Vector read(int from, int count, long @Nullable [] wanted, Workspace workspace) {
    long[] presence = presence(from, count, workspace);
    int[] picks = codes(from, count, wanted, workspace);
    int rows = wanted == null ? count : Masks.count(wanted, count);
    if (dictionary.isWorthDecoding(rows)) {
      return new DictionaryColumn(dictionary.entries(), picks, count, presence).decode(workspace);
    }
    VectorBuilder values = new VectorBuilder(type, count);
    Workspace scratch = new Workspace(workspace.kernels());
    for (int row = 0; row < count; row++) {
      if (wanted == null || Masks.get(wanted, row)) {
        scratch.reset();
        values.append(dictionary.entry(picks[row], scratch), 0);
      } else {
        values.appendRaw(0);
      }
    }
    return values.build().withPresence(presence);
  }

  /** Returns the codes of the wanted rows. The others get any within bounds. */
  private int[] codes(int from, int count, long @Nullable [] wanted, Workspace workspace) {
    int[] picks = workspace.ints(count);
    int last = dictionary.size() - 1;
    if (wanted == null || Masks.count(wanted, count) > count / SPARSE) {
      codes.decodeInts(from, count, 0, last, picks, workspace);
      return picks;
    }
    long[] longs = workspace.longs(count);
    codes.decodeWanted(from, count, wanted, longs, workspace);
    Arrays.fill(picks, 0, count, 0);
    for (int row = Masks.next(wanted, 0, count);
        row >= 0;
        row = Masks.next(wanted, row + 1, count)) {
      picks[row] = (int) Objects.checkIndex(longs[row], last + 1L);
    }
    return picks;
  }

  @Override
  public @Nullable EncodedColumn encoded(Slice slice, long[] wanted) {
    int from = slice.from();
    int count = slice.count();
    if (!dictionary.isWorthDecoding(Masks.count(wanted, count))) {
      return null;
    }
    return new DictionaryColumn(
        dictionary.entries(),
        new DictionaryColumn.PackedCodes() {
          @Override
          public int[] decode() {
            return slice.reading(() -> codes(from, count, wanted, slice.workspace()));
          }

          @Override
          public boolean trySelect(int low, int high, long[] out, Workspace workspace) {
            return slice.reading(() -> codes.trySelect(from, count, low, high, out, workspace));
          }

          @Override
          public boolean tryLookUp(byte[] table, long[] out) {
            return slice.reading(() -> codes.tryLookUp(from, count, 0, table, out));
          }
        },
        count,
        presence(from, count, slice.workspace()));
  }

  @Override
  public String describe() {
    return CodedStream.describe(Codec.DICTIONARY, codes);
  }
}
