package dev.plimsoll.internal.bind.query;

import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.bind.coercion.BoundTerm;
import dev.plimsoll.internal.bind.coercion.ComparisonBinder;
import dev.plimsoll.internal.bind.coercion.NumericLiteral;
import dev.plimsoll.internal.bind.coercion.TermCoercion;
import dev.plimsoll.internal.bind.coercion.TryBinder;
import dev.plimsoll.internal.bind.context.BindContext;
import dev.plimsoll.internal.bind.context.BindErrors;
import dev.plimsoll.internal.bind.expand.SessionCalls;
import dev.plimsoll.internal.bind.scope.ProjectionBuilder;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.function.FunctionDefinition;
import dev.plimsoll.internal.function.LambdaFunction;
import dev.plimsoll.internal.function.SessionFunction;
import dev.plimsoll.internal.function.Signature;
import dev.plimsoll.internal.function.SpecialForm;
import dev.plimsoll.internal.function.WindowKind;
import dev.plimsoll.internal.function.aggregate.AggregateDefinition;
import dev.plimsoll.internal.function.datetime.ClockFunction;
import dev.plimsoll.internal.function.scalar.ScalarDefinition;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import dev.plimsoll.internal.sql.Expression;
import dev.plimsoll.internal.sql.Expression.Operation;
import dev.plimsoll.internal.sql.Identifier;
import dev.plimsoll.kernels.Comparison;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Binds an expression in its clause. */
final class ExpressionBinder {

  private final Clause clause;
  private final BindContext binding;
  private final ComparisonBinder comparisons;

  ExpressionBinder(Clause clause) {
    this.clause = clause;
    this.binding = clause.binding();
    this.comparisons = new ComparisonBinder(binding);
  }

  BoundTerm bind(Expression expression) {
    binding.descend(1, expression.position());
    try {
      BoundTerm key = clause.grouping() == null ? null : clause.grouping().key(expression, clause);
      BoundTerm term = key != null ? key : dispatch(expression);
      binding.ascend(1);
      return term;
    } catch (PlimsollException e) {
      throw e.at(expression.position());
    }
  }

  private BoundTerm dispatch(Expression expression) {
    return switch (expression) {
      case Expression.Name name -> NameBinder.bind(name, clause);
      case Expression.Positional column ->
          NameBinder.column(column.index(), clause.outsideLambdas(), column.position());
      case Expression.Ordinal column -> NameBinder.ordinal(column, clause.outsideLambdas());
      case Expression.Columns _ ->
          throw BindErrors.invalid("COLUMNS is not allowed in " + clause.name());
      case Expression.WholeRow row ->
          NameBinder.struct(clause.scope().indexesOf(null), clause, row.position());
      case Expression.Numeral numeral -> number(numeral);
      case Expression.Text text -> new BoundTerm.Text(text.value());
      case Expression.Constant constant -> BoundTerm.of(constant.value());
      case Expression.Parameter parameter -> BoundTerm.of(binding.parameter(parameter.index()));
      case Expression.Call call -> call(call);
      case Operation operation -> operation(operation);
      case Expression.Compare compare ->
          BoundTerm.of(
              comparisons.compare(compare.op(), bind(compare.left()), bind(compare.right())));
      case Expression.NotDistinct same ->
          BoundTerm.of(comparisons.notDistinct(bind(same.left()), bind(same.right())));
      case Expression.Between between ->
          BoundTerm.of(
              comparisons.between(
                  bind(between.operand()), bind(between.low()), bind(between.high())));
      case Expression.InList in ->
          BoundTerm.of(comparisons.in(bind(in.operand()), clause.terms(in.items())));
      case Expression.Logical logical -> logical(logical);
      case Expression.Not not -> BoundTerm.of(new Expr.Not(clause.condition(not.operand())));
      case Expression.IsNull isNull -> BoundTerm.of(new Expr.IsNull(bind(isNull.operand()).expr()));
      case Expression.Cast cast -> cast(cast);
      case Expression.Case choice -> choice(choice);
      case Expression.Subquery subquery ->
          BoundTerm.of(new Expr.Scalar(plan(subquery, 1), subquery.position()));
      case Expression.Exists exists -> BoundTerm.of(new Expr.Exists(plan(exists.subquery())));
      case Expression.Any any -> any(any);
      case Expression.Lambda _ ->
          throw BindErrors.invalid("Only a function such as list_transform takes a lambda");
    };
  }

  private BoundTerm cast(Expression.Cast cast) {
    Expr value =
        TermCoercion.convert(bind(cast.operand()), cast.type(), cast.lenient(), cast.position());
    // A parameter that is written as a DATE stays one beside a TIMESTAMPTZ.
    return BoundTerm.of(
        binding.isDescribing() && cast.type().id() == TypeId.DATE
            ? new Expr.Cast(value, cast.type(), false, cast.position())
            : value);
  }

  private static BoundTerm number(Expression.Numeral numeral) {
    NumericLiteral number = NumericLiteral.parse(numeral.text());
    if (number == null) {
      throw NumericLiteral.tooLong();
    }
    return number;
  }

