package dev.plimsoll.internal.exec.window;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.Operator;
import dev.plimsoll.internal.exec.hash.BatchKeys;
import dev.plimsoll.internal.exec.hash.GroupHashTable;
import dev.plimsoll.internal.exec.parallel.ReorderedMorsels;
import dev.plimsoll.internal.function.WindowKind;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.DomainPredicate;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import dev.plimsoll.internal.plan.SortKey;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.WrappedMorsels;
import dev.plimsoll.internal.sort.NormalizedKeys;
import dev.plimsoll.internal.sort.SortColumn;
import dev.plimsoll.kernels.Masks;
import dev.plimsoll.kernels.internal.Prefetch;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Drops rows before a window whose ranks a filter bounds, once enough rows of their partition are
 * known to come before them. The ranks of the rows within the bound stay as they are.
 *
 * <p>Each thread keeps the best few first words of the normalized sort key in each partition.
 */
public final class WindowGroupLimit implements WrappedMorsels.BatchMapper {
  private static final int MAX_RANK = 256;

  /** Past this many partitions or kept values, it gives up. */
  private static final int MAX_PARTITIONS = 1 << 18;

  private static final int MAX_VALUES = 1 << 20;

  private final List<SortColumn> firstKey;
  private final int wanted;
  private final @Nullable GroupHashTable partitions;
  private final @Nullable BatchKeys keys;

  /** For each partition its best values as ascending words, padded with the greatest word. */
  private long[] best = {};

  private boolean givenUp;

  private WindowGroupLimit(Plan.Window plan, int wanted) {
    this.firstKey = SortKey.terms(plan.order(), plan.input().outputs()).subList(0, 1);
    this.wanted = wanted;
    this.partitions =
        plan.partition().isEmpty()
            ? null
            : new GroupHashTable(plan.partition().stream().map(Column::type).toList());
    this.keys =
        partitions == null
            ? null
            : new BatchKeys(
                partitions,
                plan.partition().stream().map(plan.input().outputs()::indexOf).toList());
  }

  /** Returns the input of a window, less some rows that the condition on its output rejects. */
  public static Operator before(
      Plan.Window plan, Expr condition, Operator input, Execution execution) {
    long wanted = highestRank(plan, condition);
    if (wanted < 1 || wanted > MAX_RANK || !execution.settings().useOptimizer()) {
      return input;
    }
    return new Operator() {
      @Override
      public void restrict(int output, Supplier<Domain> domain) {
        input.restrict(output, domain);
      }

      @Override
      public Morsels open() {
        Morsels rows =
            WrappedMorsels.map(
                input.open(),
                execution::newWorkspace,
                () -> new WindowGroupLimit(plan, (int) wanted));
        // Stored rows tend to ascend, and the best rows must come first to rule out the others.
        return plan.order().getFirst().descending() && Plans.isCheapToReread(plan.input())
            ? ReorderedMorsels.backwards(rows)
            : rows;
      }
    };
  }

  /**
   * Returns the highest rank that a condition on a window's output passes, or the greatest long.
   */
  public static long highestRank(Plan.Window plan, Expr condition) {
    long highest = Long.MAX_VALUE;
    if (plan.order().isEmpty()
        || plan.order().getFirst().column().type().isNested()
        || !plan.calls().stream()
            .allMatch(
                call ->
                    call.order().isEmpty()
                        && (call.kind() == WindowKind.ROW_NUMBER
                            || call.kind() == WindowKind.RANK))) {
      return highest;
    }
    for (Expr term : Exprs.conjuncts(condition)) {
      if (term instanceof Expr.Call test
          && test.function().name().equals(Plans.WITHIN_LIMIT)
          && test.arguments().getFirst().equals(plan.calls().getFirst().output().ref())
          && test.arguments().get(1) instanceof Expr.Literal(Value count)
          && test.arguments().get(2) instanceof Expr.Literal(Value offset)) {
        long skipped = offset.isNull() ? 0 : offset.raw();
        // Without any row, the test would not get to refuse a bad count.
        if (!count.isNull() && count.raw() > 0 && skipped >= 0 && count.raw() + skipped > 0) {
          highest = Math.min(highest, count.raw() + skipped);
        }
      }
      DomainPredicate bound = DomainPredicate.of(term);
      if (bound != null
          && !bound.whenTrue().ranges().isEmpty()
          && plan.calls().stream().anyMatch(call -> call.output().equals(bound.column()))) {
        highest = Math.min(highest, bound.whenTrue().ranges().getLast().lastLongKey());
      }
    }
    return highest;
  }

  @Override
  public Batch apply(Batch batch, Workspace workspace) {
    int size = batch.size();
    if (givenUp || Masks.isEmpty(batch.selection(), size)) {
      return batch;
    }
    int[] ids = partitionsOf(batch, workspace);
    int count = partitions == null ? 1 : partitions.size();
    givenUp = count > MAX_PARTITIONS || count * wanted > MAX_VALUES;
    if (!givenUp) {
      makeRoom(count * wanted);
      batch.narrow(select(batch, ids, workspace));
    }
    return batch;
  }

  private int[] partitionsOf(Batch batch, Workspace workspace) {
    if (keys != null) {
      return keys.insert(batch, workspace);
    }
    int[] ids = workspace.ints(batch.size());
    Arrays.fill(ids, 0, batch.size(), 0);
    return ids;
  }

  private void makeRoom(int values) {
    int before = best.length;
    if (values > before) {
      best = Arrays.copyOf(best, Math.max(values, 2 * before));
      Arrays.fill(best, before, best.length, Long.MAX_VALUE);
    }
  }

  /** Keeps ties, which the later words of the keys decide. */
  private long[] select(Batch batch, int[] ids, Workspace workspace) {
    int[] rows = workspace.ints(batch.size());
    int count = Masks.toRows(batch.selection(), batch.size(), rows);
    long[] words = workspace.longs(count);
    new NormalizedKeys(firstKey, batch::column)
        .fill(NormalizedKeys.FIRST_STEP, rows, 0, count, words);
    Prefetch.records(best, wanted, ids, 0, batch.size());
    int contenders = admit(ids, rows, words, count);
    long[] kept = workspace.mask(batch.size(), false);
    for (int i = 0; i < contenders; i++) {
      kept[rows[i] >>> 6] |=
          (words[i] <= best[(ids[rows[i]] + 1) * wanted - 1] ? 1L : 0L) << rows[i];
    }
    return kept;
  }

  /** Moves the rows that are among the best so far to the front, and returns their number. */
  private int admit(int[] ids, int[] rows, long[] words, int count) {
    int admitted = 0;
    for (int i = 0; i < count; i++) {
      int first = ids[rows[i]] * wanted;
      int at = first + wanted - 1;
      long word = words[i];
      if (word <= best[at]) {
        for (; at > first && best[at - 1] > word; at--) {
          best[at] = best[at - 1];
        }
        best[at] = word;
        rows[admitted] = rows[i];
        words[admitted++] = word;
      }
    }
    return admitted;
  }
}
