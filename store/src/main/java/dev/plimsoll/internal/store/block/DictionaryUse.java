package dev.plimsoll.internal.store.block;

import dev.plimsoll.internal.store.codec.Bitmap;
import dev.plimsoll.internal.store.codec.BlockOutput;
import dev.plimsoll.internal.store.codec.Codec;
import dev.plimsoll.internal.store.codec.StreamWriter;
import dev.plimsoll.kernels.LaneFormat;
import java.util.function.Consumer;

/**
 * Decides when a column starts and ends a dictionary, which the blocks between share. A column that
 * does not repeat is tried again at growing distances.
 */
final class DictionaryUse {
  /** Values must seem to come from at most so many, or a fragment ends before they repeat. */
  private static final double MAX_POPULATION = 300_000;

  private static final int MAX_PAUSE = 32;

  private final ColumnEncoder.Options options;
  private int part = -1;
  private long rows;
  private long heldBytes;
  private int pause;
  private int nextPause = 2;

  DictionaryUse(ColumnEncoder.Options options) {
    this.options = options;
  }

  boolean isForced() {
    return options.forced() == Codec.DICTIONARY;
  }

  /** Returns whether a block already refers to the dictionary. */
  boolean isOpen() {
    return part >= 0;
  }

  /** Returns whether the next block should try a new dictionary. */
  boolean isDue() {
    return options.forced() == null ? pause-- <= 0 : isForced();
  }

  /** Returns how many bytes the dictionary may take. */
  long limit() {
    return options.budget().limit(heldBytes);
  }

  private void hold(long bytes) {
    options.budget().resize(heldBytes, bytes);
    heldBytes = bytes;
  }

  void reject() {
    pause = nextPause;
    nextPause = Math.min(MAX_PAUSE, 2 * nextPause);
  }

  /**
   * Estimates how many distinct values a column has, from the codes of one block. This is Chao's
   * estimator, which looks at the values seen once and twice, so frequent ones do not mislead it. A
   * run, such as a NULL makes, counts once.
   */
  static double population(long[] codes, int distinct) {
    int[] counts = new int[distinct];
    for (int row = 0; row < codes.length; row++) {
      counts[(int) codes[row]] += row > 0 && codes[row] == codes[row - 1] ? 0 : 1;
    }
    double once = 0;
    double twice = 0;
    for (int count : counts) {
      once += count == 1 ? 1 : 0;
      twice += count == 2 ? 1 : 0;
    }
    double estimate = distinct + once * (once - 1) / (2 * (twice + 1));
    return estimate > MAX_POPULATION || twice < once / 64 - 4 ? Double.POSITIVE_INFINITY : estimate;
  }

  /** Renumbers a first block's codes, so that the entries can be stored in this order. */
  static void renumber(long[] codes, int[] order) {
    int[] ranks = new int[order.length];
    for (int rank = 0; rank < order.length; rank++) {
      ranks[order[rank]] = rank;
    }
    for (int row = 0; row < codes.length; row++) {
      codes[row] = ranks[(int) codes[row]];
    }
  }

  /** Writes a block's codes, and returns whether the dictionary should take no more blocks. */
  boolean writeCodes(long[] codes, int entries, long retainedBytes, StreamWriter writer) {
    part = part < 0 ? options.parts().reserve() : part;
    writer.out.put(Codec.DICTIONARY);
    writer.out.putUnsigned(part);
    writer.write(codes, LaneFormat.INT64);
    rows += codes.length;
    boolean repeatsTooLittle =
        entries > rows / 2 && entries > MAX_POPULATION * -Math.expm1(-rows / MAX_POPULATION);
    if (repeatsTooLittle) {
      reject();
    }
    boolean full = retainedBytes > limit();
    hold(retainedBytes);
    return repeatsTooLittle || full;
  }

  /** Writes the dictionary, given a writer of its entries as a block without the NULLs. */
  void close(int entries, Consumer<StreamWriter> writeEntries) {
    StreamWriter writer = new StreamWriter(new BlockOutput());
    writer.out.putUnsigned(entries);
    Bitmap.write(new long[0], 0, writer);
    writeEntries.accept(writer);
    options.parts().write(part, writer.out);
    part = -1;
    rows = 0;
    hold(0);
  }
}