  private BoundTerm logical(Expression.Logical logical) {
    List<Expr> terms = new ArrayList<>();
    for (Expression term : logical.terms()) {
      terms.add(clause.condition(term));
    }
    return BoundTerm.of(logical.isAnd() ? Exprs.and(terms) : new Expr.Or(terms));
  }

  private BoundTerm operation(Operation operation) {
    List<BoundTerm> operands = clause.terms(operation.operands());
    NumericLiteral exact = NumericLiteral.apply(operation.symbol(), operands);
    if (exact != null) {
      return exact;
    }
    // Some tools write a prefix plus before any value.
    if (operation.symbol().equals("+")
        && operands.size() == 1
        && operands.getFirst().type().id() == TypeId.VARCHAR) {
      return operands.getFirst();
    }
    String function =
        switch (operation.symbol()) {
          case Operation.SUBSCRIPT -> "list_extract";
          case Operation.SLICE -> "list_slice";
          case Operation.FIELD -> "struct_extract";
          case Operation.LIKE -> "like";
          case Operation.ILIKE -> "ilike";
          case "/" -> binding.integerDivision() ? "//" : "/";
          default -> operation.symbol();
        };
    return new FunctionBinder(binding, operation.position()).call(function, operands);
  }

  private BoundTerm choice(Expression.Case choice) {
    List<BoundTerm> results = new ArrayList<>();
    for (Expression.When arm : choice.arms()) {
      results.add(bind(arm.result()));
    }
    results.add(
        choice.otherwise() == null
            ? BoundTerm.of(Exprs.nullOf(DataType.NULL))
            : bind(choice.otherwise()));
    List<Expr> values = TermCoercion.unify(results, "CASE", choice.position());
    return BoundTerm.of(
        choice.subject() == null
            ? arms(choice, null, values)
            : ComparisonBinder.once(
                bind(choice.subject()), subject -> arms(choice, subject, values)));
  }

  private Expr arms(Expression.Case choice, @Nullable BoundTerm subject, List<Expr> values) {
    List<Expr.When> arms = new ArrayList<>();
    for (Expression.When arm : choice.arms()) {
      Expr condition =
          subject == null
              ? clause.condition(arm.condition())
              : comparisons.compare(Comparison.EQUAL, subject, bind(arm.condition()));
      arms.add(new Expr.When(condition, values.get(arms.size())));
    }
    return new Expr.Case(arms, values.getLast());
  }

  private Plan plan(Expression.Subquery subquery) {
    return QueryBinder.nested(subquery.query(), clause.environment().inside(clause));
  }

  private Plan plan(Expression.Subquery subquery, int width) {
    Plan plan = plan(subquery);
    if (plan.outputs().size() != width) {
      throw BindErrors.invalid(
              "This subquery must give "
                  + BindErrors.count(width, "column")
                  + ", but gives "
                  + plan.outputs().size())
          .at(subquery.position());
    }
    return plan;
  }

  private BoundTerm any(Expression.Any any) {
    BoundTerm left = bind(any.operand());
    List<BoundTerm> operands =
        left instanceof BoundTerm.Nested row && row.isRow() && any.op() == Comparison.EQUAL
            ? row.items()
            : List.of(left);
    Plan plan = plan(any.subquery(), operands.size());
    ProjectionBuilder keys = new ProjectionBuilder(plan);
    List<Expr> exprs = new ArrayList<>();
    List<Column> columns = new ArrayList<>();
    for (Column output : plan.outputs()) {
      ComparisonBinder.Pair pair =
          comparisons.unify(operands.get(exprs.size()), BoundTerm.of(output.ref()));
      exprs.add(pair.left());
      columns.add(keys.column(pair.right(), output.name()));
    }
    return BoundTerm.of(new Expr.Any(any.op(), exprs, Plans.keep(keys.plan(), columns)));
  }

