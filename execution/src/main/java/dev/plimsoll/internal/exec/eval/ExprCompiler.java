package dev.plimsoll.internal.exec.eval;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.EncodedColumn;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.function.ScalarFunction;
import dev.plimsoll.internal.function.cast.Casts;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.DomainPredicate;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns expressions, whose parameters have been replaced by their values, into evaluators. */
public final class ExprCompiler implements Evaluator.Compiler {
  /** Makes the evaluator of a subquery. */
  @FunctionalInterface
  public interface Subqueries {
    /** The function compiles the subquery's operands and its references to the outer row. */
    Evaluator compile(Expr.Subquery subquery, Function<Expr, Evaluator> outer);
  }

  private final boolean useDomains;
  private final Subqueries subqueries;

  /**
   * With {@code useDomains}, conditions on one operand are merged into one test of a domain, and
   * expressions are computed once for each dictionary entry.
   */
  public ExprCompiler(boolean useDomains, Subqueries subqueries) {
    this.useDomains = useDomains;
    this.subqueries = subqueries;
  }

  @Override
  public Supplier<Evaluator> compile(Expr expr, List<Column> inputs) {
    return () -> new Scope(inputs).compile(expr);
  }

  /** Compiles several expressions over the same columns, for one thread. */
  public List<Evaluator> compileAll(List<Expr> exprs, List<Column> inputs) {
    return exprs.stream().map(new Scope(inputs)::compile).toList();
  }

  /** Compiles a WHERE clause, for one thread. */
  public Conjunction compileFilter(Expr condition, List<Column> inputs) {
    return new Scope(inputs).conjunction(Exprs.conjuncts(condition));
  }

  private record Input(int position) implements Evaluator {
    @Override
    public Vector evaluate(Batch batch, long[] rows, Workspace workspace) {
      return batch.column(position);
    }

    @Override
    public @Nullable EncodedColumn encoded(Batch batch, Workspace workspace) {
      return batch.encoded(position);
    }
  }

  /** A variable of a {@link Expr.Let}, set before its body runs. */
  private static final class Variable implements Evaluator {
    @Nullable Vector value;

    @Override
    public Vector evaluate(Batch batch, long[] rows, Workspace workspace) {
      return requireNonNull(value);
    }
  }

  private final class Scope {
    private final Map<Column, Evaluator> columns = new HashMap<>();
    private final Dependence.Analysis analysis = new Dependence.Analysis();

    /** The steps of the nearest enclosing expression that is evaluated by entry. */
    private Map<Column, Long> enclosing = Map.of();

    Scope(List<Column> inputs) {
      for (int i = 0; i < inputs.size(); i++) {
        columns.put(inputs.get(i), new Input(i));
      }
    }

    Evaluator compile(Expr expr) {
      // A condition works on masks, and asks its operands for their encoded form.
      Dependence dependence =
          useDomains && !(expr instanceof Expr.Condition) ? analysis.of(expr) : null;
      if (dependence == null
          || !paysByEntry(dependence)
          || (expr.type().id() == TypeId.BOOLEAN && DomainPredicate.of(expr) != null)) {
        return compileByRow(expr);
      }
      Map<Column, Long> outer = enclosing;
      enclosing = dependence.steps();
      Evaluator byRow = compileByRow(expr);
      enclosing = outer;
      // A number is quick to compute again, so more rows must share it than a string.
      int rowsPerEntry = expr.type().layout() == Layout.FIXED_WIDTH ? 12 : 4;
      List<EntryEvaluator.Source> sources = new ArrayList<>();
      dependence
          .steps()
          .forEach(
              (column, step) ->
                  sources.add(
                      new EntryEvaluator.Source(
                          ((Input) requireNonNull(columns.get(column))).position(),
                          column.type(),
                          dependence.costly() && StepDictionary.suits(column.type(), step)
                              ? new StepDictionary(column.type(), step, rowsPerEntry)
                              : null)));
      return new EntryEvaluator(byRow, expr.type(), sources, dependence);
    }

    private boolean paysByEntry(Dependence dependence) {
      Map<Column, Long> steps = dependence.steps();
      return dependence.operations() > 0
          && !steps.isEmpty()
          && !steps.equals(enclosing)
          && (steps.size() == 1 || dependence.costly())
          && steps.keySet().stream()
              .allMatch(
                  column -> columns.get(column) instanceof Input && !column.type().isNested());
    }

