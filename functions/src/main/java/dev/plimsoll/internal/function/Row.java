package dev.plimsoll.internal.function;

import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Int128;
import dev.plimsoll.internal.columnar.Interval;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.ListVector;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.StructVector;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.WideVector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.text.TextBuffer;
import dev.plimsoll.kernels.Kernels;
import dev.plimsoll.kernels.Masks;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One row of a call: its arguments by position, and the place for its one result. */
public final class Row {
  private static final long[] NO_WORDS = {};
  private static final byte[] NO_BYTES = {};

  /** The strings of all results so far. A function appends its own, and calls {@link #putText}. */
  public final TextBuffer text;

  public int index;
  private final Vector[] arguments;

  /** The raw values or spans of each argument. */
  private final long[][] words;

  private final byte[][] heaps;
  private final DataType type;
  private final int size;

  /**
   * The raw values, low words or spans of the results. A span of the first argument is
   * complemented.
   */
  private final long[] low;

  private final long[] high;
  private final long[] presence;
  private boolean hasNull;
  private int textStart;
  private @Nullable VectorBuilder nested;

  Row(Vector[] arguments, DataType type, int size, int textBytes, Workspace workspace) {
    this.arguments = arguments;
    this.type = type;
    this.size = size;
    text = new TextBuffer(workspace.bytes(textBytes));
    words = new long[arguments.length][];
    heaps = new byte[arguments.length][];
    for (int i = 0; i < arguments.length; i++) {
      words[i] =
          switch (arguments[i]) {
            case FixedWidthVector values -> values.longs();
            case BytesVector bytes -> bytes.spans();
            case ListVector list -> list.spans();
            case WideVector _, StructVector _ -> NO_WORDS;
          };
      heaps[i] = arguments[i] instanceof BytesVector bytes ? bytes.heap() : NO_BYTES;
    }
    low = workspace.longs(size);
    high = type.layout() == Layout.WIDE ? workspace.longs(size) : low;
    presence = workspace.mask(size, true);
    if (type.layout() == Layout.BYTES) {
      Arrays.fill(low, 0, size, 0);
    }
  }

  /** Returns the first row of some arguments, to be read only. */
  public static Row first(Vector[] arguments) {
    return new Row(arguments, DataType.NULL, 0, 0, new Workspace(Kernels.scalar()));
  }

  public int count() {
    return arguments.length;
  }

  public Vector vector(int argument) {
    return arguments[argument];
  }

  public boolean isNull(int argument) {
    return Vector.isNullAt(arguments[argument], index);
  }

  public long raw(int argument) {
    return words[argument][index];
  }

  public double real(int argument) {
    return RowLoops.real(raw(argument));
  }

  public Interval interval(int argument) {
    return Interval.unpack(((WideVector) arguments[argument]).get(index));
  }

  public Int128 unscaled(int argument) {
    return DecimalMath.unscaled(arguments[argument], index);
  }

  public String string(int argument) {
    return ((BytesVector) arguments[argument]).getString(index);
  }

  public byte[] heap(int argument) {
    return heaps[argument];
  }

  public Vector elements(int argument) {
    return ((ListVector) arguments[argument]).elements();
  }

  /** Returns where a string starts in its heap, or a list among its elements. */
  public int start(int argument) {
    return Span.offset(raw(argument));
  }

  public int end(int argument) {
    return Span.end(raw(argument));
  }

  public int length(int argument) {
    return Span.length(raw(argument));
  }

  /** Appends a string argument to {@link #text}. */
  public void copyToText(int argument) {
    text.append(heap(argument), start(argument), length(argument));
  }

  /** Returns the builder of a nested result, to which a function appends one row. */
  public VectorBuilder out() {
    return nestedUpTo(index);
  }

  private VectorBuilder nestedUpTo(int row) {
    if (nested == null) {
      nested = new VectorBuilder(type, size);
    }
    while (nested.size() < row) {
      nested.appendNull();
    }
    return nested;
  }

  public void putNull() {
    Masks.clear(presence, index);
    hasNull = true;
  }

  public void put(long raw) {
    low[index] = raw;
  }

  public void put(boolean value) {
    put(value ? 1 : 0);
  }

  public void put(String value) {
    text.append(value);
    putText();
  }

  public void put(byte[] value) {
    text.append(value, 0, value.length);
    putText();
  }

  public void put(Interval value) {
    put(value.pack());
  }

  public void put(Int128 unscaled) {
    // For a result of one long the two arrays are one, so the low word comes last.
    high[index] = unscaled.high();
    low[index] = unscaled.low();
  }

  /** Gives a row of a vector of the result's type. */
  public void put(Vector source, int row) {
    if (Vector.isNullAt(source, row)) {
      putNull();
      return;
    }
    switch (source) {
      case FixedWidthVector values -> put(values.longs()[row]);
      case WideVector wide -> put(wide.get(row));
      case BytesVector bytes -> {
        text.append(bytes.heap(), bytes.offset(row), bytes.length(row));
        putText();
      }
      case ListVector _, StructVector _ -> out().append(source, row);
    }
  }

  public void putReal(double value) {
    put(RowLoops.raw(value));
  }

  /** Gives a part of the first argument's heap. */
  public void putBytes(int from, int to) {
    put(~Span.of(from, to - from));
  }

  /** Gives what was appended to {@link #text} for this row. */
  public void putText() {
    put(Span.of(textStart, text.length() - textStart));
    textStart = text.length();
  }

  Vector results() {
    long[] present = hasNull ? presence : null;
    return switch (type.layout()) {
      case FIXED_WIDTH -> new FixedWidthVector(type, size, present, low);
      case WIDE -> new WideVector(type, size, present, high, low);
      case BYTES -> new BytesVector(type, size, present, low, resolveSpans());
      case LIST, STRUCT -> nestedUpTo(size).build();
    };
  }

  /** Returns the heap of the results. If all are parts of the argument, nothing is copied. */
  private byte[] resolveSpans() {
    if (textStart == 0 && heaps.length > 0) {
      for (int row = 0; row < size; row++) {
        low[row] ^= low[row] >> 63;
      }
      return heaps[0];
    }
    for (index = 0; index < size; index++) {
      if (low[index] < 0) {
        text.append(heaps[0], Span.offset(~low[index]), Span.length(~low[index]));
        putText();
      }
    }
    return text.array();
  }
}
