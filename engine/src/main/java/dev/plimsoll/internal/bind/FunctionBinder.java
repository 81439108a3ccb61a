package dev.plimsoll.internal.bind;

import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.aggregate.AggregateFunctions;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.function.Argument;
import dev.plimsoll.internal.function.ClockFunctions;
import dev.plimsoll.internal.function.Coercions;
import dev.plimsoll.internal.function.ScalarFunction;
import dev.plimsoll.internal.function.ScalarFunctions;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.sql.Expression;
import dev.plimsoll.internal.sql.Identifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses a scalar function's overload, and with it the types of the literals in the call. */
final class FunctionBinder {
  private static final Set<String> FINDS_ELEMENT =
      Set.of(
          "array_has",
          "list_has",
          "array_contains",
          "list_contains",
          "contains",
          "array_position",
          "list_position",
          "array_indexof",
          "list_indexof");
  private static final Set<String> COMPARES_LISTS =
      Set.of("array_has_any", "list_has_any", "array_has_all", "list_has_all");

  /** What a string literal may spell when no overload takes it as text. */
  private static final List<DataType> SPELLED_TYPES =
      List.of(DataType.TIMESTAMP, DataType.BIGINT, DataType.DOUBLE, DataType.INTERVAL);

  private final Binding binding;
  private final int position;
  private List<Expression.Argument> written = List.of();

  FunctionBinder(Binding binding, int position) {
    this.binding = binding;
    this.position = position;
  }

  /** Refuses a call that is no scalar function, and suggests among functions of all kinds. */
  static void requireKnown(Expression.Call call) {
    String name = call.name();
    if (ScalarFunctions.exists(name)
        || ListAggregates.exists(name)
        || ExpressionBinder.SPECIAL_FORMS.contains(name)
        || ClockFunctions.names().contains(name)) {
      return;
    }
    if (Windows.names().contains(name)) {
      throw Errors.invalid(name + " is a window function, so it needs OVER");
    }

    throw Errors.unknown(
        "function",
        new Identifier(name, call.position()),
        Stream.of(
                AggregateFunctions.names(),
                ScalarFunctions.names(),
                Windows.names(),
                ExpressionBinder.SPECIAL_FORMS,
                ClockFunctions.names())
            .flatMap(Collection::stream)
            .sorted()
            .toList());
  }

  static void requireCount(Expression.Call call, int min, int max) {
    int count = call.arguments().size();
    if (count < min || count > max) {
      String wanted = min == max ? "" : count < min ? "at least " : "at most ";
      throw Errors.invalid(
          call.name()
              + " takes "
              + wanted
              + Errors.count(count < min ? min : max, "argument")
              + ", not "
              + count);
    }
  }

  Term call(Expression.Call call, List<Term> arguments) {
    String name = call.name();
    written = call.arguments();
    if (ClockFunctions.names().contains(name)) {
      requireCount(call, 0, 0);
      binding.volatileCalls().add(new Identifier(name, position));
      return Term.of(ClockFunctions.value(name, binding.now()));
    }
    if (name.equals(Term.Nested.LIST)
        || name.equals(Term.Nested.ROW)
        || name.equals(Term.Nested.STRUCT)) {
      return Conversions.nested(
          name, arguments, name.equals(Term.Nested.STRUCT) ? fieldNames() : List.of(), position);
    }
    boolean searchesList =
        arguments.size() == 2
            && arguments.getFirst().type().layout() == Layout.LIST
            && arguments.getFirst().type().id() != TypeId.MAP;
    if (searchesList && (FINDS_ELEMENT.contains(name) || COMPARES_LISTS.contains(name))) {
      return call(
          name,
          comparable(arguments.getFirst(), arguments.getLast(), FINDS_ELEMENT.contains(name)));
    }
    return call(name, arguments);
  }

  private List<String> fieldNames() {
    List<String> names = new ArrayList<>();
    for (Expression.Argument argument : written) {
      if (argument.name() != null) {
        names.add(argument.name());
      } else if (argument.value() instanceof Expression.Name column) {
        names.add(column.parts().getLast());
      } else {
        throw Errors.invalid("Each field of a struct needs a name, as in x := 1")
            .at(argument.value().position());
      }
    }
    return names;
  }

  /** Makes a list's elements and what is sought among them compare as {@code =} would. */
  private List<Term> comparable(Term list, Term sought, boolean isElement) {
    if (!isElement) {
      Comparisons.Pair pair = new Comparisons(binding).unify(list, sought);
      return List.of(Term.of(pair.left()), Term.of(pair.right()));
    }
    Expr elements =
        (sought instanceof Term.Typed ? Comparisons.fit(list, DataType.list(sought.type())) : list)
            .expr();
    Expr element = Comparisons.fit(sought, elements.type().element()).expr();
    return List.of(
        Term.of(ComparisonKeys.meeting(elements, DataType.list(element.type()))),
        Term.of(ComparisonKeys.meeting(element, elements.type().element())));
  }

