package dev.plimsoll.internal.store.fragment;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.DictionaryColumn;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Int128;
import dev.plimsoll.internal.columnar.ListVector;
import dev.plimsoll.internal.columnar.StructVector;
import dev.plimsoll.internal.columnar.ValueOrder;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.WideVector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.domain.Key;
import dev.plimsoll.internal.formats.GrowableBytes;
import dev.plimsoll.internal.store.codec.Frame;
import dev.plimsoll.kernels.LaneFormat;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Records what each zone, a run of one column's rows, may hold. {@link #read} gives that back as
 * domains.
 */
public final class ZoneWriter {
  private static final int HAS_NULL = 1;
  private static final int HAS_BOUNDS = 2;
  private static final int HAS_NAN = 4;
  private static final int NO_MAX = 8;
  private static final int ANY_VALUE = 16;
  private static final int MAX_BOUND_BYTES = 64;

  private final GrowableBytes out = new GrowableBytes();
  private int flags;
  private @Nullable Key min;
  private @Nullable Key max;

  /** What the zones that have ended hold between them. */
  private @Nullable ZoneWriter ended;

  public void add(Vector vector, int from, int count, Workspace workspace) {
    long[] presence = vector.presence();
    long[] rows =
        presence == null
            ? workspace.mask(count, true)
            : Masks.slice(presence, from, count, workspace.mask(count));
    int present = Masks.count(rows, count);
    flags |= present < count ? HAS_NULL : 0;
    if (present == 0) {
      return;
    }
    switch (vector) {
      case FixedWidthVector longs -> addLongs(longs, from, count, rows);
      case BytesVector strings -> {
        DictionaryColumn coded = strings.dictionary();
        if (coded != null && coded.entries().size() <= count) {
          addStrings(
              (BytesVector) coded.entries(),
              0,
              coded.entries().size(),
              usedEntries(coded, from, count, rows, workspace));
        } else {
          addStrings(strings, from, count, rows);
        }
      }
      case WideVector _ -> {
        for (int row = Masks.next(rows, 0, count);
            row >= 0;
            row = Masks.next(rows, row + 1, count)) {
          include(Key.of(vector, from + row));
        }
      }
      case ListVector _, StructVector _ -> flags |= ANY_VALUE;
    }
  }

  /** NaN has a flag of its own, or one NaN would stretch the bounds over all larger numbers. */
  private void addLongs(FixedWidthVector vector, int from, int count, long[] rows) {
    LaneOrder order = vector.type().order();
    boolean floats = order == LaneOrder.FLOAT;
    long[] longs = vector.longs();
    long low = Long.MAX_VALUE;
    long high = Long.MIN_VALUE;
    boolean plain = order != LaneOrder.UNSIGNED && Masks.count(rows, count) == count;
    if (plain) {
      Frame frame =
          floats ? Frame.ofFloats(longs, from, from + count) : Frame.of(longs, from, from + count);
      plain = !floats || (!LaneOrder.isNaN(frame.least()) && !LaneOrder.isNaN(frame.greatest()));
      low = plain ? order.key(frame.least()) : low;
      high = plain ? order.key(frame.greatest()) : high;
    }

    for (int row = 0; !plain && row < count; row++) {
      long key = order.key(longs[from + row]);
      if ((key < low || key > high) && Masks.get(rows, row)) {
        if (floats && key == LaneOrder.NAN_KEY) {
          flags |= HAS_NAN;
        } else {
          low = Math.min(low, key);
          high = Math.max(high, key);
        }
      }
    }
    if (low <= high) {
      include(new Key.FixedWidth(low));
      include(new Key.FixedWidth(high));
    }
  }

  private static long[] usedEntries(
      DictionaryColumn coded, int from, int count, long[] rows, Workspace workspace) {
    int size = coded.entries().size();
    long[] unused = workspace.longs(size);
    Arrays.fill(unused, 0, size, 1);
    int[] codes = coded.codes();
    for (int word = 0; word < Masks.words(count); word++) {
      for (long bits = Masks.word(rows, word, count); bits != 0; bits &= bits - 1) {
        unused[codes[from + (word << 6) + Long.numberOfTrailingZeros(bits)]] = 0;
      }
    }
    long[] used = workspace.mask(size);
    workspace.kernels().inRange(LaneOrder.SIGNED, unused, 0, 0, size, used);
    return used;
  }

