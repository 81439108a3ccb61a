package dev.plimsoll.internal.function.aggregate.extreme;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row for each group, with a score. The scores lie apart, since most rows meet nothing else. A
 * group's columns lie together, so that replacing its row misses the cache once more. A value that
 * is not fixed-width is kept in a builder, and its word is its index.
 */
public final class KeptRows {
  private static final long MIN_BYTES_TO_COMPACT = 1 << 16;

  /**
   * Builders double, so with this they hold about twice the live values when they are compacted.
   */
  private static final int GROWTH_TO_COMPACT = 3;

  private final List<DataType> types;

  private final int stride;

  /** Null for fixed-width values. They also hold values that have been replaced since. */
  private final @Nullable VectorBuilder[] builders;

  /** For each column, the vector in which {@link #row} counts. */
  private final Vector[] columns;

  private long[] scores = {};
  private long[] words = {};

  /** The mask of the groups that have a row. */
  private long[] filled = {};

  /** The mask of the words that are not NULL. */
  private long[] presence = {};

  /** For each column whether it has had a NULL. */
  private final boolean[] hadNull;

  private long bytesToCompact = MIN_BYTES_TO_COMPACT;

  public KeptRows(List<DataType> types) {
    this.types = types;
    stride = types.size();
    hadNull = new boolean[stride];
    builders = new VectorBuilder[types.size()];
    columns = new Vector[types.size()];
    for (int column = 0; column < builders.length; column++) {
      DataType type = types.get(column);
      builders[column] = type.layout() == Layout.FIXED_WIDTH ? null : new VectorBuilder(type);
      refresh(column);
    }
  }

  private void refresh(int column) {
    VectorBuilder builder = builders[column];
    columns[column] =
        builder == null
            ? new FixedWidthVector(types.get(column), words.length, presence, words)
            : builder.build();
  }

  /** New groups have the greatest score. */
  public void grow(int from, int to) {
    words = Arrays.copyOf(words, Math.multiplyExact(to, stride));
    scores = Arrays.copyOf(scores, to);
    Arrays.fill(scores, from, to, Long.MAX_VALUE);
    filled = Arrays.copyOf(filled, Masks.words(to));
    int known = presence.length;
    presence = Arrays.copyOf(presence, Masks.words(words.length));
    Arrays.fill(presence, known, presence.length, -1L);
    for (int column = 0; column < columns.length; column++) {
      refresh(column);
    }
  }

  /**
   * Returns a mask that has each of {@code rows} whose raw value, as a score, reaches its group's.
   * The loop has no branch on that, so its cache misses overlap.
   */
  public long[] reaching(
      int[] groups, FixedWidthVector values, long flip, long[] rows, Workspace workspace) {
    int size = values.size();
    LaneOrder order = values.type().order();
    long[] longs = values.longs();
    long[] best = scores;
    long[] out = workspace.mask(size);
    for (int word = 0; word < Masks.words(size); word++) {
      long wanted = Masks.word(rows, word, size);
      long losers = 0;
      for (long bits = wanted; bits != 0; bits &= bits - 1) {
        int row = (word << 6) + Long.numberOfTrailingZeros(bits);
        // Halves cannot overflow.
        losers |= ((best[groups[row]] >> 1) - ((order.key(longs[row]) ^ flip) >> 1)) >>> 63 << row;
      }
      out[word] = wanted & ~losers;
    }
    return out;
  }

  /**
   * Lowers each row's group to the row's score, from the first row on or from the last. Lists the
   * rows that reach their group's score, as their complement if they only tie, and counts them.
   */
  public int lower(
      int[] groups, int[] rows, long[] offered, int count, boolean backwards, int[] out) {
    long[] best = scores;
    int listed = 0;
    int mirror = backwards ? -1 : 0;
    int shift = backwards ? count : 0;
    for (int step = 0; step < count; step++) {
      int i = (step ^ mirror) + shift;
      int row = rows[i];
      long before = best[groups[row]];
      long after = Math.min(before, offered[i]);
      best[groups[row]] = after;
      out[listed] = row ^ (isNotZero(before ^ offered[i]) - 1);
      listed += 1 - isNotZero(after ^ offered[i]);
    }
    return listed;
  }

