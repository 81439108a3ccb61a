package dev.plimsoll.internal.exec.eval;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.CompressedText;
import dev.plimsoll.internal.columnar.DictionaryColumn;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.function.ScalarFunction;
import dev.plimsoll.internal.function.TextUse;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import dev.plimsoll.kernels.internal.OutOfLine;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A function of a column of strings, which leaves them compressed where its {@link TextUse} allows.
 */
final class CompressedTextCall implements Evaluator {
  private final UnaryCall call;
  private final TextUse use;
  private final Evaluator operand;
  private final Evaluator general;
  private final ScalarFunction.Body body;

  /** A search for a part that most rows have only adds to decoding them. */
  private final Backoff searches = new Backoff();

  private CompressedTextCall(UnaryCall call, TextUse use, Evaluator operand, Evaluator general) {
    this.call = call;
    this.use = use;
    this.operand = operand;
    this.general = general;
    this.body = call.function().bodies().get();
  }

  /** Returns the general evaluator of a call, with this before it if it suits. */
  static Evaluator before(Evaluator general, Expr.Call expr, Function<Expr, Evaluator> compiler) {
    UnaryCall call = UnaryCall.of(expr);
    TextUse use =
        call != null
                && expr.arguments().getFirst() instanceof Expr.Ref ref
                && ref.type().layout() == Layout.BYTES
            ? call.variation().text()
            : null;
    return call == null || use == null
        ? general
        : new CompressedTextCall(call, use, compiler.apply(expr.arguments().getFirst()), general);
  }

  @Override
  public Vector evaluate(Batch batch, long[] rows, Workspace workspace) {
    Vector result =
        operand.encoded(batch, workspace) instanceof CompressedText text
            ? OutOfLine.<@Nullable Vector>get(() -> tryEvaluate(text, rows, workspace))
            : null;
    return result == null ? general.evaluate(batch, rows, workspace) : result;
  }

  private @Nullable Vector tryEvaluate(CompressedText text, long[] rows, Workspace workspace) {
    DictionaryColumn shapes = use.ignoresDigits() ? text.shapes() : null;
    if (shapes != null) {
      Vector results =
          apply(shapes.entries(), workspace.mask(shapes.entries().size(), true), workspace);
      return shapes.withEntries(results, text.presence()).decode(workspace);
    }
    long[] values =
        switch (use.result()) {
          case BYTE_COUNT -> text.lengths(true, workspace);
          case CODE_POINT_COUNT -> text.lengths(false, workspace);
          case HAS_PART, NEEDS_PART -> search(text, rows, workspace);
        };
    return values == null
        ? null
        : new FixedWidthVector(call.function().result(), text.size(), text.presence(), values);
  }

  private long @Nullable [] search(CompressedText text, long[] rows, Workspace workspace) {
    long[] found = searches.isPausing() ? null : text.containing(use.part(), workspace);
    if (found == null) {
      return null;
    }
    int size = text.size();
    Masks.and(found, text.present(rows, workspace), size, found);
    if (use.result() == TextUse.Result.NEEDS_PART && !Masks.isEmpty(found, size)) {
      if (3 * Masks.count(found, size) > Masks.count(rows, size)) {
        searches.failed();
      } else {
        searches.succeeded();
      }
      long[] passed = workspace.mask(size);
      long[] results = RowLoops.longs(apply(text.decode(found, workspace), found, workspace));
      workspace.kernels().inRange(LaneOrder.SIGNED, results, 1, 1, size, passed);
      Masks.and(found, passed, size, found);
    }
    return Vectors.booleans(found, size, null, workspace).longs();
  }

  private Vector apply(Vector strings, long[] rows, Workspace workspace) {
    return body.apply(call.argumentsFor(strings, workspace), strings.size(), rows, workspace);
  }
}
