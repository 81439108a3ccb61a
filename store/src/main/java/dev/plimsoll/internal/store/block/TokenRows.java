package dev.plimsoll.internal.store.block;

import dev.plimsoll.internal.columnar.CompressedText;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.store.codec.CodedStream;
import dev.plimsoll.kernels.internal.ByteArrays;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Measures, compares and searches strings token by token, without writing their text. */
final class TokenRows extends BlockRows implements CompressedText {
  /** A search keeps a bit for each byte of the part, and for each of a token that ends it. */
  private static final int MAX_PART_BYTES = Long.SIZE - TokenTable.MAX_BYTES;

  /** By a token's length, the bits that it has of its two words. */
  private static final long[] COVERAGE =
      IntStream.range(0, 2 * (TokenTable.MAX_BYTES + 1))
          .mapToLong(i -> TokenTable.coverage(i / 2, i % 2))
          .toArray();

  /** Most comparisons end within a few tokens, so those of longer rows are unpacked one by one. */
  private static final int LONG_ROW_TOKENS = 48;

  /** Marks the first token of a string. */
  private static final long FIRST = Long.MIN_VALUE;

  private final Extents extents;
  private final CodedStream stream;
  private final TokenTable table;

  /** Where each row's tokens start, and then their end. Null until they are read. */
  private int @Nullable [] starts;

  private int firstToken;

  /** Null until a pass over them all needs them. */
  private long @Nullable [] tokens;

  TokenRows(Block block, Block.Slice slice, Extents extents, CodedStream stream, TokenTable table) {
    super(block, slice);
    this.extents = extents;
    this.stream = stream;
    this.table = table;
  }

  private int[] starts() {
    if (starts == null) {
      starts = slice.reading(() -> read(slice.workspace()));
    }
    return starts;
  }

  private int[] read(Workspace workspace) {
    long[] offsets = extents.offsets(slice.from(), size(), workspace);
    firstToken = (int) offsets[0];
    int[] found = workspace.ints(size() + 1);
    CodedStream.narrow(offsets, firstToken, size() + 1, (int) offsets[size()] - firstToken, found);
    return found;
  }

  private long[] tokens() {
    if (tokens == null) {
      int count = starts()[size()];
      long[] all = slice.workspace().longs(count + 1);
      tokens =
          slice.reading(
              () -> {
                stream.decodeWanted(firstToken, count, null, all, slice.workspace());
                return all;
              });
    }
    return tokens;
  }

  @Override
  public long[] lengths(boolean inBytes, Workspace workspace) {
    int count = starts()[size()];
    int[] totals = workspace.ints(count + 1);
    addUp(inBytes ? table.lengths : table.codePoints(), tokens(), count, totals);
    return byRow(totals, starts(), size(), workspace.longs(size()));
  }

  private static void addUp(byte[] weights, long[] tokens, int count, int[] totals) {
    int total = 0;
    for (int i = 0; i < count; i++) {
      totals[i] = total;
      total += weights[(int) tokens[i] & (weights.length - 1)];
    }
    totals[count] = total;
  }

  /** Returns what each row adds to a running total over the tokens. */
  private static long[] byRow(int[] totals, int[] starts, int count, long[] out) {
    for (int row = 0; row < count; row++) {
      out[row] = (long) totals[starts[row + 1]] - totals[starts[row]];
    }
    return out;
  }

  @Override
  public long @Nullable [] containing(byte[] part, Workspace workspace) {
    if (part.length == 0 || part.length > MAX_PART_BYTES) {
      return null;
    }
    int count = starts()[size()];
    markFirsts(tokens(), starts(), size());
    int[] totals = workspace.ints(count + 1);
    search(table.mismatches(part), table.lengths, part.length, tokens(), count, totals);
    return negatives(byRow(totals, starts(), size(), workspace.longs(size())), workspace);
  }

  private static void markFirsts(long[] tokens, int[] starts, int count) {
    for (int row = 0; row < count; row++) {
      tokens[starts[row]] |= FIRST;
    }
  }

  /** Writes a total that falls by one after each token at which the part has just been seen. */
  private static void search(
      long[] steps, byte[] lengths, int partBytes, long[] tokens, int count, int[] totals) {
    long state = -1;
    int total = 0;
    for (int i = 0; i < count; i++) {
      totals[i] = total;
      int token = (int) tokens[i] & (lengths.length - 1);
      state = (state | tokens[i] >> 63) << lengths[token] | steps[token];
      total += (int) (-(~state << 1 >>> partBytes) >> 63);
    }
    totals[count] = total;
  }

  @Override
  public long[] below(byte[] key, Workspace workspace) {
    int[] from = starts();
    byte[] padded = Arrays.copyOf(key, key.length + TokenTable.MAX_BYTES);
    long[] known =
        tokens == null && from[size()] > (long) LONG_ROW_TOKENS * size() ? null : tokens();
    long[] signs = workspace.longs(size());
    return negatives(
        slice.reading(() -> compareAll(known, from, padded, key.length, signs)), workspace);
  }

  private long[] compareAll(
      long @Nullable [] known, int[] from, byte[] key, int keyBytes, long[] signs) {
    for (int row = 0; row < size(); row++) {
      signs[row] = compare(known, from[row], from[row + 1], key, keyBytes);
    }
    return signs;
  }

  /** Returns a negative number just if the text of some tokens is below a key. */
  private int compare(long @Nullable [] known, int from, int to, byte[] key, int keyBytes) {
    int at = 0;
    for (int i = from; i < to && at < keyBytes; i++) {
      long code = known != null ? known[i] : stream.get(firstToken + i, slice.workspace());
      int token = (int) code & (table.lengths.length - 1);
      int length = table.lengths[token];
      long own = table.words[2 * token];
      long other = ByteArrays.getLong(key, at) & COVERAGE[2 * length];
      if (own == other) {
        own = table.words[2 * token + 1];
        other = ByteArrays.getLong(key, at + Long.BYTES) & COVERAGE[2 * length + 1];
      }
      if (own != other) {
        return Long.compareUnsigned(Long.reverseBytes(own), Long.reverseBytes(other));
      }
      at += length;
    }
    return at - keyBytes;
  }
}