  Term call(String name, List<Term> arguments) {
    try {
      return resolve(name, arguments);
    } catch (PlimsollException failure) {
      for (List<Term> reading : otherReadings(arguments)) {
        try {
          return resolve(name, reading);
        } catch (PlimsollException _) {
          // The error to report is that of the call as it was written.
        }
      }
      throw failure;
    }
  }

  /** Reads the arguments with constants computed, and then with strings as other types. */
  private List<List<Term>> otherReadings(List<Term> arguments) {
    List<Term> computed = arguments.stream().map(this::computed).toList();
    List<List<Term>> readings = new ArrayList<>(List.of(computed));
    Stream.concat(arguments.stream().map(Term::type), SPELLED_TYPES.stream())
        .filter(type -> type.id() != TypeId.VARCHAR && type.id() != TypeId.NULL)
        .distinct()
        .forEach(type -> readings.add(computed.stream().map(term -> spelled(term, type)).toList()));
    return readings;
  }

  private Term computed(Term term) {
    Value value = term instanceof Term.Typed ? binding.tryEvaluate(term.expr()) : null;
    if (value == null) {
      return term;
    }
    return value.type().id() == TypeId.VARCHAR && !value.isNull()
        ? new Term.Text(value.string())
        : Term.of(value);
  }

  private static Term spelled(Term term, DataType type) {
    if (!(term instanceof Term.Text text)) {
      return term;
    }
    ExactNumber number = type.isNumeric() ? ExactNumber.parse(text.value().strip()) : null;
    Value value = number != null ? null : Conversions.tryCast(Value.of(text.value()), type);
    return number != null ? number : value != null ? Term.of(value) : term;
  }

  private Term resolve(String name, List<Term> arguments) {
    List<DataType> types = arguments.stream().map(Term::type).toList();
    ScalarFunction function = overload(name, arguments, types);
    DataType neighbour = widenedNeighbour(arguments, function);
    if (neighbour != null) {
      List<DataType> adapted = new ArrayList<>();
      for (Term argument : arguments) {
        // A count or an index, such as the digits of round, stays an integer beside a float.
        DataType parameter = Conversions.leaf(function.parameters().get(adapted.size()));
        boolean adapts = parameter.isNumeric() && (neighbour.isInteger() || !parameter.isInteger());
        adapted.add(adapts ? Conversions.typeBeside(argument, neighbour) : argument.type());
      }
      function = adapted.equals(types) ? function : overload(name, arguments, adapted);
    }
    if (function.behavior() == ScalarFunction.Behavior.VOLATILE) {
      binding.volatileCalls().add(new Identifier(name, position));
    }
    return Term.of(
        new Expr.Call(
            function,
            Conversions.convertAll(arguments, function.parameters(), position),
            position));
  }

  /** Returns the type of the numeric arguments, if the overload would compute in another. */
  private static @Nullable DataType widenedNeighbour(
      List<Term> arguments, ScalarFunction function) {
    DataType result = Conversions.leaf(function.result());
    DataType neighbour = null;
    boolean widened = false;
    for (int i = 0; i < arguments.size(); i++) {
      DataType type = Conversions.leaf(arguments.get(i).type());
      if (!isLiteral(arguments.get(i)) && type.isNumeric()) {
        neighbour = neighbour == null ? type : Coercions.commonType(neighbour, type);
        widened |=
            !type.equals(Conversions.leaf(function.parameters().get(i)))
                || (result.isNumeric() && !result.equals(type));
      }
    }
    return widened ? neighbour : null;
  }

  private static boolean isLiteral(Term term) {
    return term instanceof Term.Nested nested
        ? nested.items().stream().allMatch(FunctionBinder::isLiteral)
        : !(term instanceof Term.Typed);
  }

  private ScalarFunction overload(String name, List<Term> terms, List<DataType> types) {
    List<Argument> arguments = new ArrayList<>();
    for (Term term : terms) {
      int index = arguments.size();
      DataType type = types.get(index);
      Expr expr =
          term instanceof ExactNumber ? Conversions.convert(term, type, position) : term.expr();
      // An operator would narrow a constant integer, but a cast has its own type.
      boolean keepsType =
          term instanceof Term.Typed && type.isInteger() && !Character.isLetter(name.charAt(0));
      arguments.add(
          new Argument(
              type,
              !keepsType && expr instanceof Expr.Literal literal ? literal.value() : null,
              written.isEmpty() ? null : written.get(index).name()));
    }
    return ListAggregates.exists(name)
        ? ListAggregates.resolve(name, arguments)
        : ScalarFunctions.resolve(name, arguments);
  }
}
