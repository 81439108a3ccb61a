package dev.plimsoll.internal.bind.context;

import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.function.catalog.FunctionCatalog;
import dev.plimsoll.internal.plan.ConstantFolder;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.NullOrder;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.scan.RowSource;
import dev.plimsoll.internal.sql.Expression;
import dev.plimsoll.internal.sql.Identifier;
import dev.plimsoll.internal.sql.Macro;
import dev.plimsoll.internal.sql.SqlLimits;
import dev.plimsoll.internal.sql.SqlParser;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The state of binding one statement: its inputs, its limits, and what its plan depends on. */
public final class BindContext {
  private final Catalog catalog;
  private final ConstantFolder constants;
  private List<Value> parameters;
  private boolean inlinesParameters;
  private @Nullable String macroBeingDefined;
  private boolean isInView;
  private boolean isInRule;
  private final Map<Identifier, List<Macro>> parsedMacros = new HashMap<>();
  private boolean isApart;
  private final boolean describing;
  private final Set<String> openViews = new HashSet<>();
  private final List<Identifier> volatileCalls = new ArrayList<>();
  private @Nullable Instant now;
  private boolean reusable = true;
  private final boolean integerDivision;
  private boolean readsFile;
  private int depth;
  private int nodes;

  public BindContext(
      Catalog catalog,
      ConstantFolder constants,
      List<Value> parameters,
      boolean integerDivision,
      boolean describing) {
    this.describing = describing;
    this.catalog = catalog;
    this.constants = constants;
    this.parameters = parameters;
    this.integerDivision = integerDivision;
  }

  /** Returns a fresh context over the same catalog, or null from within such a one. */
  public @Nullable BindContext apart() {
    BindContext apart = new BindContext(catalog, constants, List.of(), false, false);
    apart.isApart = true;
    return isApart ? null : apart;
  }

  public Catalog catalog() {
    return catalog;
  }

  public FunctionCatalog functions() {
    return catalog.functions();
  }

  public boolean integerDivision() {
    return integerDivision && !isInView;
  }

  /** Places the NULLs of a key that does not say where they go. */
  public Expression.Direction resolved(Expression.Direction direction) {
    if (!direction.nullsByDefault() || isInRule) {
      return direction;
    }
    NullOrder order = NullOrder.valueOf(catalog.setting("default_null_order").string());
    return new Expression.Direction(direction.descending(), order.isFirst(direction.descending()));
  }

  /** Notes that the plan holds something that another run would find changed. */
  public void dependsOnThisRun() {
    reusable = false;
  }

  /** Runs a query on whose rows the plan depends. */
  public List<List<Value>> rows(Plan plan) {
    dependsOnThisRun();
    return catalog.rows(plan);
  }

  /** Gives the parameters the values of an EXECUTE. */
  public void inlineParameters(List<Value> values) {
    dependsOnThisRun();
    parameters = values;
    inlinesParameters = true;
  }

  /** Returns the definitions of a macro for a call at a position, or null if there is none. */
  public @Nullable List<Macro> macro(String name, int position) {
    String own = catalog.macro(name);
    String builtIn = BuiltinMacros.definition(name);
    String text = own != null || builtIn == null || functions().find(name) != null ? own : builtIn;
    return text == null
        ? null
        : parsedMacros.computeIfAbsent(
            new Identifier(name, position), _ -> SqlParser.parseStoredMacro(text, position));
  }

  public void defineMacro(String name) {
    macroBeingDefined = name;
  }

  public @Nullable String macroBeingDefined() {
    return macroBeingDefined;
  }

  /**
   * Binds the query of a view, which ignores {@code integer_division}, or a rule, which ignores all
   * settings.
   */
  public <T> T inView(boolean isRule, Supplier<T> query) {
    boolean wasInView = isInView;
    boolean wasInRule = isInRule;
    isInView = true;
    isInRule |= isRule;
    try {
      return query.get();
    } finally {
      isInView = wasInView;
      isInRule = wasInRule;
    }
  }

