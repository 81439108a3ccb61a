package dev.plimsoll.kernels.internal;

import dev.plimsoll.kernels.Arithmetic;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.ToLongFunction;

/**
 * Runs each loop in scalar form until its SIMD form is compiled.
 *
 * <p>The Vector API is tens of times slower than plain Java until the optimizing compiler has seen
 * it. So once a loop has had real work, a background thread exercises its SIMD form, and switches
 * over when that has caught up. A small job never loads the Vector API at all.
 */
public final class WarmingLoops implements Loops {
  private static final int ROWS_BEFORE_WARMING = 1 << 19;
  private static final int SAMPLE_ROWS = 128;
  private static final int CALLS_PER_ROUND = 32;
  private static final int ROUNDS_BEFORE_PAUSING = 24;
  private static final int MAX_ROUNDS = 2000;

  /**
   * Uncompiled is far slower than this many times the scalar form; calls weigh on so small a
   * sample.
   */
  private static final int COMPILED_WITHIN = 3;

  /**
   * One loop warms at a time: the compiler takes them in turn anyway, and one may make the next
   * needless.
   */
  private static final AtomicBoolean BUSY = new AtomicBoolean();

  /** Out of line like the SIMD form, so that the switch throws none of its callers' code away. */
  private static final Loops SCALAR = new OutOfLineLoops(ScalarLoops.INSTANCE);

  private enum Loop {
    FLOATS_BETWEEN,
    INTEGERS_BETWEEN,
    FLOATS_LESS,
    FLOATS_EQUAL,
    INTEGERS_LESS,
    INTEGERS_EQUAL,
    ARITHMETIC,
    KEEP,
    FLOATS_UP_TO,
    WIDEN,
    SPLIT_SUM,
    EXACT_PRODUCTS,
    SQUARED_DIFFERENCES,
    PRODUCTS,
    SIGNED_DOT
  }

  /** One loop's state. Threads race on {@code rows}, which only delays the start a little. */
  private static final class Switch {
    private final Loop loop;
    private volatile boolean started;
    private volatile Loops current = SCALAR;
    private long rows;

    Switch(Loop loop) {
      this.loop = loop;
    }

    Loops pick(int work) {
      if (isDue(work)) {
        inBackground(
            () -> warm(new OutOfLineLoops(VectorLoops.create()), simd -> time(loop, simd)));
      }
      return current;
    }

    /** Returns true once, when the loop has had enough work. */
    boolean isDue(int work) {
      if (started || BUSY.get()) {
        return false;
      }
      rows += work;
      boolean due = rows >= ROWS_BEFORE_WARMING && BUSY.compareAndSet(false, true);
      if (due) {
        started = true;
      }
      return due;
    }

    void warm(Loops simd, ToLongFunction<Loops> timer) {
      long scalarNanos = Long.MAX_VALUE;
      for (int round = 0; round < MAX_ROUNDS; round++) {
        scalarNanos = Math.min(scalarNanos, time(loop, ScalarLoops.INSTANCE));
        if (timer.applyAsLong(simd) < COMPILED_WITHIN * scalarNanos
            && round >= ROUNDS_BEFORE_PAUSING) {
          current = simd;
          return;
        }
        if (round >= ROUNDS_BEFORE_PAUSING) {
          LockSupport.parkNanos(5_000_000);
        }
      }
    }
  }

  private final Switch[] inPlace =
      Arrays.stream(InPlaceLoop.values())
          .map(_ -> new Switch(Loop.FLOATS_UP_TO))
          .toArray(Switch[]::new);
  private final Switch floatsBetween = new Switch(Loop.FLOATS_BETWEEN);
  private final Switch integersBetween = new Switch(Loop.INTEGERS_BETWEEN);
  private final Switch floatsLess = new Switch(Loop.FLOATS_LESS);
  private final Switch floatsEqual = new Switch(Loop.FLOATS_EQUAL);
  private final Switch integersLess = new Switch(Loop.INTEGERS_LESS);
  private final Switch integersEqual = new Switch(Loop.INTEGERS_EQUAL);
  private final Switch arithmetic = new Switch(Loop.ARITHMETIC);
  private final Switch keep = new Switch(Loop.KEEP);
  private final Switch floatsUpTo = new Switch(Loop.FLOATS_UP_TO);
  private final Switch widen = new Switch(Loop.WIDEN);
  private final Switch splitSum = new Switch(Loop.SPLIT_SUM);
  private final Switch exactProducts = new Switch(Loop.EXACT_PRODUCTS);
  private final Switch squaredDifferences = new Switch(Loop.SQUARED_DIFFERENCES);
  private final Switch products = new Switch(Loop.PRODUCTS);
  private final Switch signedDot = new Switch(Loop.SIGNED_DOT);

  private static void inBackground(Runnable task) {
    Thread.ofPlatform()
        .daemon()
        .name("plimsoll-simd-warm-up")
        .inheritInheritableThreadLocals(false)
        .start(
            () -> {
              try {
                task.run();
              } finally {
                BUSY.set(false);
              }
            });
  }

