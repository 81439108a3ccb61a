package dev.plimsoll.bench;

import dev.plimsoll.kernels.Arithmetic;
import dev.plimsoll.kernels.Comparison;
import dev.plimsoll.kernels.Distance;
import dev.plimsoll.kernels.DistanceMeter;
import dev.plimsoll.kernels.FloatColumn;
import dev.plimsoll.kernels.GroupedMoments;
import dev.plimsoll.kernels.Kernels;
import dev.plimsoll.kernels.LaneFormat;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import dev.plimsoll.kernels.Moments;
import dev.plimsoll.kernels.NineBitLane;
import dev.plimsoll.kernels.Statistic;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Each kernel on both back ends, in nanoseconds a row, beside the time just to read the same
 * memory.
 *
 * <p>Each call takes the next of {@code batches} batches: with 1 they stay in the cache, and with
 * 4096 they come from RAM.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(KernelBenchmarks.ROWS)
@Warmup(iterations = 4, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 3, time = 200, timeUnit = TimeUnit.MILLISECONDS)
@Fork(value = 1, jvmArgsAppend = "--add-modules=jdk.incubator.vector")
public class KernelBenchmarks {
  static final int ROWS = 2048;
  private static final int DIMENSION = 128;
  private static final int GROUPS = 1000;
  private static final long HALF = Double.doubleToRawLongBits(0.5);

  @Param({"SIMD", "scalar"})
  public String backEnd = "SIMD";

  @Param({"1", "4096"})
  public int batches = 1;

  private record Inputs(long[] x, long[] y, byte[] floats, NineBitLane left, NineBitLane right) {}

  private final List<Inputs> inputs = new ArrayList<>();
  private final long[] present = new long[Masks.words(ROWS)];
  private final int[] groups = new int[ROWS];
  private final int[] starts =
      IntStream.range(0, ROWS / DIMENSION).map(vector -> vector * DIMENSION).toArray();
  private final int[] queryStarts = new int[starts.length];
  private final long[] out = new long[ROWS];
  private final byte[] bytes = new byte[ROWS];
  private final Moments sum = new Moments(Statistic.SUM);
  private final Moments variance = new Moments();
  private final Moments covariance = new Moments(Statistic.SAMPLE_COVARIANCE);
  private final GroupedMoments means = new GroupedMoments(Statistic.MEAN);
  private Kernels kernels = Kernels.scalar();
  private long largest;
  private int next;

  @Setup(Level.Trial)
  public void generate() {
    kernels = backEnd.equals("SIMD") ? Kernels.simd() : Kernels.scalar();
    SplittableRandom random = new SplittableRandom(1);
    for (int row = 0; row < ROWS; row++) {
      present[row / 64] |= random.nextInt(50) == 0 ? 0 : 1L << row;
      groups[row] = random.nextInt(GROUPS);
    }
    means.ensureGroups(GROUPS);
    for (int batch = 0; batch < batches; batch++) {
      double[] x = new double[ROWS];
      double[] y = new double[ROWS];
      Arrays.setAll(x, _ -> random.nextGaussian());
      Arrays.setAll(y, _ -> random.nextGaussian());
      byte[] floats = new byte[Float.BYTES * ROWS];
      LaneFormat.FLOAT32.narrow(lanes(x), 0, floats, 0, ROWS);
      inputs.add(
          new Inputs(
              lanes(x),
              lanes(y),
              floats,
              NineBitLane.encode(FloatColumn.of(x), 0.02),
              NineBitLane.encode(FloatColumn.of(y), 0.02)));
    }
  }

  private static long[] lanes(double[] values) {
    return Arrays.stream(values).mapToLong(Double::doubleToRawLongBits).toArray();
  }

  private Inputs next() {
    next = next + 1 == batches ? 0 : next + 1;
    return inputs.get(next);
  }

  @Benchmark
  public void readOneColumn() {
    System.arraycopy(next().x(), 0, out, 0, ROWS);
  }

  @Benchmark
  public void readTwoColumns() {
    Inputs batch = next();
    System.arraycopy(batch.x(), 0, out, 0, ROWS);
    System.arraycopy(batch.y(), 0, out, 0, ROWS);
  }

  @Benchmark
  public void readTwoNineBitLanes() {
    Inputs batch = next();
    System.arraycopy(batch.left().magnitudes(), 0, bytes, 0, ROWS);
    System.arraycopy(batch.right().magnitudes(), 0, bytes, 0, ROWS);
  }

  @Benchmark
  public void widenFloats() {
    LaneFormat.FLOAT32.widen(next().floats(), 0, out, 0, ROWS);
  }

  @Benchmark
  public void widenIntegers() {
    LaneFormat.INT32.widen(next().floats(), 0, out, 0, ROWS);
  }

  @Benchmark
  public void floatsAboveConstant() {
    kernels.compare(LaneOrder.FLOAT, Comparison.GREATER, next().x(), HALF, ROWS, out);
  }

  @Benchmark
  public void integersAboveConstant() {
    kernels.compare(LaneOrder.SIGNED, Comparison.GREATER, next().x(), HALF, ROWS, out);
  }

  @Benchmark
  public void floatsLess() {
    compareColumns(LaneOrder.FLOAT, Comparison.LESS);
  }

  @Benchmark
  public void floatsEqual() {
    compareColumns(LaneOrder.FLOAT, Comparison.EQUAL);
  }

  @Benchmark
  public void integersLess() {
    compareColumns(LaneOrder.SIGNED, Comparison.LESS);
  }

  @Benchmark
  public void integersEqual() {
    compareColumns(LaneOrder.SIGNED, Comparison.EQUAL);
  }

  private void compareColumns(LaneOrder order, Comparison op) {
    Inputs batch = next();
    kernels.compare(order, op, batch.x(), batch.y(), ROWS, out);
  }

  @Benchmark
  public void multiply() {
    Inputs batch = next();
    kernels.floatArithmetic(
        Arithmetic.MULTIPLY, LaneFormat.FLOAT64, batch.x(), batch.y(), ROWS, out);
  }

  @Benchmark
  public void max() {
    largest = kernels.max(LaneOrder.FLOAT, largest, next().x(), present, ROWS);
  }

  @Benchmark
  public void exactSum() {
    sum.add(kernels, next().x(), present, ROWS);
  }

  @Benchmark
  public void exactVariance() {
    variance.add(kernels, next().x(), present, ROWS);
  }

  @Benchmark
  public void exactCovariance() {
    Inputs batch = next();
    covariance.add(kernels, batch.x(), batch.y(), present, ROWS);
  }

  @Benchmark
  public void groupedMean() {
    long[] lanes = next().x();
    means.add(groups, lanes, lanes, present, ROWS);
  }

  @Benchmark
  public double[] euclideanDistance() {
    return distances(Distance.EUCLIDEAN);
  }

  @Benchmark
  public double[] cosineDistance() {
    return distances(Distance.COSINE);
  }

  @Benchmark
  public double[] innerProduct() {
    return distances(Distance.INNER_PRODUCT);
  }

  private double[] distances(Distance distance) {
    return new DistanceMeter(kernels, distance, DIMENSION)
        .measure(next().x(), starts, inputs.getFirst().y(), queryStarts, starts.length);
  }

  @Benchmark
  public NineBitLane.Dot nineBitDot() {
    Inputs batch = next();
    return batch.left().dot(kernels, batch.right(), present);
  }
}
