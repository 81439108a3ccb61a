package dev.plimsoll.internal.domain;

import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Int128;
import dev.plimsoll.internal.columnar.LaneVector;
import dev.plimsoll.internal.columnar.StoredLanes;
import dev.plimsoll.internal.columnar.ValueOrder;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.WideVector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tests the rows of vectors against one domain. Each thread has its own. */
public final class DomainMatcher {
  /** Up to here, one kernel pass for each range beats a look-up for each row. */
  private static final int MAX_KERNEL_PASSES = 3;

  private static final int MAX_MEMBER_BITS = 1 << 20;

  private final Domain domain;
  private final List<Domain.Range> ranges;
  private long @Nullable [] firstLaneKeys;
  private long @Nullable [] lastLaneKeys;
  private long @Nullable [] members;
  private boolean triedListing;
  private boolean listsOthers;
  private @Nullable BytesVector listed;
  private @Nullable BytesVector judgedEntries;

  /** For each dictionary entry: 0 until judged, then 2 for outside and 3 for inside. */
  private byte[] verdicts = {};

  public DomainMatcher(Domain domain) {
    this.domain = domain;
    this.ranges = domain.ranges();
  }

  /** Returns the mask of those of {@code rows} that are in the domain. */
  public long[] select(Vector vector, long[] rows, Workspace workspace) {
    int size = vector.size();
    long[] present = Vectors.present(vector, rows, workspace);
    long[] out = workspace.mask(size, domain.hasAllValues());
    if (domain.hasValues() && !domain.hasAllValues()) {
      if (vector instanceof LaneVector lanes) {
        selectLanes(lanes, out, workspace);
      } else if (vector instanceof BytesVector bytes && bytes.dictionary() != null) {
        selectCodes(bytes.dictionary(), present, size, out);
      } else {
        for (int row = Masks.next(present, 0, size);
            row >= 0;
            row = Masks.next(present, row + 1, size)) {
          out[row >>> 6] |= (contains(vector, row) ? 1L : 0L) << row;
        }
      }
    }
    Masks.and(out, present, size, out);
    if (domain.hasNull()) {
      Masks.or(out, Masks.andNot(rows, present, size, workspace.mask(size)), size, out);
    }
    return out;
  }

  /**
   * Returns whether {@link #trySelect} can succeed: the domain is one range of lanes, without NULL.
   */
  public boolean isOneRange() {
    return ranges.size() == 1
        && !domain.hasNull()
        && (ranges.getFirst().from() instanceof Key.Lane
            || ranges.getFirst().to() instanceof Key.Lane);
  }

  /** Like {@link #select}, on a column where it lies; null if it should be loaded instead. */
  public long @Nullable [] trySelect(
      StoredLanes column, int size, long[] rows, Workspace workspace) {
    Domain.Range range = ranges.getFirst();
    long[] out = workspace.mask(size);
    return workspace
            .kernels()
            .tryInRange(
                column.format(),
                column.values(),
                range.firstLaneKey(),
                range.lastLaneKey(),
                size,
                out)
        ? Masks.and(out, column.present(rows, size, workspace), size, out)
        : null;
  }

  private void selectLanes(LaneVector vector, long[] out, Workspace workspace) {
    if (firstLaneKeys == null || lastLaneKeys == null) {
      firstLaneKeys = ranges.stream().mapToLong(Domain.Range::firstLaneKey).toArray();
      lastLaneKeys = ranges.stream().mapToLong(Domain.Range::lastLaneKey).toArray();
      members =
          vector.type().order() == LaneOrder.SIGNED ? members(firstLaneKeys, lastLaneKeys) : null;
    }
    if (members == null) {
      workspace
          .kernels()
          .inRanges(
              vector.type().order(),
              vector.lanes(),
              firstLaneKeys,
              lastLaneKeys,
              vector.size(),
              out);
    } else {
      selectMembers(members, firstLaneKeys[0], vector.lanes(), vector.size(), out);
    }
  }