  private void addStrings(BytesVector strings, int from, int count, long[] rows) {
    long[] spans = strings.spans();
    byte[] heap = strings.heap();
    int low = from + Masks.next(rows, 0, count);
    int high = low;
    long lowPrefix = ValueOrder.orderWord(heap, spans[low], 0);
    long highPrefix = lowPrefix;
    for (int row = from; row < from + count; row++) {
      if (!Masks.get(rows, row - from)) {
        continue;
      }
      long prefix = ValueOrder.orderWord(heap, spans[row], 0);
      if (prefix >= highPrefix
          && spans[row] != spans[high]
          && ValueOrder.compareBytes(heap, spans[row], heap, spans[high]) > 0) {
        high = row;
        highPrefix = prefix;
      } else if (prefix <= lowPrefix
          && spans[row] != spans[low]
          && ValueOrder.compareBytes(heap, spans[row], heap, spans[low]) < 0) {
        low = row;
        lowPrefix = prefix;
      }
    }

    include(Key.of(strings, low));
    include(Key.of(strings, high));
  }

  private void include(Key key) {
    min = min == null || key.compareTo(min) < 0 ? key : min;
    max = max == null || key.compareTo(max) > 0 ? key : max;
  }

  public void endZone() {
    ZoneWriter all = ended != null ? ended : new ZoneWriter();
    ended = all;
    all.flags |= flags;
    if (min != null && max != null) {
      all.include(min);
      all.include(max);
    }
    writeZone();
  }

  /** Returns one zone for all that have ended, of which there is at least one. */
  byte[] finishHull() {
    ZoneWriter all = requireNonNull(ended);
    all.writeZone();
    return all.toBytes();
  }

  private void writeZone() {
    Key upper =
        max instanceof Key.Bytes(byte[] bytes) && bytes.length > MAX_BOUND_BYTES
            ? roundedUp(bytes)
            : max;
    out.put(
        LaneFormat.UINT8,
        flags | (min == null ? 0 : upper == null ? HAS_BOUNDS | NO_MAX : HAS_BOUNDS));
    put(min);
    put(upper);
    flags = 0;
    min = null;
    max = null;
  }

  /** Returns the zones that have ended. */
  public byte[] toBytes() {
    return out.toArray();
  }

  private static @Nullable Key roundedUp(byte[] bytes) {
    for (int length = MAX_BOUND_BYTES; length > 0; length--) {
      if (bytes[length - 1] != -1) {
        byte[] prefix = Arrays.copyOf(bytes, length);
        prefix[length - 1]++;
        return new Key.Bytes(prefix);
      }
    }
    return null;
  }

  private void put(@Nullable Key key) {
    switch (key) {
      case null -> {}
      case Key.FixedWidth value -> out.put(LaneFormat.INT64, value.key());
      case Key.Wide wide ->
          out.put(LaneFormat.INT64, new long[] {wide.key().high(), wide.key().low()}, 0, 2);
      case Key.Bytes bytes -> {
        int length = Math.min(bytes.key().length, MAX_BOUND_BYTES);
        out.put(LaneFormat.UINT8, length);
        out.put(bytes.key(), 0, length);
      }
    }
  }

  /** Reads so many zones of a type from little-endian bytes. */
  public static List<Domain> read(ByteBuffer in, DataType type, int count) {
    List<Domain> zones = new ArrayList<>(count);
    Domain nan = Domain.between(Key.NAN, Key.NAN);
    for (int zone = 0; zone < count; zone++) {
      int flags = in.get();
      if (((flags & HAS_NAN) != 0 && !type.isFloat())
          || ((flags & HAS_BOUNDS) != 0 && type.isNested())) {
        throw new IllegalArgumentException("A zone does not suit its type");
      }
      Domain values =
          (flags & HAS_BOUNDS) != 0
              ? Domain.between(key(in, type), (flags & NO_MAX) != 0 ? null : key(in, type))
              : (flags & ANY_VALUE) != 0 ? Domain.NOT_NULL : Domain.NONE;
      zones.add(
          ((flags & HAS_NAN) != 0 ? values.union(nan) : values).withNull((flags & HAS_NULL) != 0));
    }
    return List.copyOf(zones);
  }

  private static Key key(ByteBuffer in, DataType type) {
    return switch (type.layout()) {
      case FIXED_WIDTH -> new Key.FixedWidth(in.getLong());
      case WIDE -> new Key.Wide(new Int128(in.getLong(), in.getLong()));
      default -> {
        byte[] bytes = new byte[in.get()];
        in.get(bytes);
        yield new Key.Bytes(bytes);
      }
    };
  }
}
