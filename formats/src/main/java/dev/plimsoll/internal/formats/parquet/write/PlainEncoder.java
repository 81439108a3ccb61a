package dev.plimsoll.internal.formats.parquet.write;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Interval;
import dev.plimsoll.internal.columnar.ListVector;
import dev.plimsoll.internal.columnar.StructVector;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.WideVector;
import dev.plimsoll.internal.formats.parquet.metadata.SchemaNode;
import dev.plimsoll.internal.text.UuidText;
import dev.plimsoll.kernels.LaneFormat;

/** Writes values in the PLAIN encoding. */
final class PlainEncoder {

  private static final long NANOS_PER_MILLI = 1_000_000;

  private PlainEncoder() {}

  static void write(SchemaNode.Leaf leaf, Vector values, int from, int to, PageBytes out) {
    switch (values) {
      case FixedWidthVector longs -> {
        LaneFormat format = leaf.stored().format();
        if (format == null) {
          out.writePacked(longs.longs(), from, to - from, to - from, 1);
        } else {
          int at = out.extend((long) (to - from) * format.bytes());
          format.narrow(longs.longs(), from, out.array(), at, to - from);
        }
      }
      case BytesVector uuids when uuids.type().id() == TypeId.UUID -> {
        for (int row = from; row < to; row++) {
          int at = out.extend(UuidText.BYTES);
          UuidText.toBytes(uuids.heap(), uuids.offset(row), out.array(), at);
        }
      }
      case BytesVector bytes -> {
        for (int row = from; row < to; row++) {
          out.writeFixed(bytes.length(row), Integer.BYTES);
          out.put(bytes.heap(), bytes.offset(row), bytes.length(row));
        }
      }
      case WideVector wide -> {
        for (int row = from; row < to; row++) {
          if (wide.type().id() == TypeId.INTERVAL) {
            writeInterval(leaf, Interval.unpack(wide.get(row)), out);
          } else {
            out.writeFixed(Long.reverseBytes(wide.high()[row]), Long.BYTES);
            out.writeFixed(Long.reverseBytes(wide.low()[row]), Long.BYTES);
          }
        }
      }
      case ListVector _, StructVector _ ->
          throw new IllegalArgumentException(values.type() + " is nested");
    }
  }

  private static void writeInterval(SchemaNode.Leaf leaf, Interval interval, PageBytes out) {
    long millis = interval.nanos() / NANOS_PER_MILLI;
    if (interval.nanos() % NANOS_PER_MILLI != 0 || millis >>> Integer.SIZE != 0) {
      throw new PlimsollException(
          ErrorCode.OUT_OF_RANGE,
          "Parquet cannot hold an INTERVAL of the column "
              + leaf.name()
              + ": its time part must be whole milliseconds, not negative and under 1193 hours. Cast it to VARCHAR, or write Arrow");
    }
    out.writeFixed(interval.months(), Integer.BYTES);
    out.writeFixed(interval.days(), Integer.BYTES);
    out.writeFixed(millis, Integer.BYTES);
  }
}