  private static long time(Loop loop, Loops loops) {
    long[] in = new long[SAMPLE_ROWS];
    long[] out = new long[SAMPLE_ROWS];
    int words = 1;
    long[] everyRow = {-1};
    float[] floats = new float[SAMPLE_ROWS];
    byte[] bytes = new byte[SAMPLE_ROWS];
    double[] partials = new double[2 * PARTIAL_SUMS];
    int[] starts = new int[2];
    Arithmetic[] operators = Arithmetic.values();
    long start = System.nanoTime();
    for (int call = 0; call < CALLS_PER_ROUND; call++) {
      switch (loop) {
        case FLOATS_BETWEEN -> loops.floatsBetween(in, -1, 1, words, out);
        case INTEGERS_BETWEEN -> loops.integersBetween(in, 0, 1, words, out);
        case FLOATS_LESS -> loops.floatsLess(in, in, words, out);
        case FLOATS_EQUAL -> loops.floatsEqual(in, in, words, out);
        case INTEGERS_LESS -> loops.integersLess(in, in, 0, words, out);
        case INTEGERS_EQUAL -> loops.integersEqual(in, in, words, out);
        case ARITHMETIC ->
            loops.arithmetic(operators[call % operators.length], in, in, SAMPLE_ROWS, out);
        case KEEP -> loops.keep(in, everyRow, 0, words, out);
        case FLOATS_UP_TO -> loops.floatsUpTo(in, 1, words, out);
        case WIDEN -> loops.widen(floats, SAMPLE_ROWS, out, 0);
        case SPLIT_SUM -> loops.splitSum(in, SAMPLE_ROWS, 1, partials);
        case EXACT_PRODUCTS -> loops.exactProducts(in, in, SAMPLE_ROWS, out, out);
        case SQUARED_DIFFERENCES ->
            loops.sumSquaredDifferences(
                in, starts, in, starts, starts.length, SAMPLE_ROWS, partials);
        case PRODUCTS ->
            loops.sumProducts(in, starts, in, starts, starts.length, SAMPLE_ROWS, partials);
        case SIGNED_DOT -> loops.signedDot(bytes, bytes, 0, everyRow, in, words);
      }
    }
    return System.nanoTime() - start;
  }

  @Override
  public void floatsBetween(long[] lanes, double low, double high, int words, long[] out) {
    floatsBetween.pick(words << 6).floatsBetween(lanes, low, high, words, out);
  }

  @Override
  public void integersBetween(long[] lanes, long low, long span, int words, long[] out) {
    integersBetween.pick(words << 6).integersBetween(lanes, low, span, words, out);
  }

  @Override
  public void floatsLess(long[] left, long[] right, int words, long[] out) {
    floatsLess.pick(words << 6).floatsLess(left, right, words, out);
  }

  @Override
  public void floatsEqual(long[] left, long[] right, int words, long[] out) {
    floatsEqual.pick(words << 6).floatsEqual(left, right, words, out);
  }

  @Override
  public void integersLess(long[] left, long[] right, long bias, int words, long[] out) {
    integersLess.pick(words << 6).integersLess(left, right, bias, words, out);
  }

  @Override
  public void integersEqual(long[] left, long[] right, int words, long[] out) {
    integersEqual.pick(words << 6).integersEqual(left, right, words, out);
  }

  @Override
  public void arithmetic(Arithmetic op, long[] left, long[] right, int count, long[] out) {
    arithmetic.pick(count).arithmetic(op, left, right, count, out);
  }

  @Override
  public long keep(long[] lanes, long[] mask, int firstWord, int words, long[] out) {
    return keep.pick(words << 6).keep(lanes, mask, firstWord, words, out);
  }

  @Override
  public void floatsUpTo(long[] lanes, double high, int words, long[] out) {
    floatsUpTo.pick(words << 6).floatsUpTo(lanes, high, words, out);
  }

  @Override
  public float widen(float[] floats, int count, long[] lanes, int at) {
    return widen.pick(count).widen(floats, count, lanes, at);
  }

  @Override
  public void splitSum(long[] lanes, int count, double offset, double[] sums) {
    splitSum.pick(count).splitSum(lanes, count, offset, sums);
  }

  @Override
  public void exactProducts(long[] left, long[] right, int count, long[] rounded, long[] errors) {
    exactProducts.pick(count).exactProducts(left, right, count, rounded, errors);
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
    squaredDifferences
        .pick(pairs * count)
        .sumSquaredDifferences(left, leftAt, right, rightAt, pairs, count, partials);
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
    products.pick(pairs * count).sumProducts(left, leftAt, right, rightAt, pairs, count, partials);
  }

  @Override
  public int signedDot(
      byte[] left, byte[] right, int at, long[] selected, long[] negative, int words) {
    return signedDot.pick(words << 6).signedDot(left, right, at, selected, negative, words);
  }

  /**
   * Only mapped files qualify: a loop that has met two kinds of segment is several times slower.
   */
  @Override
  public boolean inPlace(
      InPlaceLoop loop,
      MemorySegment left,
      MemorySegment right,
      long low,
      long high,
      int words,
      long[] out) {
    if (!left.isMapped() || !right.isMapped()) {
      return false;
    }
    Switch state = inPlace[loop.ordinal()];
    if (words << 6 >= SAMPLE_ROWS && state.isDue(words << 6)) {
      inBackground(() -> warmInPlace(state, loop, left));
    }
    return state.current.inPlace(loop, left, right, low, high, words, out);
  }

  /** Practises on the caller's own file, so that the compiler sees that kind of segment. */
  private static void warmInPlace(Switch state, InPlaceLoop loop, MemorySegment sample) {
    long[] out = new long[SAMPLE_ROWS / 64];
    try {
      state.warm(
          new OutOfLineLoops(VectorLoops.create()),
          simd -> {
            long start = System.nanoTime();
            for (int call = 0; call < CALLS_PER_ROUND; call++) {
              simd.inPlace(loop, sample, sample, 0, 1, out.length, out);
            }
            return System.nanoTime() - start;
          });
    } catch (IllegalStateException | InternalError _) {
      // The file was closed or cut short meanwhile. A later scan brings another.
      state.started = false;
    }
  }
}