  private BoundTerm call(Expression.Call call) {
    BoundTerm expanded = MacroBinder.scalar(call, clause);
    if (expanded != null) {
      return expanded;
    }
    String name = call.name();
    if (SequenceBinder.binds(name)) {
      return SequenceBinder.call(call, clause.environment());
    }
    FunctionDefinition function = binding.functions().find(name);
    if (function == null) {
      throw BindErrors.unknown(
          "function",
          new Identifier(name, call.position()),
          binding.functions().names(FunctionDefinition.class));
    }
    if (call.modifiers().window() != null) {
      if (clause.windows() == null) {
        throw notAllowed("Window functions");
      }
      return clause.windows().call(call, function, clause);
    }
    if (function instanceof AggregateDefinition aggregate) {
      // An aggregate of an outer query's columns alone belongs to that query.
      Clause owner =
          clause.environment().outer() == null
              ? clause
              : Objects.requireNonNullElse(NameBinder.owner(call, clause), clause);
      if (owner.grouping() == null) {
        throw new ExpressionBinder(owner).notAllowed("Aggregates");
      }
      return owner.grouping().call(call, aggregate, owner);
    }
    if (function instanceof WindowKind) {
      throw BindErrors.invalid(name + " is a window function, so it needs OVER");
    }
    if (!call.modifiers().equals(Expression.Modifiers.NONE)) {
      throw BindErrors.invalid(
          name + " is not an aggregate, so it takes no DISTINCT, ORDER BY, FILTER or IGNORE NULLS");
    }
    List<Expression> arguments = CallArguments.inOrder(call, function);
    if (function.has(Signature.Trait.COUNTS_FROM_NOW)) {
      CallArguments.requireCount(call, 1, 1);
      arguments =
          List.of(Expression.Call.of("now", call.position(), List.of()), arguments.getFirst());
    }
    if (function.has(Signature.Trait.COUNTS_TO_TODAY) && arguments.size() == 1) {
      arguments =
          List.of(Expression.Call.of("today", call.position(), List.of()), arguments.getFirst());
    }
    if (function instanceof SessionFunction session) {
      int count =
          session == SessionFunction.SETSEED || session == SessionFunction.CURRENT_SETTING ? 1 : 0;
      CallArguments.requireCount(call, count, count);
      return BoundTerm.of(SessionCalls.of(session, call, clause.environment()));
    }
    if (function instanceof LambdaFunction lambda) {
      return new LambdaBinder(clause, call).bind(lambda, arguments);
    }
    if (function instanceof ClockFunction clock) {
      CallArguments.requireCount(call, 0, 0);
      binding.volatileCalls().add(new Identifier(name, call.position()));
      return BoundTerm.of(clock.valueAt(binding.start(clock == ClockFunction.STATEMENT_TIMESTAMP)));
    }
    return function instanceof SpecialForm form
        ? specialForm(call, form, arguments)
        : new FunctionBinder(binding, call.position())
            .call(call, (ScalarDefinition) function, clause.terms(arguments));
  }

  private BoundTerm specialForm(
      Expression.Call call, SpecialForm form, List<Expression> arguments) {
    int position = call.position();
    return switch (form) {
      case IF -> {
        CallArguments.requireCount(call, 3, 3);
        yield choice(
            new Expression.Case(
                null,
                List.of(new Expression.When(arguments.get(0), arguments.get(1))),
                arguments.get(2),
                position));
      }
      case NULLIF -> {
        CallArguments.requireCount(call, 2, 2);
        List<BoundTerm> terms = clause.terms(arguments);
        yield BoundTerm.of(
            ComparisonBinder.once(
                terms.getFirst(),
                value ->
                    new Expr.Case(
                        List.of(
                            new Expr.When(
                                comparisons.compare(Comparison.EQUAL, value, terms.getLast()),
                                Exprs.nullOf(value.type()))),
                        value.expr())));
      }
      case TRY -> {
        CallArguments.requireCount(call, 1, 1);
        yield BoundTerm.of(TryBinder.bind(clause.terms(arguments).getFirst().expr()));
      }
      case UNNEST -> {
        CallArguments.requireCount(call, 1, 1);
        yield elements(call, arguments.getFirst());
      }
      case GENERATE_SUBSCRIPTS -> {
        CallArguments.requireCount(call, 2, 2);
        Expression last = Expression.Call.of("array_length", position, arguments);
        yield elements(
            call,
            Expression.Call.of(
                "generate_series", position, List.of(new Expression.Numeral("1", position), last)));
      }
      case REGEXP_SPLIT_TO_TABLE ->
          elements(call, Expression.Call.of("regexp_split_to_array", position, arguments));
      case GROUPING -> {
        if (clause.grouping() == null) {
          throw notAllowed("Calls of grouping");
        }
        yield clause.grouping().absentKeys(call, clause);
      }
      case ARRAY -> {
        if (arguments.size() != 1
            || !(arguments.getFirst() instanceof Expression.Subquery subquery)) {
          throw BindErrors.invalid("ARRAY takes one subquery");
        }
        yield listOfRows(subquery);
      }
      case COALESCE, IFNULL -> {
        CallArguments.requireCount(call, 1, form == SpecialForm.IFNULL ? 2 : Integer.MAX_VALUE);
        yield BoundTerm.of(
            new Expr.Coalesce(TermCoercion.unify(clause.terms(arguments), call.name(), position)));
      }
    };
  }

  private BoundTerm elements(Expression.Call call, Expression list) {
    if (clause.unnests() == null) {
      throw notAllowed("Calls of " + call.name());
    }
    return clause.unnests().call(call, list, clause);
  }

  private BoundTerm listOfRows(Expression.Subquery subquery) {
    Expr scalar = GroupingBinder.listOf(plan(subquery, 1), subquery.position());
    BoundTerm empty =
        TermCoercion.nested(BoundTerm.Nested.LIST, List.of(), List.of(), subquery.position());
    return BoundTerm.of(
        new Expr.Coalesce(
            List.of(scalar, TermCoercion.convert(empty, scalar.type(), subquery.position()))));
  }

  private PlimsollException notAllowed(String what) {
    return BindErrors.invalid(what + " are not allowed in " + clause.name());
  }
}
