package dev.plimsoll.internal.exec.stream;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.Operator;
import dev.plimsoll.internal.exec.eval.ConstantFolding;
import dev.plimsoll.internal.exec.eval.ExprCompiler;
import dev.plimsoll.internal.exec.parallel.NumberedMorsels;
import dev.plimsoll.internal.function.math.RandomDraws;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.kernels.Masks;
import java.util.function.Supplier;

/**
 * Narrows each batch to the rows of a sample. A draw depends only on the row's place, so once the
 * rows are counted, even a sample of an exact size holds and moves none of them.
 *
 * @param again the same rows once more, to count
 */
public record SampleOperator(
    Plan.Sample plan,
    Operator input,
    Supplier<Operator> again,
    ExprCompiler compiler,
    Execution execution)
    implements Operator {
  @Override
  public Morsels open() {
    long[] rowsBefore = NumberedMorsels.count(again.get().open(), execution.workers());
    Places kept = places(rowsBefore[rowsBefore.length - 1]);
    return new NumberedMorsels(
        input.open(),
        morsel -> rowsBefore[morsel],
        0,
        (batch, before, workspace) -> narrow(batch, kept, before, workspace),
        execution);
  }

  private Places places(long rows) {
    long seed = ConstantFolding.evaluate(plan.seed(), compiler, execution.newWorkspace()).raw();
    boolean free =
        plan.seed() instanceof Expr.Call call && call.function().equals(RandomDraws.RANDOM);
    if (plan.unit() == Plan.SampleSize.CHANCE) {
      double chance = plan.size() / 100;
      return plan.blockRows() > 1
          ? blocks(seed, chance, plan.blockRows())
          : free ? Places.byChance(chance) : SmallestDraws.below(seed, chance);
    }
    long wanted =
        Math.round(plan.unit() == Plan.SampleSize.ROWS ? plan.size() : rows * plan.size() / 100);
    return free && Places.areFew(wanted, rows)
        ? Places.any(wanted, rows)
        : SmallestDraws.of(seed, rows, wanted, execution.workers());
  }

  private static Places blocks(long seed, double chance, int blockRows) {
    return (first, count, workspace) -> {
      long[] drawn = workspace.mask(count, false);
      for (int from = 0, to; from < count; from = to) {
        long block = (first + from) / blockRows;
        to = (int) Math.min(count, (block + 1) * blockRows - first);
        if (RandomDraws.at(seed, block) * RandomDraws.UNIT < chance) {
          Masks.setRange(drawn, from, to);
        }
      }
      return drawn;
    };
  }

  private static Batch narrow(Batch batch, Places kept, long before, Workspace workspace) {
    int count = batch.selectedCount();
    if (count > 0) {
      long[] drawn = kept.among(before, count, workspace);
      batch.narrow(
          count == batch.size()
              ? drawn
              : spread(drawn, batch.selection(), batch.size(), workspace));
    }
    return batch;
  }

  /** Gives the nth selected row the nth bit. */
  private static long[] spread(long[] bits, long[] selection, int size, Workspace workspace) {
    long[] out = workspace.mask(size, false);
    for (int word = 0, used = 0; word < Masks.words(size); word++) {
      long selected = Masks.word(selection, word, size);
      int count = Long.bitCount(selected);
      if (count > 0) {
        long low = bits[used >>> 6] >>> used;
        long high = (used & 63) + count > 64 ? bits[(used >>> 6) + 1] << -used : 0;
        out[word] = Long.expand(low | high, selected);
        used += count;
      }
    }
    return out;
  }
}
