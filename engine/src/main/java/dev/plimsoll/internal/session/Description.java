package dev.plimsoll.internal.session;

import dev.plimsoll.internal.bind.Binder;
import dev.plimsoll.internal.bind.BoundStatement;
import dev.plimsoll.internal.bind.ZoneInference;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.eval.ConstantFolding;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What binding a statement tells, without running it. */
public final class Description {
  private final BoundStatement bound;
  private final DataType[] parameterTypes;

  /** Null if it is good for one call only. */
  private final @Nullable Dependencies dependencies;

  /** What each projected column stands for. */
  private final Map<Column, Expr> aliases = new HashMap<>();

  private final Map<Set<Integer>, Map<Integer, DataType>> zones = new ConcurrentHashMap<>();

  private Description(BoundStatement bound, int parameters, @Nullable Dependencies dependencies) {
    this.dependencies = dependencies;
    this.bound = bound;
    this.parameterTypes = Collections.nCopies(parameters, DataType.NULL).toArray(DataType[]::new);
    Plan rows = BoundStatement.rowsOf(bound);
    if (rows != null) {
      findUses(rows);
    }
  }

  /** Returns the last description if it still holds. */
  static Description of(
      Session session, Prepared statement, List<Value> parameters, @Nullable Description last) {
    return session.inspect(
        names -> {
          try (Execution execution =
              new Execution(session.settings(), session.engine().threads(), parameters)) {
            SessionCatalog catalog =
                new SessionCatalog(session, names, statement.sources(), new HashMap<>(), execution);

            if (last != null
                && last.dependencies != null
                && last.dependencies.holdFor(execution.settings(), parameters, catalog)) {
              return last;
            }
            Binder.Result result =
                Binder.describe(
                    statement.parsed(),
                    catalog,
                    ConstantFolding::evaluate,
                    parameters,
                    execution.settings().integerDivision());
            return new Description(
                result.statement(),
                parameters.size(),
                result.reusable() && !catalog.gaveTransient()
                    ? Dependencies.of(execution.settings(), parameters, catalog)
                    : null);
          }
        });
  }

  boolean isReusable() {
    return dependencies != null;
  }

  /** Returns the columns of a query or of RETURNING, or null for another statement. */
  public @Nullable List<Field> columns() {
    return switch (bound) {
      case BoundStatement.Query query -> StatementExecutor.fields(query.plan());
      case BoundStatement.Returning returning -> StatementExecutor.fields(returning.plan());
      default -> null;
    };
  }

  /** Returns whether other parameters might give a query's columns other types. */
  public boolean columnsFollowParameters() {
    return bound instanceof BoundStatement.Query(Plan plan) && computesWithParameter(plan);
  }

  public boolean hasSubquery() {
    Plan rows = BoundStatement.rowsOf(bound);
    return rows != null && Plans.anyExpression(rows, Expr.Subquery.class::isInstance);
  }

  /** Returns the type that a parameter is stored as, cast to or compared with, or the NULL type. */
  public DataType parameterType(int index) {
    return parameterTypes[index];
  }

  /** See {@link ZoneInference#infer}. */
  public Map<Integer, DataType> inferZones(Set<Integer> undecided) {
    return zones.computeIfAbsent(Set.copyOf(undecided), each -> ZoneInference.infer(bound, each));
  }

  private static boolean computesWithParameter(Plan plan) {
    boolean onlyChoosesRows =
        plan instanceof Plan.Filter
            || plan instanceof Plan.Join
            || plan instanceof Plan.Limit
            || plan instanceof Plan.Sample;
    return (!onlyChoosesRows
            && Plans.expressions(plan).stream()
                .anyMatch(expr -> Exprs.any(expr, Description::isOpen)))
        || Plans.inputs(plan).stream().anyMatch(Description::computesWithParameter);
  }

  private static boolean isOpen(Expr expr) {
    return expr instanceof Expr.Parameter
        || (expr instanceof Expr.Scalar scalar && computesWithParameter(scalar.plan()));
  }

  private void findUses(Plan plan) {
    Plans.inputs(plan).forEach(this::findUses);
    List<Expr> expressions = Plans.expressions(plan);
    expressions.forEach(this::findUses);
    if (plan instanceof Plan.Project) {
      for (int i = 0; i < expressions.size(); i++) {
        aliases.put(plan.outputs().get(i), resolve(expressions.get(i)));
      }
    }
  }

  private void findUses(Expr expr) {
    switch (expr) {
      case Expr.Cast cast -> note(cast.operand(), cast.type());
      case Expr.Compare compare -> {
        note(compare.left(), compare.right().type());
        note(compare.right(), compare.left().type());
      }
      case Expr.Subquery subquery -> findUses(subquery.plan());
      default -> {}
    }
    Exprs.children(expr).forEach(this::findUses);
  }

  private void note(Expr use, DataType type) {
    if (resolve(use) instanceof Expr.Parameter parameter
        && parameterTypes[parameter.index()].equals(DataType.NULL)) {
      parameterTypes[parameter.index()] = type;
    }
  }

  private Expr resolve(Expr expr) {
    return expr instanceof Expr.Ref ref ? aliases.getOrDefault(ref.column(), expr) : expr;
  }
}
