package dev.plimsoll.internal.store.block;

import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.internal.ByteArrays;
import java.util.Arrays;

/**
 * Learns a {@link TokenTable}, and cuts strings into its tokens by longest match. Learning is one
 * pass over a sample, in which two tokens that often follow each other become a new one.
 */
final class TokenMatcher {
  private static final int MAX_SAMPLE_BYTES = 1 << 19;

  /** For each length, by how many of its first bytes a token is found. */
  private static final byte[] KEY_BYTES = {0, 1, 2, 3, 4, 4, 4, 4, 8, 8, 8, 8, 8, 8, 8, 8, 8};

  /** Bounds the time of a look-up. */
  private static final int MAX_CHAIN = 12;

  private static final long[] FIRST_WORD = new long[TokenTable.MAX_BYTES + 1];
  private static final long[] SECOND_WORD = new long[TokenTable.MAX_BYTES + 1];

  static {
    Arrays.setAll(FIRST_WORD, length -> TokenTable.coverage(length, 0));
    Arrays.setAll(SECOND_WORD, length -> TokenTable.coverage(length, 1));
  }

  final TokenTable table;

  /** Hash chains of tokens, longest first. They end in 0, which is a single byte. */
  private final char[] heads;

  private final char[] next;

  /** Learns from some strings, in about so much memory. */
  TokenMatcher(BytesVector strings, long byteCount, long memory) {
    int capacity =
        Math.clamp(
            Math.min(memory / 32, byteCount / 8),
            2 * TokenTable.SINGLE_BYTES,
            TokenTable.MAX_TOKENS);
    table = new TokenTable(capacity);
    heads = new char[8 * table.lengths.length];
    next = new char[table.lengths.length];
    learn(strings, Math.min(byteCount, MAX_SAMPLE_BYTES));
  }

  private void learn(BytesVector strings, long sampleBytes) {
    // Pairs that collide share a count, which costs a poor token now and then.
    byte[] counts = new byte[4 * Integer.highestOneBit((int) sampleBytes + 1)];
    int threshold = sampleBytes < 1 << 16 ? 3 : sampleBytes < 1 << 18 ? 4 : 6;
    byte[] heap = strings.heap();
    long left = sampleBytes;
    for (int i = 0; i < strings.size() && left > 0 && table.size < next.length; i++) {
      // A prime stride visits every row once, in an order that hides any sorting.
      long span = strings.spans()[(int) (i * 2_147_483_647L % strings.size())];
      int end = Span.offset(span) + Math.min(Span.length(span), MAX_SAMPLE_BYTES / 8);
      left -= end - Span.offset(span);
      for (int at = Span.offset(span), previous = -1; at < end; ) {
        int token = longest(heap, at, end);
        at += table.lengths[token];
        int length =
            previous < 0 ? Integer.MAX_VALUE : table.lengths[previous] + table.lengths[token];
        int slot = (int) LaneOrder.mix((long) previous << 16 | token) & (counts.length - 1);
        if (length <= TokenTable.MAX_BYTES && ++counts[slot] >= threshold) {
          counts[slot] = 0;
          token = tryAdd(heap, at - length, length, token);
        }
        previous = token;
      }
    }
  }

  /** Returns the new token, or {@code otherwise} if there is no room for it. */
  private int tryAdd(byte[] heap, int at, int length, int otherwise) {
    long first = ByteArrays.getPadded(heap, at);
    int slot = slot(first, KEY_BYTES[length]);
    int chain = 0;
    int longer = 0;
    for (int token = heads[slot]; token != 0; token = next[token], chain++) {
      longer = table.lengths[token] > length ? token : longer;
    }
    if (chain >= MAX_CHAIN || table.size == next.length) {
      return otherwise;
    }
    int token = table.add(first, ByteArrays.getPadded(heap, at + Long.BYTES), length);
    next[token] = longer == 0 ? heads[slot] : next[longer];
    if (longer == 0) {
      heads[slot] = (char) token;
    } else {
      next[longer] = (char) token;
    }
    return token;
  }

  private int slot(long first, int keyBytes) {
    long key = first & FIRST_WORD[keyBytes];
    return (int) ((key * 0x9e37_79b9_7f4a_7c15L) >>> 48) & (heads.length - 1);
  }

  private int longest(byte[] heap, int at, int end) {
    long first = ByteArrays.getPadded(heap, at);
    long second = ByteArrays.getPadded(heap, at + Long.BYTES);
    long[] words = table.words;
    for (int keyBytes = KEY_BYTES[Math.min(Long.BYTES, end - at)];
        keyBytes > 1;
        keyBytes = KEY_BYTES[keyBytes - 1]) {
      for (int token = heads[slot(first, keyBytes)]; token != 0; token = next[token]) {
        int length = table.lengths[token];
        long differences =
            ((first & FIRST_WORD[length]) ^ words[2 * token])
                | ((second & SECOND_WORD[length]) ^ words[2 * token + 1]);
        if (differences == 0 && length <= end - at && length >= keyBytes) {
          return token;
        }
      }
    }
    return (int) first & 0xff;
  }

  /** Returns the tokens of all the strings, and writes where each string's end. */
  long[] encode(BytesVector strings, long[] ends) {
    long[] tokens = new long[4 * strings.size() + 1];
    long[] spans = strings.spans();
    int count = 0;
    for (int row = 0; row < strings.size(); row++) {
      for (int at = Span.offset(spans[row]), end = Span.end(spans[row]); at < end; ) {
        int token = longest(strings.heap(), at, end);
        if (count == tokens.length) {
          tokens = Arrays.copyOf(tokens, 2 * count);
        }
        tokens[count++] = token;
        at += table.lengths[token];
      }
      ends[row] = count;
    }
    return Arrays.copyOf(tokens, count);
  }
}