    private Evaluator compileByRow(Expr expr) {
      if (useDomains && expr.type().id() == TypeId.BOOLEAN && !(expr instanceof Expr.Ref)) {
        DomainPredicate restriction = DomainPredicate.of(expr);
        if (restriction != null) {
          return domainCondition(restriction);
        }
      }
      return switch (expr) {
        case Expr.Ref ref -> requireNonNull(columns.get(ref.column()), ref.column().name());
        case Expr.Literal literal -> new ConstantEvaluator(literal::value);
        case Expr.Parameter _ ->
            throw new PlimsollException(
                ErrorCode.INVALID_QUERY, "A parameter cannot stand where a constant is needed");
        case Expr.Cast cast ->
            call(
                Casts.resolve(cast.operand().type(), cast.type(), cast.lenient()),
                List.of(cast.operand()),
                cast.position());
        case Expr.Call call -> {
          Evaluator general = call(call.function(), call.arguments(), call.position());
          yield useDomains ? CompressedTextCall.before(general, call, this::compile) : general;
        }
        case Expr.Compare compare ->
            Conditions.compare(compare.op(), compile(compare.left()), compile(compare.right()));
        case Expr.NotDistinct same ->
            Conditions.notDistinct(compile(same.left()), compile(same.right()));
        case Expr.In _, Expr.IsNull _ -> domainCondition(requireNonNull(DomainPredicate.of(expr)));
        case Expr.Prefilter early -> new PrefilterCondition(condition(early.condition()));
        case Expr.Not not -> Conditions.not(condition(not.operand()));
        case Expr.And and -> conjunction(Exprs.conjuncts(and));
        case Expr.Or or -> Conditions.or(or.terms().stream().map(this::condition).toList());
        case Expr.Case choice -> choice(choice);
        case Expr.Coalesce coalesce ->
            new CaseEvaluator(
                coalesce.type(),
                coalesce.operands().stream()
                    .map(operand -> new CaseEvaluator.Arm(null, compile(operand)))
                    .toList());
        case Expr.Let let -> let(let);
        case Expr.Lambda lambda -> new LambdaEvaluator(lambda, this::compile, ExprCompiler.this);
        case Expr.Try attempt ->
            new TryEvaluator(
                attempt.type(),
                attempt.operands().stream().map(this::compile).toList(),
                new ExprCompiler(false, subqueries)
                    .compile(attempt.body(), attempt.variables())
                    .get());
        case Expr.Subquery subquery -> subqueries.compile(subquery, this::compile);
      };
    }

    private Condition condition(Expr expr) {
      return Condition.of(compile(expr));
    }

    private Condition domainCondition(DomainPredicate restriction) {
      return new DomainCondition(
          compile(restriction.operand()),
          useDomains
              ? Bounds.of(
                  restriction.operand(),
                  column -> columns.get(column) instanceof Input input ? input.position() : null)
              : null,
          restriction.whenTrue(),
          restriction.whenFalse());
    }

    Conjunction conjunction(List<Expr> terms) {
      List<DomainPredicate> restrictions = new ArrayList<>();
      List<Expr> others = new ArrayList<>();
      for (Expr term : terms) {
        DomainPredicate restriction = useDomains ? DomainPredicate.of(term) : null;
        if (restriction == null || Exprs.isVolatile(term)) {
          others.add(term);
        } else {
          restrictions.add(restriction);
        }
      }
      List<Condition> total = new ArrayList<>();
      List<Condition> fallible = new ArrayList<>();
      DomainPredicate.allOf(restrictions)
          .forEach(
              restriction ->
                  (Exprs.mayFail(restriction.operand()) ? fallible : total)
                      .add(domainCondition(restriction)));
      others.forEach(term -> (Exprs.mayFail(term) ? fallible : total).add(condition(term)));
      return new Conjunction(total, fallible);
    }

    private Evaluator choice(Expr.Case choice) {
      List<CaseEvaluator.Arm> arms = new ArrayList<>();
      for (Expr.When arm : choice.arms()) {
        arms.add(new CaseEvaluator.Arm(condition(arm.condition()), compile(arm.result())));
      }
      arms.add(new CaseEvaluator.Arm(null, compile(choice.otherwise())));
      return new CaseEvaluator(choice.type(), arms);
    }

    private Evaluator let(Expr.Let let) {
      Evaluator value = compile(let.value());
      Variable variable = new Variable();
      columns.put(let.variable(), variable);
      Evaluator body = compile(let.body());
      return (batch, rows, workspace) -> {
        variable.value = value.evaluate(batch, rows, workspace);
        return body.evaluate(batch, rows, workspace);
      };
    }

    private Evaluator call(ScalarFunction function, List<Expr> arguments, int position) {
      Evaluator[] operands = arguments.stream().map(this::compile).toArray(Evaluator[]::new);
      ScalarFunction.Body body = function.bodies().get();
      return (batch, rows, workspace) -> {
        Vector[] values = new Vector[operands.length];
        for (int i = 0; i < values.length; i++) {
          values[i] = operands[i].evaluate(batch, rows, workspace);
        }
        try {
          return body.apply(values, batch.size(), rows, workspace);
        } catch (PlimsollException failure) {
          throw failure.at(position);
        }
      };
    }
  }
}
