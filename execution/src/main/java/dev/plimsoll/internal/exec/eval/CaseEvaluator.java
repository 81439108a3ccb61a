package dev.plimsoll.internal.exec.eval;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.ListVector;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.WideVector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.Masks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** CASE and COALESCE: each row takes its value from one arm, and no other arm runs on it. */
final class CaseEvaluator implements Evaluator {
  /**
   * An arm takes the rows where its condition is true or, without one, where its result is not
   * NULL.
   */
  record Arm(@Nullable Evaluator condition, Evaluator result) {}

  private final DataType type;
  private final List<Arm> arms;
  private final ArmDictionary dictionary;

  CaseEvaluator(DataType type, List<Arm> arms) {
    this.type = type;
    this.arms = arms;
    this.dictionary = new ArmDictionary(type, arms.stream().map(Arm::result).toList());
  }

  @Override
  public Vector evaluate(Batch batch, long[] rows, Workspace workspace) {
    int size = batch.size();
    List<Vector> results = new ArrayList<>();
    List<long[]> taken = new ArrayList<>();
    List<Integer> used = new ArrayList<>();
    long[] open = rows;
    long[] presence = workspace.mask(size, false);
    for (int i = 0; i < arms.size() && !Masks.isEmpty(open, size); i++) {
      Arm arm = arms.get(i);
      long[] asked = arm.condition == null ? open : arm.condition.select(batch, open, workspace);
      if (!Masks.isEmpty(asked, size)) {
        Vector result = arm.result.evaluate(batch, asked, workspace);
        long[] present = Vectors.present(result, asked, workspace);
        results.add(result);
        used.add(i);
        taken.add(present);
        Masks.or(presence, present, size, presence);
        open =
            Masks.andNot(open, arm.condition == null ? present : asked, size, workspace.mask(size));
      }
    }
    if (results.size() <= 1) {
      return results.isEmpty()
          ? Vectors.nulls(type, size, workspace)
          : results.getFirst().withPresence(presence);
    }
    return switch (type.layout()) {
      case FIXED_WIDTH ->
          new FixedWidthVector(
              type,
              size,
              presence,
              blend(results, taken, result -> ((FixedWidthVector) result).longs(), workspace));
      case WIDE ->
          new WideVector(
              type,
              size,
              presence,
              blend(results, taken, result -> ((WideVector) result).high(), workspace),
              blend(results, taken, result -> ((WideVector) result).low(), workspace));
      case BYTES -> {
        Vector coded = dictionary.combine(used, results, taken, presence, workspace);
        yield coded != null ? coded : copyRows(results, taken, size, workspace);
      }
      case LIST, STRUCT -> copyRows(results, taken, size, workspace);
    };
  }

  /** Starts from the last arm's raw values and overwrites the rows that the others took. */
  private static long[] blend(
      List<Vector> results,
      List<long[]> taken,
      Function<Vector, long[]> longsOf,
      Workspace workspace) {
    int size = results.getFirst().size();
    long[] out = workspace.longs(size);
    long[] others = longsOf.apply(results.getLast());
    for (int arm = 0; arm < results.size() - 1; arm++) {
      workspace.kernels().blend(taken.get(arm), longsOf.apply(results.get(arm)), others, size, out);
      others = out;
    }
    return out;
  }

  /** Neighbours that share a string or a list share its copy, as it may be a long one. */
  private Vector copyRows(List<Vector> results, List<long[]> taken, int size, Workspace workspace) {
    VectorBuilder values = new VectorBuilder(type, size);
    int[] places = workspace.ints(size);
    Arrays.fill(places, 0, size, -1);
    int[] rows = workspace.ints(size);
    for (int arm = 0; arm < results.size(); arm++) {
      int count = Masks.toRows(taken.get(arm), size, rows);
      Vector result = results.get(arm);
      long[] spans =
          result instanceof BytesVector strings
              ? strings.spans()
              : result instanceof ListVector lists ? lists.spans() : null;
      int copies = 0;
      for (int i = 0; i < count; i++) {
        int row = rows[i];
        if (spans == null || copies == 0 || spans[row] != spans[rows[copies - 1]]) {
          rows[copies++] = row;
        }
        places[row] = values.size() + copies - 1;
      }
      values.appendRows(result, rows, 0, copies);
    }
    return Vectors.gatherOrNull(values.build(), places, size, workspace);
  }
}
