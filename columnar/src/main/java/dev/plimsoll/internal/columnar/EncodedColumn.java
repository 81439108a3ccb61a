package dev.plimsoll.internal.columnar;

import dev.plimsoll.kernels.Magnitudes;
import dev.plimsoll.kernels.Masks;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A batch's column in the form that its source keeps it in. It always decodes, and it may also
 * answer a filter or give dictionary codes without decoding. An operator tries those first, and
 * decodes if they decline.
 */
public sealed interface EncodedColumn
    permits FlatColumn, BooleanColumn, DictionaryColumn, EncodedColumn.Compressed {
  /**
   * A column under a storage codec, which operators know by this interface alone. It keeps what it
   * has decoded.
   */
  non-sealed interface Compressed extends EncodedColumn {
    /**
     * Returns a few numbers whose exact sum is that of the floats that are not NULL, if the source
     * keeps them. Those floats are then finite, and not all zero.
     */
    default double @Nullable [] sumParts() {
      return null;
    }
  }

  /** What the source's statistics say of some rows that include these. */
  interface Zone {
    /** Returns false if no value has a key in this inclusive range. */
    boolean mayHold(long lowKey, long highKey);

    @Nullable Magnitudes magnitudes();

    /** Returns the greatest or the least key of just these rows, if that is known. */
    default OptionalLong extremeKey(boolean greatest) {
      return OptionalLong.empty();
    }
  }

  int size();

  /** Returns the mask of the rows that are not NULL, or null if none is NULL. */
  long @Nullable [] presence();

  /** Returns a vector that is right at least in the {@code wanted} rows. */
  Vector decode(long[] wanted, Workspace workspace);

  /**
   * Sets the bit of each row whose raw value has a key in the inclusive range, and clears the
   * others. A NULL gets either. Returns false, and leaves {@code out} undefined, if decoding is
   * faster.
   */
  default boolean trySelect(long lowKey, long highKey, long[] out, Workspace workspace) {
    return false;
  }

  /**
   * Returns the column as codes and entries, if it has those at hand. Runs count: each is an entry.
   */
  default @Nullable DictionaryColumn asDictionary() {
    return null;
  }

  /**
   * Returns each raw value less {@code first}, if none is NULL and the source knows that those lie
   * from 0 to {@code last}. That is quicker than decoding. The caller may overwrite them.
   */
  default int @Nullable [] offsets(long first, int last) {
    return null;
  }

  default @Nullable Zone zone() {
    return null;
  }

  /** Returns the rows of {@code rows} that are not NULL; that may be the same array. */
  default long[] present(long[] rows, Workspace workspace) {
    long[] presence = presence();
    return presence == null ? rows : Masks.and(rows, presence, size(), workspace.mask(size()));
  }
}
