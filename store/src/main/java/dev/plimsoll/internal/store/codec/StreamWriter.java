package dev.plimsoll.internal.store.codec;

import dev.plimsoll.internal.columnar.CanIgnoreReturnValue;
import dev.plimsoll.kernels.LaneFormat;
import dev.plimsoll.kernels.internal.OutOfLine;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes streams of longs. It tries each codec that suits a sample, with the whole cascade below
 * it, and takes the cheapest, as BtrBlocks does (Kuschewski and others, SIGMOD 2023). A cascade's
 * cost is its size plus a charge, also in bits, for the time that it takes to read.
 */
public final class StreamWriter {
  private static final int SAMPLE_SPANS = 8;
  private static final int MAX_DEPTH = 3;
  private static final int BLOCKS_PER_CHOICE = 16;

  /** Packing must save more bits a value than this, as plain integers are read where they lie. */
  private static final int PLAIN_INTEGER_BONUS = 3;

  /** Fewer values than this are not worth a cascade's headers. */
  private static final int FEW = 16;

  private static final List<Codec> FOR_INTEGERS =
      List.of(Codec.PACKED, Codec.PLAIN, Codec.SCALED, Codec.DELTA, Codec.RUNS, Codec.PATCHED);
  private static final List<Codec> FOR_FLOATS =
      List.of(Codec.ALP, Codec.PLAIN, Codec.RUNS, Codec.PATCHED, Codec.TRIMMED, Codec.ALP_RD);

  /**
   * What a column's writers know from block to block.
   *
   * @param forced the codec to use wherever it can hold the values
   * @param plainBonus how many bits a value any codec must save to be taken over plain floats,
   *     which are filtered and summed where they lie
   * @param choices the latest choice for each place in the cascade
   */
  public record Policy(@Nullable Codec forced, int plainBonus, Map<Long, Choice> choices) {
    public Policy(@Nullable Codec forced, int plainBonus) {
      this(forced, plainBonus, new HashMap<>());
    }
  }

  /** A codec that won, its cost for each value, and how many more blocks may take it untried. */
  public record Choice(Codec codec, double cost, int blocksLeft) {}

  public final BlockOutput out;
  private final Policy policy;
  private final boolean trial;

  /** The codecs that the stream being written is an input of, as bits by their positions. */
  private int above;

  private int depth;

  /** Names the next stream by the codecs above it, and its position among their inputs. */
  private long place;

  private long charges;

  /** Creates a writer for streams that are unlike any before them. */
  public StreamWriter(BlockOutput out) {
    this(out, new Policy(null, 0));
  }

  public StreamWriter(BlockOutput out, Policy policy) {
    this(out, policy, false);
  }

  private StreamWriter(BlockOutput out, Policy policy, boolean trial) {
    this.out = out;
    this.policy = policy;
    this.trial = trial;
  }

  /** Returns whether only the size of the output matters. */
  boolean isTrial() {
    return trial;
  }

  /** Adds to the cost of what is being written. */
  void charge(long bits) {
    charges += bits;
  }

  /** Returns the size so far and the charges, in bits. */
  public long cost() {
    return (long) Byte.SIZE * out.size() + charges;
  }

  /** Writes integers that are too few to search codecs for. */
  public void writeSmall(long[] values) {
    if (!SequenceStream.tryWrite(values, this)) {
      PackedStream.write(values, this);
    }
  }

  /** Writes exceptions. They are other data than their base, so any codec may come again. */
  void writePatches(long[] values, LaneFormat format) {
    int outer = above;
    above = 0;
    write(values, format);
    above = outer;
  }

  /** Writes a stream, of integers if the format is INT64, and else of floats of that format. */
  public void write(long[] values, LaneFormat format) {
    place++;
    Codec forced = policy.forced;
    if (forced != null && depth == 0 && values.length > 0 && tryWrite(forced, values, format)) {
      return;
    }
    if (SequenceStream.tryWrite(values, this)) {
      return;
    }
    Codec simplest = format == LaneFormat.INT64 ? Codec.PACKED : Codec.PLAIN;
    if (depth >= MAX_DEPTH + (format == LaneFormat.INT64 ? 0 : 1) || values.length < FEW) {
      tryWrite(simplest, values, format);
      return;
    }
    if (!trial && tryLatestChoice(values, format)) {
      return;
    }
    if (!trial && !isAbove(Codec.PERIODIC) && PeriodicStream.period(values) < values.length) {
      tryWrite(Codec.PERIODIC, values, format);
    } else {
      writeCheapest(values, format, simplest);
    }
  }

  /** Writes with the codec of the block before, unless it is old or does much worse now. */
  private boolean tryLatestChoice(long[] values, LaneFormat format) {
    Choice latest = policy.choices.remove(key(format));
    if (latest == null || latest.blocksLeft == 0) {
      return false;
    }
    Mark start = new Mark(out.size(), charges);
    if (!tryWrite(latest.codec, values, format)
        || start.costSince(this) > tolerated(latest.cost, values.length)) {
      start.rewind(this);
      return false;
    }
    policy.choices.put(key(format), new Choice(latest.codec, latest.cost, latest.blocksLeft - 1));
    return true;
  }

  /** A dictionary's codes take the place of floats, but not their choice. */
  private long key(LaneFormat format) {
    return 2 * place + (format == LaneFormat.INT64 ? 0 : 1);
  }

