package dev.plimsoll.internal.exec.join;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.DictionaryColumn;
import dev.plimsoll.internal.columnar.EncodedColumn;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.eval.Evaluator;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.kernels.Comparison;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A join's condition, compiled. A pair of rows matches if it passes one of the alternatives.
 *
 * @param partitionKeys the equalities that hold for every match, and raise no error
 * @param allKeys those too that can raise one
 * @param cautious the same condition without the keys and bounds that can raise an error, if there
 *     are any. A row that another term rejects must raise none, so an operand that fails is tried
 *     again as part of this one's residual.
 */
record JoinCondition(
    List<Alternative> alternatives,
    List<Equality> partitionKeys,
    List<Equality> allKeys,
    @Nullable JoinCondition cautious) {
  /** One side of a comparison: its position among its input's columns, or -1 if it is computed. */
  record Operand(DataType type, int column, Supplier<Evaluator> evaluators) {}

  record Equality(Operand left, Operand right, boolean nullsMatch) {}

  /**
   * Says {@code right op left}. It is {@code primary} if the right rows are sorted by its operand.
   */
  record Bound(Operand left, Operand right, Comparison op, boolean primary) {
    boolean isLower() {
      return op.holds(1);
    }

    boolean isStrict() {
      return !op.holds(0);
    }
  }

  /**
   * The compiled form of {@link JoinTerms}.
   *
   * @param residual what is left to test on pairs that pass the keys and the bounds
   * @param boundsAndResidual the same for pairs that pass only the keys
   */
  record Alternative(
      List<Equality> keys,
      List<Bound> bounds,
      @Nullable Supplier<Evaluator> leftFilter,
      @Nullable Supplier<Evaluator> rightFilter,
      @Nullable Supplier<Evaluator> residual,
      @Nullable Supplier<Evaluator> boundsAndResidual) {}

  static JoinCondition of(Plan.Join plan, Evaluator.Compiler compiler) {
    return new Compilation(plan, compiler).condition(true);
  }

  /** Returns this condition for rows whose keys are known to raise no error. */
  JoinCondition partitionedByAllKeys() {
    return new JoinCondition(alternatives, allKeys, allKeys, cautious);
  }

  /** Returns whether an operand's error must stand, since no other term can reject its row. */
  boolean isOneKey() {
    Alternative first = alternatives.getFirst();
    return alternatives.size() == 1
        && first.keys.size() == 1
        && first.boundsAndResidual == null
        && first.rightFilter == null;
  }

  /** Returns what the indexes of the build side take for each row, at most. */
  int indexBytesPerRow() {
    return alternatives.stream()
        .mapToInt(
            alternative ->
                BuildBuffer.INDEX_BYTES_PER_ROW
                    + (alternative.bounds.isEmpty() ? 0 : RangeIndex.BYTES_PER_ROW))
        .sum();
  }

  /** One thread's evaluator of some operands. */
  static final class Operands {
    private final Evaluator[] evaluators;

    Operands(Stream<Operand> operands) {
      evaluators = operands.map(operand -> operand.evaluators.get()).toArray(Evaluator[]::new);
    }

    /** Returns the only operand as codes and entries, if it is a number that has those at hand. */
    @Nullable DictionaryColumn codedNumber(Batch batch, Workspace workspace) {
      EncodedColumn column =
          evaluators.length == 1 ? evaluators[0].encoded(batch, workspace) : null;
      DictionaryColumn coded = column == null ? null : column.asDictionary();
      return coded != null && coded.entries() instanceof FixedWidthVector ? coded : null;
    }

    Vector[] evaluate(Batch batch, long[] rows, Workspace workspace) {
      Vector[] values = new Vector[evaluators.length];
      for (int i = 0; i < values.length; i++) {
        values[i] = evaluators[i].evaluate(batch, rows, workspace);
      }
      return values;
    }
  }

  private record Compilation(Plan.Join plan, Evaluator.Compiler compiler) {
    JoinCondition condition(boolean failingLinks) {
      List<JoinTerms> alternatives = JoinTerms.alternativesOf(plan, failingLinks);
      boolean mayFail =
          alternatives.stream()
              .flatMap(JoinTerms::links)
              .anyMatch(link -> Exprs.mayFail(link.term()));
      List<Equality> keys = commonKeys(false);
      return new JoinCondition(
          alternatives.stream().map(this::alternative).toList(),
          keys,
          mayFail && failingLinks ? commonKeys(true) : keys,
          mayFail ? condition(false) : null);
    }

    private List<Equality> commonKeys(boolean failingLinks) {
      return JoinTerms.commonKeysOf(plan, failingLinks).stream().map(this::equality).toList();
    }

    private Alternative alternative(JoinTerms terms) {
      List<Column> both =
          Stream.concat(plan.left().outputs().stream(), plan.right().outputs().stream()).toList();
      return new Alternative(
          terms.keys().stream().map(this::equality).toList(),
          terms.bounds().stream()
              .map(
                  link ->
                      new Bound(
                          operand(link.left(), plan.left()),
                          operand(link.right(), plan.right()),
                          link.op(),
                          link.right().equals(terms.bounds().getFirst().right())))
              .toList(),
          test(terms.leftOnly(), plan.left().outputs()),
          test(terms.rightOnly(), plan.right().outputs()),
          test(terms.rest(), both),
          test(
              Stream.concat(
                      terms.bounds().stream().map(JoinTerms.Link::term), terms.rest().stream())
                  .toList(),
              both));
    }

    private @Nullable Supplier<Evaluator> test(List<Expr> terms, List<Column> inputs) {
      return terms.isEmpty() ? null : compiler.compile(Exprs.and(terms), inputs);
    }

    private Equality equality(JoinTerms.Link link) {
      return new Equality(
          operand(link.left(), plan.left()),
          operand(link.right(), plan.right()),
          link.term() instanceof Expr.NotDistinct);
    }

    private Operand operand(Expr written, Plan input) {
      Expr expr = Exprs.withoutWidening(written);
      return new Operand(
          expr.type(),
          expr instanceof Expr.Ref ref ? input.outputs().indexOf(ref.column()) : -1,
          compiler.compile(expr, input.outputs()));
    }
  }
}
