package dev.plimsoll.internal.function.aggregate;

import com.dynatrace.hash4j.hashing.HashValue128;
import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Int128;
import dev.plimsoll.internal.columnar.StructVector;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.digest.HashState;
import dev.plimsoll.internal.digest.RowHasher;
import dev.plimsoll.kernels.Masks;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@link HashState} for each group, which rows or other states are added to. */
final class ContentHashAccumulator implements Accumulator {
  private final @Nullable HashState empty;
  private final boolean toDigest;
  private final RowHasher hasher = new RowHasher();

  /** For each group, what states were merged into it. */
  private final List<@Nullable HashState> merged = new ArrayList<>();

  /** For each group, the count of its own rows and the low and high words of their sum. */
  private long[] totals = {};

  /** Takes rows if their columns are known, as the state of no rows, and otherwise takes states. */
  ContentHashAccumulator(@Nullable HashState empty, boolean toDigest) {
    this.empty = empty;
    this.toDigest = toDigest;
  }

  @Override
  public void ensureGroups(int groups) {
    if (3L * groups > totals.length) {
      totals = Arrays.copyOf(totals, Math.max(Math.multiplyExact(3, groups), 2 * totals.length));
    }
    while (merged.size() < groups) {
      merged.add(empty);
    }
  }

  @Override
  public void add(int[] groups, Vector[] arguments, int size, long[] rows, Workspace workspace) {
    long[] present = Vectors.present(arguments[0], rows, workspace);
    Vector[] columns =
        arguments[0] instanceof StructVector struct
            ? struct.members().toArray(Vector[]::new)
            : null;
    for (int row = 0; row < size; row++) {
      if (Masks.get(present, row) && columns != null) {
        HashValue128 hash = hasher.hash(columns, row);
        addTotals(groups[row], 1, hash.getLeastSignificantBits(), hash.getMostSignificantBits());
      } else if (Masks.get(present, row)) {
        addState(groups[row], HashState.fromBytes(((BytesVector) arguments[0]).getBytes(row)));
      }
    }
  }

  private void addTotals(int group, long rows, long low, long high) {
    int at = 3 * group;
    totals[at] += rows;
    totals[at + 1] += low;
    totals[at + 2] += high + (Long.compareUnsigned(totals[at + 1], low) < 0 ? 1 : 0);
  }

  private void addState(int group, @Nullable HashState state) {
    HashState before = merged.get(group);
    if (state != null) {
      merged.set(group, before == null ? state : before.merge(state));
    }
  }

  private @Nullable HashState state(int group) {
    HashState base = merged.get(group);
    int at = 3 * group;
    return base == null
        ? null
        : base.merge(
            new HashState(base.columns(), totals[at], new Int128(totals[at + 2], totals[at + 1])));
  }

  @Override
  public void merge(Accumulator other, int[] from, int[] into, int count) {
    for (int i = 0; i < count; i++) {
      addState(into[i], ((ContentHashAccumulator) other).state(from[i]));
    }
  }

  @Override
  public Vector finish(int firstGroup, int count, Workspace workspace) {
    VectorBuilder out = new VectorBuilder(toDigest ? DataType.VARCHAR : DataType.BLOB, count);
    for (int group = firstGroup; group < firstGroup + count; group++) {
      HashState state = state(group);
      if (state == null) {
        out.appendNull();
      } else {
        byte[] bytes =
            toDigest ? state.digest().getBytes(StandardCharsets.US_ASCII) : state.toBytes();
        out.appendBytes(bytes, 0, bytes.length);
      }
    }
    return out.build();
  }

  @Override
  public long retainedBytes() {
    return 8L * totals.length + 64L * merged.size();
  }
}
