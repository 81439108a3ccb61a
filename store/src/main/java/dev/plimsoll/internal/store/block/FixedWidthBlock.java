package dev.plimsoll.internal.store.block;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.DictionaryColumn;
import dev.plimsoll.internal.columnar.EncodedColumn;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.store.codec.AlpStream;
import dev.plimsoll.internal.store.codec.Bitmap;
import dev.plimsoll.internal.store.codec.BlockInput;
import dev.plimsoll.internal.store.codec.Codec;
import dev.plimsoll.internal.store.codec.CodedStream;
import dev.plimsoll.internal.store.codec.PlainStream;
import dev.plimsoll.internal.text.Zone;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import org.jspecify.annotations.Nullable;

/** Values of up to 64 bits, as one stream. */
final class FixedWidthBlock extends Block {
  /** Runs count as a dictionary if a block has at most this many. */
  private static final int MAX_RUN_ENTRIES = 256;

  private final CodedStream values;
  private final @Nullable UnitSums sums;
  private final DecimalDictionary decimals;
  private volatile @Nullable Vector runEntries;

  FixedWidthBlock(
      BlockInput in,
      Codec codec,
      DataType type,
      int count,
      @Nullable Bitmap nulls,
      SharedParts shared) {
    super(type, nulls);
    values = in.readLongs(codec, count, type.order());
    sums = type.isFloat() ? new UnitSums(in) : null;
    decimals = shared.decimals;
  }

  @Override
  public FixedWidthVector read(int from, int count, long @Nullable [] wanted, Workspace workspace) {
    long[] presence = presence(from, count, workspace);
    if (values instanceof PlainStream plain) {
      return plain.slice(type, from, count, presence).decode(wanted, workspace);
    }
    long[] longs = workspace.longs(count);
    values.decodeWanted(from, count, wanted, longs, workspace);
    return new FixedWidthVector(type, count, presence, longs);
  }

  @Override
  public EncodedColumn encoded(Slice slice, long[] wanted) {
    return values instanceof PlainStream plain
        ? plain
            .slice(
                type,
                slice.from(),
                slice.count(),
                presence(slice.from(), slice.count(), slice.workspace()))
            .withZone(slice.zone())
        : new Rows(slice);
  }

  @Override
  public String describe() {
    return values.describe();
  }

  private final class Rows extends BlockRows {
    private @Nullable DictionaryColumn coded;

    Rows(Slice slice) {
      super(FixedWidthBlock.this, slice);
    }

    @Override
    public @Nullable Zone zone() {
      return slice.zone();
    }

    @Override
    public boolean trySelect(long low, long high, long[] out, Workspace workspace) {
      if (slice.reading(() -> values.trySelect(slice.from(), size(), low, high, out, workspace))) {
        return true;
      }
      // Deltas cannot be filtered, but their blocks tend to lie wholly inside a range.
      Zone zone = slice.zone();
      boolean inside =
          zone != null
              && (low == Long.MIN_VALUE || !zone.mayHold(Long.MIN_VALUE, low - 1))
              && (high == Long.MAX_VALUE || !zone.mayHold(high + 1, Long.MAX_VALUE));
      Masks.fill(out, size(), inside);
      return inside;
    }

    @Override
    public int @Nullable [] offsets(long first, int last) {
      Zone zone = slice.zone();
      if (zone == null
          || presence != null
          || type.order() != LaneOrder.SIGNED
          || first == Long.MIN_VALUE
          || first >= Long.MAX_VALUE - last
          || zone.mayHold(Long.MIN_VALUE, first - 1)
          || zone.mayHold(first + last + 1, Long.MAX_VALUE)) {
        return null;
      }
      return slice.reading(
          () -> {
            int[] out = slice.workspace().ints(size());
            values.decodeInts(slice.from(), size(), first, last, out, slice.workspace());
            return out;
          });
    }

    @Override
    public double @Nullable [] sumParts() {
      return sums == null || slice.zone() == null
          ? null
          : slice.<double @Nullable []>reading(() -> sums.of(slice.from(), size()));
    }

    @Override
    public @Nullable DictionaryColumn asDictionary() {
      CodedStream entries = values.entries();
      if (coded == null && entries != null && entries.count <= MAX_RUN_ENTRIES) {
        coded = slice.reading(() -> runs(entries));
      } else if (coded == null && values instanceof AlpStream alp) {
        DecimalDictionary.Range range = decimals.covering(alp, type);
        coded =
            range == null
                ? null
                : new DictionaryColumn(range.entries(), codes(alp, range), size(), presence);
      }
      return coded;
    }

    private DictionaryColumn.PackedCodes codes(AlpStream alp, DecimalDictionary.Range range) {
      return new DictionaryColumn.PackedCodes() {
        @Override
        public int[] decode() {
          return slice.reading(
              () -> {
                int[] codes = slice.workspace().ints(size());
                int last = range.entries().size() - 1;
                alp.integers.decodeInts(
                    slice.from(), size(), range.first(), last, codes, slice.workspace());
                return codes;
              });
        }

        @Override
        public boolean trySelect(int low, int high, long[] out, Workspace workspace) {
          long first = range.first();
          return slice.reading(
              () ->
                  alp.integers.trySelect(
                      slice.from(), size(), first + low, first + high, out, workspace));
        }

        @Override
        public boolean tryLookUp(byte[] table, long[] out) {
          return slice.reading(
              () -> alp.integers.tryLookUp(slice.from(), size(), range.first(), table, out));
        }
      };
    }

    private DictionaryColumn runs(CodedStream entries) {
      Vector known = runEntries;
      if (known == null) {
        long[] longs = entries.decode(0, entries.count, Workspace.unpooled());
        known = new FixedWidthVector(type, entries.count, null, longs);
        runEntries = known;
      }
      int[] codes = slice.workspace().ints(size());
      values.decodeCodes(slice.from(), size(), codes, slice.workspace());
      return new DictionaryColumn(known, codes, size(), presence);
    }
  }
}
