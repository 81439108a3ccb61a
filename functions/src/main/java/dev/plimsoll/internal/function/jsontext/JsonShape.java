package dev.plimsoll.internal.function.jsontext;

import dev.plimsoll.kernels.internal.ByteArrays;
import java.util.Arrays;

/**
 * Reads JSON texts by the shape of an earlier one, for one thread. The rows of a column mostly have
 * the same keys in the same order, so comparing those with the example's both checks a text and
 * finds its values. Mison (Li et al., VLDB 2017) speculates likewise.
 *
 * <p>The example is cut at its slots, which are the values that are not objects. The pieces between
 * them hold the keys, the punctuation and the spaces. A text has the shape if it has the same
 * pieces, with any values between.
 */
public final class JsonShape {
  /** The most texts of other shapes that pass before one becomes the example. */
  private static final int MAX_PATIENCE = 1024;

  private static final int MAX_EXAMPLE_BYTES = 1 << 16;

  /** Is longer than its text, so that a word can be read anywhere. */
  private byte[] example = {};

  private int exampleEnd;
  private int version;
  private int pieces;

  // For each piece: its place in the example, its length, and the depth of the slot after it.
  private int[] starts = new int[16];
  private int[] lengths = new int[16];
  private int[] depths = new int[16];

  /** The first two words of each piece, each followed by the mask of its bytes. */
  private long[] words = {};

  private int misses;
  private int patience = 1;

  private byte[] text = {};
  private int from;
  private int to;

  /** Where the pieces that have matched so far start in the text. */
  private int[] places = {};

  private int matched;
  private boolean differs;

  /** Turns to another text. */
  @SuppressWarnings("ReferenceEquality") // The very same array needs no store.
  public void open(byte[] heap, int start, int end) {
    if (text != heap) {
      text = heap;
    }
    from = start;
    to = end;
    matched = 0;
    differs = pieces == 0;
  }

  /** Returns what {@link JsonText#check} does for the text. */
  public int check() {
    if (followsAll()) {
      return JsonText.start(text, from, to);
    }
    int start = JsonText.check(text, from, to);
    if (start >= 0) {
      noteMiss();
    }
    return start;
  }

  /** Returns a number that changes with the example, and is 0 before the first. */
  public int version() {
    return version;
  }

  public byte[] example() {
    return example;
  }

  public int exampleEnd() {
    return exampleEnd;
  }

  /** Returns the piece in which, or right after which, a value of the example starts. */
  public int pieceOf(int value) {
    int found = Arrays.binarySearch(starts, 0, pieces, value);
    return found >= 0 ? found : ~found - 1;
  }

  /** Returns where the text has the example's value, once it {@link #follows} up to its piece. */
  public int placeOf(int value, int piece) {
    return JsonText.start(text, places[piece] + value - starts[piece], to);
  }

  public boolean followsAll() {
    return pieces > 0 && follows(pieces - 1);
  }

  /** Returns whether the text has the shape up to the end of a piece. */
  public boolean follows(int piece) {
    if (differs || matched > piece) {
      return matched > piece;
    }
    byte[] bytes = text;
    int end = to;
    int next = matched;
    int at = next == 0 ? from : places[next - 1] + lengths[next - 1];
    for (; next <= piece; next++) {
      at = next == 0 ? at : JsonText.skipValue(bytes, at, end, depths[next - 1]);
      int length = lengths[next];
      boolean fits = next == pieces - 1 ? length == end - at : length <= end - at;
      if (at < 0 || !fits || !hasPiece(bytes, at, next, length)) {
        differs = true;
        break;
      }
      places[next] = at;
      at += length;
    }
    matched = next;
    return !differs;
  }

  private boolean hasPiece(byte[] bytes, int at, int piece, int length) {
    if (length > 2 * Long.BYTES || at > bytes.length - 2 * Long.BYTES) {
      return Arrays.equals(bytes, at, at + length, example, starts[piece], starts[piece] + length);
    }
    long first = (ByteArrays.getLong(bytes, at) ^ words[4 * piece]) & words[4 * piece + 1];
    long second = (ByteArrays.getLong(bytes, at + 8) ^ words[4 * piece + 2]) & words[4 * piece + 3];
    return (first | second) == 0;
  }

  /** Notes that the text, which is well-formed, has another shape. It may become the example. */
  public void noteMiss() {
    if (++misses < patience || to - from > MAX_EXAMPLE_BYTES) {
      return;
    }
    misses = 0;
    patience = Math.min(2 * patience, MAX_PATIENCE);
    version++;
    exampleEnd = to - from;
    example = new byte[exampleEnd + 2 * Long.BYTES];
    System.arraycopy(text, from, example, 0, exampleEnd);
    pieces = 0;
    cutAtSlots(JsonText.start(example, 0, exampleEnd), 0);
    lengths[pieces] = exampleEnd - starts[pieces];
    places = new int[++pieces];
    words = new long[4 * pieces];
    for (int word = 0; word < 2 * pieces; word++) {
      int skipped = word % 2 * Long.BYTES;
      int bytes = Math.max(0, lengths[word / 2] - skipped);
      words[2 * word] = ByteArrays.getLong(example, starts[word / 2] + skipped);
      words[2 * word + 1] = bytes >= Long.BYTES ? -1 : ~(-1L << (Byte.SIZE * bytes));
    }
    open(text, from, to);
  }

  /** Returns where a value of the example ends. */
  private int cutAtSlots(int value, int depth) {
    if (example[value] != '{') {
      if (pieces + 1 == starts.length) {
        starts = Arrays.copyOf(starts, 2 * starts.length);
        lengths = Arrays.copyOf(lengths, starts.length);
        depths = Arrays.copyOf(depths, starts.length);
      }
      lengths[pieces] = value - starts[pieces];
      depths[pieces++] = depth;
      starts[pieces] = JsonText.end(example, value, exampleEnd);
      return starts[pieces];
    }
    int end = value + 1;
    for (int key = JsonText.first(example, value, exampleEnd);
        key >= 0;
        key = JsonText.after(example, end, exampleEnd)) {
      end = cutAtSlots(JsonText.valueOf(example, key, exampleEnd), depth + 1);
    }
    return JsonText.closedAfter(example, end);
  }
}