  private static int isNotZero(long bits) {
    return (int) ((bits | -bits) >>> 63);
  }

  public boolean has(int group) {
    return Masks.get(filled, group);
  }

  public long score(int group) {
    return scores[group];
  }

  public Vector column(int column) {
    return columns[column];
  }

  /** Returns where a group's value is in {@link #column}. */
  public int row(int group, int column) {
    int at = group * stride + column;
    return builders[column] == null ? at : (int) words[at];
  }

  /** Gives each of some rows, in turn, to its group. */
  public void set(int[] groups, Vector[] source, int[] rows, int count) {
    for (int i = 0; i < count; i++) {
      Masks.set(filled, groups[rows[i]]);
    }
    for (int column = 0; column < builders.length; column++) {
      VectorBuilder builder = builders[column];
      if (builder == null) {
        setLongs(groups, (FixedWidthVector) source[column], column, rows, count);
        continue;
      }
      for (int i = 0; i < count; i++) {
        words[groups[rows[i]] * stride + column] = (long) builder.size() + i;
      }
      builder.appendRows(source[column], rows, 0, count);
      refresh(column);
    }
  }

  private void setLongs(int[] groups, FixedWidthVector source, int column, int[] rows, int count) {
    long[] values = source.longs();
    for (int i = 0; i < count; i++) {
      words[groups[rows[i]] * stride + column] = values[rows[i]];
    }
    long[] present = source.presence();
    hadNull[column] |= present != null;
    for (int i = 0; hadNull[column] && i < count; i++) {
      setPresent(groups[rows[i]] * stride + column, present == null || Masks.get(present, rows[i]));
    }
  }

  private void setPresent(int at, boolean present) {
    presence[at >>> 6] = (presence[at >>> 6] & ~(1L << at)) | ((present ? 1L : 0L) << at);
  }

  /** Gives a group the row and the score of another, which has a row. */
  public void copy(int from, int into) {
    scores[into] = scores[from];
    Masks.set(filled, into);
    for (int word = 0; word < stride; word++) {
      words[into * stride + word] = words[from * stride + word];
      setPresent(into * stride + word, Masks.get(presence, from * stride + word));
    }
  }

  /** Returns one column of some groups, with NULL for those that have no row. */
  public Vector gather(int column, int[] groups, int count, Workspace workspace) {
    int[] rows = workspace.ints(count);
    for (int i = 0; i < count; i++) {
      rows[i] = has(groups[i]) ? row(groups[i], column) : -1;
    }
    return Vectors.gatherOrNull(columns[column], rows, count, workspace);
  }

  /** Drops the replaced values, once they take much room. */
  public void compact() {
    if (builtBytes() <= bytesToCompact + words.length) {
      return;
    }
    int[] groups = new int[scores.length];
    int count = Masks.toRows(filled, scores.length, groups);
    int[] rows = new int[count];
    for (int column = 0; column < builders.length; column++) {
      if (builders[column] != null) {
        for (int i = 0; i < count; i++) {
          rows[i] = (int) words[groups[i] * stride + column];
          words[groups[i] * stride + column] = i;
        }
        builders[column] =
            new VectorBuilder(types.get(column), count).appendRows(columns[column], rows, 0, count);
        refresh(column);
      }
    }
    bytesToCompact = Math.max(MIN_BYTES_TO_COMPACT, GROWTH_TO_COMPACT * builtBytes());
  }

  private long builtBytes() {
    long bytes = 0;
    for (int column = 0; column < builders.length; column++) {
      bytes += builders[column] == null ? 0 : Vectors.retainedBytes(columns[column]);
    }
    return bytes;
  }

  public long retainedBytes() {
    return 8L * (scores.length + words.length + filled.length + presence.length) + builtBytes();
  }
}