  private static double tolerated(double costPerValue, int count) {
    return (costPerValue * 9 / 8 + 0.5) * count;
  }

  /** A state of a writer to go back to. */
  private record Mark(int size, long charges) {
    long costSince(StreamWriter writer) {
      return (long) Byte.SIZE * (writer.out.size() - size) + writer.charges - charges;
    }

    void rewind(StreamWriter writer) {
      writer.out.truncate(size);
      writer.charges = charges;
    }
  }

  private void writeCheapest(long[] values, LaneFormat format, Codec simplest) {
    long[] sample = sample(values);
    Codec best = simplest;
    long bestCost = Long.MAX_VALUE;
    for (Codec codec : format == LaneFormat.INT64 ? FOR_INTEGERS : FOR_FLOATS) {
      if (!isAbove(codec) && suits(codec, sample, format, bestCost)) {
        long cost = cost(codec, sample, format);
        best = cost < bestCost ? codec : best;
        bestCost = Math.min(cost, bestCost);
      }
    }
    if (trial && sample.length == values.length) {
      charge(bestCost);
      return;
    }
    Mark start = new Mark(out.size(), charges);
    if (!tryWrite(best, values, format)) {
      best = simplest;
      tryWrite(best, values, format);
    }
    // The sample may have missed outliers, or have been unlike the rest.
    if (start.costSince(this) > tolerated((double) bestCost / sample.length, values.length)) {
      for (Codec other : List.of(Codec.PATCHED, simplest)) {
        if (other != best
            && !isAbove(other)
            && cost(other, values, format) < start.costSince(this)) {
          start.rewind(this);
          best = other;
          tryWrite(best, values, format);
        }
      }
    }
    if (!trial) {
      double cost = (double) start.costSince(this) / values.length;
      policy.choices.put(key(format), new Choice(best, cost, BLOCKS_PER_CHOICE));
    }
  }

  private boolean isAbove(Codec codec) {
    return (above & 1 << codec.ordinal()) != 0;
  }

  /** Returns stretches of consecutive values, from all over the stream. */
  private static long[] sample(long[] values) {
    int span = DeltaStream.SPAN;
    if (values.length <= SAMPLE_SPANS * span) {
      return values;
    }
    long[] sample = new long[SAMPLE_SPANS * span];
    for (int i = 0; i < SAMPLE_SPANS; i++) {
      int from = (int) ((long) (values.length - span) * i / (SAMPLE_SPANS - 1));
      System.arraycopy(values, from, sample, i * span, span);
    }
    return sample;
  }

  /** Rules out, more quickly than a trial, the codecs that cannot win. */
  private static boolean suits(Codec codec, long[] sample, LaneFormat format, long costToBeat) {
    return switch (codec) {
      case PLAIN ->
          format != LaneFormat.INT64
              || costToBeat > (long) (Long.SIZE - PLAIN_INTEGER_BONUS) * sample.length;
      case SCALED -> ScaledStream.commonDivisor(sample) > 1;
      case DELTA -> DeltaStream.suits(sample);
      case RUNS -> RunStream.suits(sample);
      case TRIMMED -> costToBeat > 3L * format.bytes() * sample.length;
      case ALP_RD -> costToBeat > 6L * format.bytes() * sample.length;
      default -> true;
    };
  }

  private long cost(Codec codec, long[] values, LaneFormat format) {
    StreamWriter writer =
        new StreamWriter(new BlockOutput(), new Policy(null, policy.plainBonus), true);
    writer.above = above;
    writer.depth = depth;
    return writer.tryWrite(codec, values, format) ? writer.cost() : Long.MAX_VALUE;
  }

  /** Returns false, and writes nothing, if the codec cannot take these values. */
  @CanIgnoreReturnValue
  private boolean tryWrite(Codec codec, long[] values, LaneFormat format) {
    boolean floats = format != LaneFormat.INT64;
    int outer = above;
    long outerPlace = place;
    place = (place << 8) | (codec.ordinal() << 4);
    above |= 1 << codec.ordinal();
    depth++;
    boolean written =
        switch (codec) {
          case PLAIN -> always(() -> PlainStream.write(values, format, this));
          case SEQUENCE -> SequenceStream.tryWrite(values, this);
          case PACKED -> always(() -> PackedStream.write(values, this));
          case SCALED -> !floats && ScaledStream.tryWrite(values, this);
          case DELTA -> always(() -> DeltaStream.write(values, this));
          case RUNS -> always(() -> RunStream.write(values, format, this));
          case PERIODIC ->
              always(
                  () -> PeriodicStream.write(values, PeriodicStream.period(values), format, this));
          case PATCHED -> PatchedStream.tryWrite(values, format, this);
          case ALP -> floats && AlpStream.tryWrite(values, format, this);
          case TRIMMED -> floats && TrimmedStream.tryWrite(values, format, this);
          case ALP_RD -> floats && AlpRdStream.tryWrite(values, format, this);
          case DICTIONARY, TOKENS, TEMPLATES, HEX -> false;
        };
    depth--;
    above = outer;
    place = outerPlace;
    if (codec == Codec.PLAIN) {
      charge((long) -(floats ? policy.plainBonus : PLAIN_INTEGER_BONUS) * values.length);
    }
    return written;
  }

  private static boolean always(Runnable write) {
    OutOfLine.run(write);
    return true;
  }
}
