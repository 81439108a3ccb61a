package dev.plimsoll.kernels.internal;

import dev.plimsoll.kernels.Arithmetic;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;

/**
 * Keeps loops from being inlined into their callers, as {@link OutOfLine} does, but without
 * allocating.
 *
 * <p>A Vector API loop is large to the compiler. Inlined, it is compiled again for every caller,
 * and in a large one it can run into the compiler's limits, which leaves its vectors as objects for
 * good.
 */
public final class OutOfLineLoops implements Loops {
  private final MethodHandle floatsBetween;
  private final MethodHandle floatsUpTo;
  private final MethodHandle integersBetween;
  private final MethodHandle floatsLess;
  private final MethodHandle floatsEqual;
  private final MethodHandle integersLess;
  private final MethodHandle integersEqual;
  private final MethodHandle arithmetic;
  private final MethodHandle keep;
  private final MethodHandle splitSum;
  private final MethodHandle widen;
  private final MethodHandle exactProducts;
  private final MethodHandle sumSquaredDifferences;
  private final MethodHandle sumProducts;
  private final MethodHandle signedDot;
  private final Loops loops;

  public OutOfLineLoops(Loops loops) {
    this.loops = loops;
    floatsBetween = bind(loops, "floatsBetween");
    floatsUpTo = bind(loops, "floatsUpTo");
    integersBetween = bind(loops, "integersBetween");
    floatsLess = bind(loops, "floatsLess");
    floatsEqual = bind(loops, "floatsEqual");
    integersLess = bind(loops, "integersLess");
    integersEqual = bind(loops, "integersEqual");
    arithmetic = bind(loops, "arithmetic");
    keep = bind(loops, "keep");
    splitSum = bind(loops, "splitSum");
    widen = bind(loops, "widen");
    exactProducts = bind(loops, "exactProducts");
    sumSquaredDifferences = bind(loops, "sumSquaredDifferences");
    sumProducts = bind(loops, "sumProducts");
    signedDot = bind(loops, "signedDot");
  }

  private static MethodHandle bind(Loops loops, String name) {
    try {
      for (Method method : Loops.class.getMethods()) {
        if (method.getName().equals(name)) {
          return MethodHandles.lookup().unreflect(method).bindTo(loops);
        }
      }
      throw new NoSuchMethodException(name);
    } catch (ReflectiveOperationException failure) {
      throw OutOfLine.unchecked(failure);
    }
  }

  @Override
  public void floatsBetween(long[] lanes, double low, double high, int words, long[] out) {
    try {
      floatsBetween.invokeExact(lanes, low, high, words, out);
    } catch (Throwable failure) {
      throw OutOfLine.unchecked(failure);
    }
  }

  @Override
  public void floatsUpTo(long[] lanes, double high, int words, long[] out) {
    try {
      floatsUpTo.invokeExact(lanes, high, words, out);
    } catch (Throwable failure) {
      throw OutOfLine.unchecked(failure);
    }
  }

  @Override
  public void integersBetween(long[] lanes, long low, long span, int words, long[] out) {
    try {
      integersBetween.invokeExact(lanes, low, span, words, out);
    } catch (Throwable failure) {
      throw OutOfLine.unchecked(failure);
    }
  }

  @Override
  public void floatsLess(long[] left, long[] right, int words, long[] out) {
    try {
      floatsLess.invokeExact(left, right, words, out);
    } catch (Throwable failure) {
      throw OutOfLine.unchecked(failure);
    }
  }

  @Override
  public void floatsEqual(long[] left, long[] right, int words, long[] out) {
    try {
      floatsEqual.invokeExact(left, right, words, out);
    } catch (Throwable failure) {
      throw OutOfLine.unchecked(failure);
    }
  }

  @Override
  public void integersLess(long[] left, long[] right, long bias, int words, long[] out) {
    try {
      integersLess.invokeExact(left, right, bias, words, out);
    } catch (Throwable failure) {
      throw OutOfLine.unchecked(failure);
    }
  }

  @Override
  public void integersEqual(long[] left, long[] right, int words, long[] out) {
    try {
      integersEqual.invokeExact(left, right, words, out);
    } catch (Throwable failure) {
      throw OutOfLine.unchecked(failure);
    }
  }

  @Override
  public void arithmetic(Arithmetic op, long[] left, long[] right, int count, long[] out) {
    try {
      arithmetic.invokeExact(op, left, right, count, out);
    } catch (Throwable failure) {
      throw OutOfLine.unchecked(failure);
    }
  }

  @Override
  public long keep(long[] lanes, long[] mask, int firstWord, int words, long[] out) {
    try {
      return (long) keep.invokeExact(lanes, mask, firstWord, words, out);
    } catch (Throwable failure) {
      throw OutOfLine.unchecked(failure);
    }
  }

  @Override
  public void splitSum(long[] lanes, int count, double offset, double[] sums) {
    try {
      splitSum.invokeExact(lanes, count, offset, sums);
    } catch (Throwable failure) {
      throw OutOfLine.unchecked(failure);
    }
  }

  @Override
  public float widen(float[] floats, int count, long[] lanes, int at) {
    try {
      return (float) widen.invokeExact(floats, count, lanes, at);
    } catch (Throwable failure) {
      throw OutOfLine.unchecked(failure);
    }
  }

  @Override
  public void exactProducts(long[] left, long[] right, int count, long[] products, long[] errors) {
    try {
      exactProducts.invokeExact(left, right, count, products, errors);
    } catch (Throwable failure) {
      throw OutOfLine.unchecked(failure);
    }
  }

  @Override
  public void sumSquaredDifferences(
      long[] left,
      int[] leftAt,
      long[] right,
      int[] rightAt,
      int pairs,
      int count,
      double[] partials) {
    try {
      sumSquaredDifferences.invokeExact(left, leftAt, right, rightAt, pairs, count, partials);
    } catch (Throwable failure) {
      throw OutOfLine.unchecked(failure);
    }
  }

  @Override
  public void sumProducts(
      long[] left,
      int[] leftAt,
      long[] right,
      int[] rightAt,
      int pairs,
      int count,
      double[] partials) {
    try {
      sumProducts.invokeExact(left, leftAt, right, rightAt, pairs, count, partials);
    } catch (Throwable failure) {
      throw OutOfLine.unchecked(failure);
    }
  }

  @Override
  public int signedDot(
      byte[] left, byte[] right, int at, long[] selected, long[] negative, int words) {
    try {
      return (int) signedDot.invokeExact(left, right, at, selected, negative, words);
    } catch (Throwable failure) {
      throw OutOfLine.unchecked(failure);
    }
  }

  /** These loops keep themselves out of line. */
  @Override
  public boolean inPlace(
      InPlaceLoop loop,
      MemorySegment left,
      MemorySegment right,
      long low,
      long high,
      int words,
      long[] out) {
    return loops.inPlace(loop, left, right, low, high, words, out);
  }
}
