package dev.plimsoll.internal.function.statistics;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.function.aggregate.Accumulator;
import dev.plimsoll.internal.function.aggregate.GroupValues;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;

/**
 * The {@link Product} of each group. It keeps the values, since no bounded state can round every
 * product exactly.
 */
final class Products extends GroupValues {
  @Override
  public Vector finish(int firstGroup, int count, Workspace workspace) {
    seal();
    VectorBuilder out = new VectorBuilder(DataType.DOUBLE, count);
    for (int i = 0; i < count; i++) {
      int group = firstGroup + i;
      Product product = new Product();
      forEachChunk(group, (chunk, size) -> product.multiply(chunk, 0, size));
      product.appendTo(out, () -> copyOf(group));
    }
    return out.build();
  }

  @Override
  public Supplier<Accumulator> bounded() {
    return ProvedProducts::new;
  }

  @Override
  public Sliding sliding() {
    return new Sliding() {
      private final Product product = new Product();

      private final Set<Integer> rows = new HashSet<>();

      private long[] column = {};

      @Override
      public void add(Vector[] arguments, int row) {
        if (arguments[0].isNull(row)) {
          return;
        }
        column = RowLoops.longs(arguments[0]);
        product.multiply(column[row]);
        rows.add(row);
      }

      @Override
      public void remove(Vector[] arguments, int row) {
        if (arguments[0].isNull(row)) {
          return;
        }
        product.divide(column[row]);
        rows.remove(row);
      }

      @Override
      public void appendResult(VectorBuilder out) {
        product.appendTo(out, () -> rows.stream().mapToLong(row -> column[row]).toArray());
      }
    };
  }
}
