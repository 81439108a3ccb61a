package dev.plimsoll.internal.formats.parquet;

import dev.plimsoll.internal.columnar.BooleanColumn;
import dev.plimsoll.internal.columnar.DictionaryColumn;
import dev.plimsoll.internal.columnar.EncodedColumn;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.Masks;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Rows of one page whose NULLs are known, and the encoded forms that their values can take. */
final class PageRows {
  /** With at most one row in this many wanted, only their codes are unpacked. */
  private static final int SPARSE = 12;

  private final long[] presence;
  private final int size;
  private final int present;
  private final Workspace workspace;

  PageRows(long[] presence, int size, Workspace workspace) {
    this.presence = presence;
    this.size = size;
    this.present = Masks.count(presence, size);
    this.workspace = workspace;
  }

  /** Returns how many rows have a value. */
  int present() {
    return present;
  }

  private long @Nullable [] presenceOrNull() {
    return present == size ? null : presence;
  }

  /** Reads the codes of at least the wanted rows. */
  DictionaryColumn asCodes(ValueDecoders.Coded page, long[] wanted) {
    int[] codes;
    if (Masks.count(wanted, size) <= size / SPARSE) {
      codes = pickCodes(page, wanted);
    } else {
      codes = page.readCodes(present, workspace);
      codes =
          present == size ? codes : SpacedValues.codes(presence, size, codes, present, workspace);
    }
    return new DictionaryColumn(page.entries(), codes, size, presenceOrNull());
  }

  private int[] pickCodes(ValueDecoders.Coded page, long[] wanted) {
    int[] rows = workspace.ints(size);
    int[] positions = workspace.ints(size);
    int count = 0;
    for (int word = 0, before = 0; word < Masks.words(size); word++) {
      for (long bits = wanted[word] & presence[word]; bits != 0; bits &= bits - 1) {
        rows[count] = (word << 6) + Long.numberOfTrailingZeros(bits);
        positions[count++] = before + Long.bitCount(presence[word] & (Long.lowestOneBit(bits) - 1));
      }
      before += Long.bitCount(presence[word]);
    }
    int[] picked = page.pickCodes(positions, count, present, workspace);
    int[] codes = positions;
    Arrays.fill(codes, 0, size, 0);
    for (int i = 0; i < count; i++) {
      codes[rows[i]] = picked[i];
    }
    return codes;
  }

  BooleanColumn asBooleans(ValueDecoders.Booleans page) {
    long[] dense = page.readMask(present, workspace);
    if (present == size) {
      return new BooleanColumn(size, null, dense);
    }
    long[] isTrue = workspace.mask(size, false);
    for (int word = 0, next = 0; next < present; word++) {
      int count = Long.bitCount(presence[word]);
      long bits = dense[next >>> 6] >>> next;
      if ((next & 63) + count > 64) {
        bits |= dense[(next >>> 6) + 1] << -next;
      }
      isTrue[word] = Long.expand(bits, presence[word]);
      next += count;
    }
    return new BooleanColumn(size, presence, isTrue);
  }

  /** Returns rows whose values are read when first wanted. Counting them needs none. */
  EncodedColumn deferred(Supplier<Vector> values) {
    return new EncodedColumn.Compressed() {
      private @Nullable Vector decoded;
      private @Nullable RuntimeException failure;

      @Override
      public int size() {
        return size;
      }

      @Override
      public long @Nullable [] presence() {
        return presenceOrNull();
      }

      @Override
      public Vector decode(long[] wanted, Workspace other) {
        if (failure != null) {
          // The page's decoder has moved, so it cannot try again.
          throw failure;
        }
        try {
          if (decoded == null) {
            decoded = SpacedValues.over(presence, size, values.get(), workspace);
          }
        } catch (RuntimeException e) {
          failure = e;
          throw e;
        }
        return decoded;
      }
    };
  }
}
