package dev.plimsoll.internal.function.statistics;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.function.ElementSearch;
import dev.plimsoll.internal.function.aggregate.Accumulator;
import java.util.Arrays;

/** A histogram over given {@link Bins}. */
final class BinCounts extends ListedRows {
  private final Bins bins;
  private final int width;
  private long[] counts = {};

  BinCounts(Bins bins) {
    this.bins = bins;
    width = bins.count + 1;
  }

  @Override
  protected void grow(int from, int to) {
    if ((long) to * width > Integer.MAX_VALUE - 64) {
      throw new PlimsollException(
          ErrorCode.LIMIT_EXCEEDED,
          "There are too many groups for a histogram of " + bins.count + " bins");
    }
    counts = Arrays.copyOf(counts, to * width);
  }

  @Override
  void addRows(int[] groups, Vector[] arguments, int[] rows, int count, Workspace workspace) {
    int[] found = workspace.ints(count);
    bins.classify(arguments[0], rows, count, found, workspace);
    for (int i = 0; i < count; i++) {
      counts[groups[rows[i]] * width + found[i]]++;
    }
  }

  @Override
  public void merge(Accumulator other, int[] from, int[] into, int count) {
    for (int i = 0; i < count; i++) {
      for (int bin = 0; bin < width; bin++) {
        counts[into[i] * width + bin] += ((BinCounts) other).counts[from[i] * width + bin];
      }
    }
  }

  @Override
  public Vector finish(int firstGroup, int count, Workspace workspace) {
    VectorBuilder out = new VectorBuilder(DataType.map(bins.type, DataType.UBIGINT), count);
    // A map's keys differ, so the other values join a bin that has their bin's name.
    int namesake = ElementSearch.scan(bins.names, 0, bins.count, bins.names, bins.count);
    for (int group = firstGroup; group < firstGroup + count; group++) {
      int start = group * width;
      if (Arrays.stream(counts, start, start + width).sum() == 0) {
        out.appendNull();
        continue;
      }
      long others = counts[start + bins.count];
      int shown = others > 0 && namesake < 0 ? width : bins.count;
      for (int bin = 0; bin < shown; bin++) {
        out.child(0).child(0).append(bins.names, bin);
        out.child(0).child(1).appendRaw(counts[start + bin] + (bin == namesake ? others : 0));
        out.child(0).endStruct();
      }
      out.endList(shown);
    }
    return out.build();
  }

  @Override
  public long retainedBytes() {
    return 8L * counts.length;
  }
}
