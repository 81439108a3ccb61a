package dev.plimsoll.internal.function.statistics;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.function.aggregate.Accumulator;
import dev.plimsoll.kernels.Masks;
import java.util.Arrays;

/** The {@link Product} of each group, without its factors. It fails where it would need them. */
final class ProvedProducts extends ListedRows {
  private static final int BYTES_PER_GROUP = 96;

  private Product[] products = {};

  @Override
  protected void grow(int from, int to) {
    products = Arrays.copyOf(products, to);
    for (int group = from; group < to; group++) {
      products[group] = new Product();
    }
  }

  @Override
  void addRows(int[] groups, Vector[] arguments, int[] rows, int count, Workspace workspace) {
    long[] values = RowLoops.longs(arguments[0]);
    Product[] all = products;
    for (int i = 0; i < count; i++) {
      all[groups[rows[i]]].multiply(values[rows[i]]);
    }
  }

  @Override
  public void addAll(int group, Vector[] arguments, int size, long[] rows, Workspace workspace) {
    if (arguments[0].presence() == null && Masks.count(rows, size) == size) {
      products[group].multiply(RowLoops.longs(arguments[0]), 0, size);
    } else {
      super.addAll(group, arguments, size, rows, workspace);
    }
  }

  @Override
  public void merge(Accumulator other, int[] from, int[] into, int count) {
    for (int i = 0; i < count; i++) {
      products[into[i]].multiply(((ProvedProducts) other).products[from[i]]);
    }
  }

  @Override
  public Vector finish(int firstGroup, int count, Workspace workspace) {
    VectorBuilder out = new VectorBuilder(DataType.DOUBLE, count);
    for (int group = firstGroup; group < firstGroup + count; group++) {
      products[group].appendTo(
          out,
          () -> {
            throw RowLoops.invalid("The product cannot be rounded without its factors");
          });
    }
    return out.build();
  }

  @Override
  public long retainedBytes() {
    return (long) BYTES_PER_GROUP * products.length;
  }
}
