package dev.plimsoll.internal.exec.rows;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.Settings;
import dev.plimsoll.internal.exec.parallel.ReorderedMorsels;
import dev.plimsoll.internal.exec.parallel.Stages;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.RangeMorsels;
import dev.plimsoll.kernels.Kernels;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RowStoreTest {
  private static Morsels numbers(long first, int count) {
    return RangeMorsels.of(
        count,
        7,
        2,
        Kernels.scalar(),
        (from, size, _) -> {
          long[] values = LongStream.range(first + from, first + from + size).toArray();
          return new Batch(
              size, List.of(new FixedWidthVector(DataType.BIGINT, size, null, values)));
        });
  }

  @Test
  void keepsTheOrderOfRowsThatAreReadBackwards() {
    try (Execution execution = new Execution(Settings.defaults(), Runnable::run, List.of())) {
      Morsels stages = Stages.concat(numbers(0, 60), () -> numbers(60, 40));
      VectorBuilder all = new VectorBuilder(DataType.BIGINT, 100);
      new RowStore(List.of(DataType.BIGINT), execution)
          .collect(ReorderedMorsels.backwards(stages))
          .appendTo(all, 0, execution.newWorkspace());
      assertArrayEquals(
          LongStream.range(0, 100).toArray(), ((FixedWidthVector) all.build()).longs());
    }
  }
}