  public boolean isReusable() {
    return reusable;
  }

  /** Calls a table function of the catalog, as {@link Catalog#call} does. */
  public RowSource openFile(
      @Nullable String function, List<Value> arguments, Map<String, Value> options) {
    readsFile = true;
    return catalog.call(function, arguments, options);
  }

  /**
   * Returns whether a value moves to UTC on its way into a column. Text from a file does, as in
   * COPY, where a cast to TIMESTAMP would drop its offset.
   */
  public boolean appliesOffset(DataType value, DataType column) {
    return readsFile && value.id() == TypeId.VARCHAR && column.isTimestamp() && !column.isZoned();
  }

  /** Returns the folded names of the views that are being expanded, to catch a cycle. */
  public Set<String> openViews() {
    return openViews;
  }

  /** Returns the calls bound so far whose results change from run to run. */
  public List<Identifier> volatileCalls() {
    return volatileCalls;
  }

  /** Returns whether the plan must show each use of a parameter, since it is only looked at. */
  public boolean isDescribing() {
    return describing;
  }

  public Expr parameter(int index) {
    if (!openViews.isEmpty()) {
      throw BindErrors.invalid("A view or a rule cannot have parameters");
    }
    if (index >= parameters.size()) {
      throw BindErrors.invalid("Parameter $" + (index + 1) + " has no value");
    }
    return inlinesParameters
        ? new Expr.Literal(parameters.get(index))
        : new Expr.Parameter(index, parameters.get(index).type());
  }

  /** Returns when the statement began, or else its transaction. */
  public Instant start(boolean ofStatement) {
    reusable = false;
    if (now == null) {
      now = Instant.now();
    }
    return ofStatement ? now : catalog.transactionStart();
  }

  /** Returns whether an expression has one value throughout a run. */
  public static boolean isConstant(Expr expr) {
    return Exprs.freeColumns(expr).isEmpty()
        && !Exprs.any(expr, part -> part instanceof Expr.Subquery || Exprs.isVolatileCall(part));
  }

  /** Computes a constant. If it holds a parameter, the plan is good for these values only. */
  public Value evaluate(Expr constant) {
    Expr known = withParameterValues(constant);
    return known instanceof Expr.Literal literal ? literal.value() : constants.evaluate(known);
  }

  /** Returns a constant's value, or null for any other expression or for one that fails. */
  public @Nullable Value tryEvaluate(Expr expr) {
    try {
      return isConstant(expr) ? evaluate(expr) : null;
    } catch (PlimsollException _) {
      // It is an error only if some row comes to need the value.
      return null;
    }
  }

  private Expr withParameterValues(Expr expr) {
    if (expr instanceof Expr.Parameter parameter) {
      reusable = false;
      return new Expr.Literal(parameters.get(parameter.index()));
    }
    return Exprs.mapChildren(expr, this::withParameterValues);
  }

  /**
   * Counts levels of nesting against the limit. An error abandons the whole binding, so only
   * success needs to undo it.
   */
  public void descend(int levels, int position) {
    depth += levels;
    if (depth > SqlLimits.MAX_DEPTH) {
      throw SqlLimits.tooDeep(position);
    }
    count(1, position);
  }

  public void ascend(int levels) {
    depth -= levels;
  }

  /**
   * Counts bound nodes against the limit, since views, CTEs and aliases that repeat each other can
   * double them at each step.
   */
  public void count(int newNodes, int position) {
    nodes += newNodes;
    if (nodes > SqlLimits.MAX_BOUND_NODES) {
      throw SqlLimits.exceeded(
          "expressions once its views, CTEs and aliases are expanded",
          SqlLimits.MAX_BOUND_NODES,
          position);
    }
  }

  /** Counts a relation's columns, and refuses too many. */
  public void countColumns(int columns, int position) {
    if (columns > SqlLimits.MAX_COLUMNS) {
      throw SqlLimits.exceeded("columns", SqlLimits.MAX_COLUMNS, position);
    }
    count(columns, position);
  }
}