  /**
   * Returns a bit for each key from the first on, if there are several ranges and they lie close
   * together.
   */
  private static long @Nullable [] members(long[] firstKeys, long[] lastKeys) {
    long span = lastKeys[lastKeys.length - 1] - firstKeys[0];
    if (firstKeys.length <= MAX_KERNEL_PASSES || span < 0 || span >= MAX_MEMBER_BITS) {
      return null;
    }
    long[] members = new long[2 * Integer.highestOneBit(Masks.words((int) span + 1))];
    for (int i = 0; i < firstKeys.length; i++) {
      Masks.setRange(
          members, (int) (firstKeys[i] - firstKeys[0]), (int) (lastKeys[i] - firstKeys[0]) + 1);
    }
    return members;
  }

  private static void selectMembers(
      long[] members, long firstKey, long[] lanes, int size, long[] out) {
    long last = 64L * members.length - 1;
    for (int start = 0; start < size; start += 64) {
      long matches = 0;
      for (int row = start, end = Math.min(size, start + 64); row < end; row++) {
        long place = lanes[row] - firstKey;
        long inside = ~(place | (last - place)) >>> 63;
        matches |=
            ((members[(int) (place >>> 6) & (members.length - 1)] >>> place) & inside) << row;
      }
      out[start >>> 6] = matches;
    }
  }

  /** Returns the strings that the domain has, or else those that it lacks, if they are few. */
  private @Nullable BytesVector listed() {
    if (!triedListing) {
      triedListing = true;
      List<Key> points = domain.points(MAX_KERNEL_PASSES);
      listsOthers = points == null;
      points = listsOthers ? domain.otherValues().points(MAX_KERNEL_PASSES) : points;
      if (points != null) {
        VectorBuilder strings = new VectorBuilder(DataType.BLOB);
        for (Key point : points) {
          byte[] bytes = ((Key.Bytes) point).key();
          strings.appendBytes(bytes, 0, bytes.length);
        }
        listed = (BytesVector) strings.build();
      }
    }
    return listed;
  }

  private boolean contains(Vector vector, int row) {
    if (vector instanceof WideVector wide && ranges.size() == 1) {
      Int128 key = ValueOrder.wideKey(wide, row);
      Domain.Range range = ranges.getFirst();
      return !(range.from() instanceof Key.Wide from && key.compareTo(from.key()) < 0)
          && !(range.to() instanceof Key.Wide to && key.compareTo(to.key()) >= 0);
    }
    BytesVector few = vector instanceof BytesVector ? listed() : null;
    if (few == null) {
      return domain.contains(Key.of(vector, row));
    }
    BytesVector strings = (BytesVector) vector;
    boolean found = false;
    for (int i = 0; i < few.size(); i++) {
      found |=
          ValueOrder.equalBytes(strings.heap(), strings.spans()[row], few.heap(), few.spans()[i]);
    }
    return found != listsOthers;
  }

  @SuppressWarnings("ReferenceEquality") // Entries are cached by identity.
  private void selectCodes(BytesVector.Dictionary dictionary, long[] rows, int size, long[] out) {
    if (dictionary.entries() != judgedEntries) {
      judgedEntries = dictionary.entries();
      verdicts = new byte[judgedEntries.size()];
    }
    int[] codes = dictionary.codes();
    for (int word = 0; word < Masks.words(size); word++) {
      long wanted = Masks.word(rows, word, size);
      if (wanted == -1 && tryJudged(codes, word, out)) {
        continue;
      }
      long matches = 0;
      for (long bits = wanted; bits != 0; bits &= bits - 1) {
        int bit = Long.numberOfTrailingZeros(bits);
        int code = codes[(word << 6) + bit];
        if (verdicts[code] == 0) {
          verdicts[code] = (byte) (contains(dictionary.entries(), code) ? 3 : 2);
        }
        matches |= (verdicts[code] & 1L) << bit;
      }
      out[word] = matches;
    }
  }

  /** Looks up all 64 rows of a word, and returns whether each one's entry has been judged. */
  private boolean tryJudged(int[] codes, int word, long[] out) {
    byte[] known = verdicts;
    long matches = 0;
    int judged = 2;
    for (int row = word << 6, end = row + 64; row < end; row++) {
      byte verdict = known[codes[row]];
      judged &= verdict;
      matches = (matches >>> 1) | ((long) verdict << 63);
    }
    out[word] = matches;
    return judged != 0;
  }
}
