package dev.plimsoll.internal.columnar;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.kernels.Masks;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A dictionary-encoded column: unless it is NULL, row {@code i} equals {@code entries[codes[i]]}.
 *
 * <p>The entries are not empty, have no NULL, may repeat a value and never change, so an {@link
 * EntryCache} can keep results for them. Every row's code is within bounds.
 */
public final class DictionaryColumn implements EncodedColumn {
  /** Codes that are still compressed. */
  public interface PackedCodes {
    int[] decode();

    /** Like {@link EncodedColumn#trySelect}, for an inclusive range of codes. */
    boolean trySelect(int low, int high, long[] out, Workspace workspace);

    /**
     * Like {@link #trySelect}, for the codes that have a 1 in a table of 0s and 1s, whose length is
     * a power of two.
     */
    default boolean tryLookUp(byte[] table, long[] out) {
      return false;
    }
  }

  /** With at most one row in this many wanted, only those are looked up. */
  private static final int SPARSE = 8;

  private final Vector entries;
  private final int size;
  private final long @Nullable [] presence;
  private final @Nullable PackedCodes packed;
  private int @Nullable [] codes;

  public DictionaryColumn(Vector entries, int[] codes, int size, long @Nullable [] presence) {
    this.entries = entries;
    this.codes = codes;
    this.size = size;
    this.presence = presence;
    this.packed = null;
  }

  /** Creates a column for one thread, whose codes are decoded when they are first asked for. */
  public DictionaryColumn(
      Vector entries, PackedCodes packed, int size, long @Nullable [] presence) {
    this.entries = entries;
    this.packed = packed;
    this.size = size;
    this.presence = presence;
  }

  /** Returns the dictionary of a vector, if it has kept one. */
  public static @Nullable DictionaryColumn of(Vector vector) {
    return vector instanceof BytesVector strings ? strings.dictionary() : null;
  }

  public Vector entries() {
    return entries;
  }

  public int[] codes() {
    if (codes == null) {
      codes = requireNonNull(packed).decode();
    }
    return codes;
  }

  /** Returns the codes as the source keeps them, if it compresses them. */
  public @Nullable PackedCodes packedCodes() {
    return packed;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public long @Nullable [] presence() {
    return presence;
  }

  public DictionaryColumn withPresence(long @Nullable [] other) {
    return new DictionaryColumn(entries, codes(), size, other);
  }

  /** Returns the same codes, which stay packed, as those of at least as many other entries. */
  public DictionaryColumn withEntries(Vector others, long @Nullable [] otherPresence) {
    PackedCodes own = packed;
    if (own == null) {
      return new DictionaryColumn(others, codes(), size, otherPresence);
    }
    return new DictionaryColumn(
        others,
        new PackedCodes() {
          @Override
          public int[] decode() {
            return codes();
          }

          @Override
          public boolean trySelect(int low, int high, long[] out, Workspace workspace) {
            return own.trySelect(low, high, out, workspace);
          }

          @Override
          public boolean tryLookUp(byte[] table, long[] out) {
            return codes == null && own.tryLookUp(table, out);
          }
        },
        size,
        otherPresence);
  }

  @Override
  public DictionaryColumn asDictionary() {
    return this;
  }

  @Override
  public Vector decode(long[] wanted, Workspace workspace) {
    if (!(entries instanceof FixedWidthVector values)
        || Masks.count(wanted, size) > size / SPARSE) {
      return decode(workspace);
    }
    int[] all = codes();
    long[] out = workspace.longs(size);
    for (int word = 0; word < Masks.words(size); word++) {
      for (long bits = Masks.word(wanted, word, size); bits != 0; bits &= bits - 1) {
        int row = (word << 6) + Long.numberOfTrailingZeros(bits);
        out[row] = values.longs()[all[row]];
      }
    }
    return new FixedWidthVector(values.type(), size, presence, out);
  }

  /** Returns every row. Strings keep their codes. */
  public Vector decode(Workspace workspace) {
    return entries instanceof BytesVector strings
        ? BytesVector.decode(strings, codes(), size, presence, workspace)
        : Vectors.gather(entries, codes(), size, workspace).withPresence(presence);
  }

  /** Picks rows, in any order and as often as they are listed. */
  public DictionaryColumn gather(int[] rows, int count, Workspace workspace) {
    int[] all = codes();
    int[] picked = workspace.ints(count);
    for (int i = 0; i < count; i++) {
      picked[i] = all[rows[i]];
    }
    return new DictionaryColumn(
        entries,
        picked,
        count,
        presence == null ? null : Vectors.gatherBits(presence, rows, count, workspace));
  }

  /** See {@link Vectors#runEnd}. */
  public int runEnd(int from) {
    return presence == null
        ? codeRunEnd(from)
        : Vectors.runEnd(presence, from, size, () -> codeRunEnd(from));
  }

  private int codeRunEnd(int from) {
    int same = Arrays.mismatch(codes(), from, size - 1, codes(), from + 1, size);
    return same < 0 ? size : from + same + 1;
  }
}
