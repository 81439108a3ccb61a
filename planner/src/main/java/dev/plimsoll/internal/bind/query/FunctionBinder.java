package dev.plimsoll.internal.bind.query;

import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.bind.coercion.BoundTerm;
import dev.plimsoll.internal.bind.coercion.ComparisonBinder;
import dev.plimsoll.internal.bind.coercion.ComparisonKeys;
import dev.plimsoll.internal.bind.coercion.NumericLiteral;
import dev.plimsoll.internal.bind.coercion.TermCoercion;
import dev.plimsoll.internal.bind.coercion.TypeLimits;
import dev.plimsoll.internal.bind.context.BindContext;
import dev.plimsoll.internal.bind.context.BindErrors;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.function.Argument;
import dev.plimsoll.internal.function.Coercions;
import dev.plimsoll.internal.function.ScalarFunction;
import dev.plimsoll.internal.function.Signature.Trait;
import dev.plimsoll.internal.function.scalar.ScalarDefinition;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.sql.Expression;
import dev.plimsoll.internal.sql.Identifier;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses a scalar function's overload, and with it the types of the literals in the call. */
final class FunctionBinder {

  /** The types that a string literal is tried as, when no overload takes it as text. */
  private static final List<DataType> SPELLED_TYPES =
      List.of(DataType.TIMESTAMP, DataType.BIGINT, DataType.DOUBLE, DataType.INTERVAL);

  private final BindContext binding;
  private final int position;

  FunctionBinder(BindContext binding, int position) {
    this.binding = binding;
    this.position = position;
  }

  BoundTerm call(Expression.Call call, ScalarDefinition function, List<BoundTerm> arguments) {
    String name = call.name();
    if (function.has(Trait.CONSTRUCTOR)) {
      return TermCoercion.nested(
          function,
          arguments,
          function.has(Trait.NAMES_FIELDS) ? fieldNames(call) : List.of(),
          position);
    }
    if (function.has(Trait.NAMES_FIELDS)) {
      List<Argument> named = new ArrayList<>();
      for (BoundTerm argument : arguments) {
        named.add(new Argument(argument.type(), null, call.arguments().get(named.size()).name()));
      }
      ScalarFunction resolved = function.resolve(named);
      TypeLimits.check(resolved.result());
      return BoundTerm.of(
          new Expr.Call(
              resolved,
              TermCoercion.convertAll(arguments, resolved.parameters(), position),
              position));
    }
    boolean findsElement = function.has(Trait.FINDS_ELEMENT);
    boolean searchesList =
        arguments.size() == 2
            && arguments.getFirst().type().layout() == Layout.LIST
            && arguments.getFirst().type().id() != TypeId.MAP;
    if (searchesList && (findsElement || function.has(Trait.COMPARES_LISTS))) {
      return call(name, comparable(arguments.getFirst(), arguments.getLast(), findsElement));
    }
    return call(name, arguments);
  }

  private static List<String> fieldNames(Expression.Call call) {
    List<String> names = new ArrayList<>();
    for (Expression.Argument argument : call.arguments()) {
      if (argument.name() != null) {
        names.add(argument.name());
      } else if (argument.value() instanceof Expression.Name column) {
        names.add(column.parts().getLast());
      } else {
        throw BindErrors.invalid("Each field of a struct needs a name, as in x := 1")
            .at(argument.value().position());
      }
    }
    return names;
  }

  /** Converts a list and a value sought in it, so that they compare as {@code =} would. */
  private List<BoundTerm> comparable(BoundTerm list, BoundTerm sought, boolean isElement) {
    if (!isElement) {
      ComparisonBinder.Pair pair = new ComparisonBinder(binding).unify(list, sought);
      return List.of(BoundTerm.of(pair.left()), BoundTerm.of(pair.right()));
    }
    Expr elements =
        (sought instanceof BoundTerm.Typed
                ? ComparisonBinder.fit(list, DataType.list(sought.type()))
                : list)
            .expr();
    Expr element = ComparisonBinder.fit(sought, elements.type().element()).expr();
    return List.of(
        BoundTerm.of(ComparisonKeys.meeting(elements, DataType.list(element.type()))),
        BoundTerm.of(ComparisonKeys.meeting(element, elements.type().element())));
  }

  BoundTerm call(String name, List<BoundTerm> arguments) {
    if ((name.equals("list_extract") || name.equals("struct_extract"))
        && arguments.size() == 2
        && arguments.getFirst().type().id() == TypeId.JSON) {
      return call("json_extract", List.of(arguments.getFirst(), asJsonStep(arguments.getLast())));
    }
    try {
      return resolve(name, arguments);
    } catch (PlimsollException failure) {
      for (List<BoundTerm> reading : otherReadings(arguments)) {
        try {
          return resolve(name, reading);
        } catch (PlimsollException _) {
          // The error to report is that of the call as it was written.
        }
      }
      throw failure;
    }
  }

  /** Quotes a written key that would read as a path. */
  private static BoundTerm asJsonStep(BoundTerm key) {
    return key instanceof BoundTerm.Text(String text) && text.matches("(?s)([$/].*)?")
        ? new BoundTerm.Text("/" + text.replace("~", "~0").replace("/", "~1"))
        : key;
  }

  /**
   * Returns other typings of the arguments to try: with constants folded, and then with string
   * literals as other types.
   */
  private List<List<BoundTerm>> otherReadings(List<BoundTerm> arguments) {
    List<BoundTerm> computed = arguments.stream().map(this::computed).toList();
    List<List<BoundTerm>> readings = new ArrayList<>(List.of(computed));
    Stream.concat(arguments.stream().map(BoundTerm::type), SPELLED_TYPES.stream())
        .filter(type -> type.id() != TypeId.VARCHAR && type.id() != TypeId.NULL)
        .distinct()
        .forEach(type -> readings.add(computed.stream().map(term -> spelled(term, type)).toList()));
    return readings;
  }

  private BoundTerm computed(BoundTerm term) {
    boolean folds =
        term instanceof BoundTerm.Typed || term.type().equals(DataType.list(DataType.VARCHAR));
    Value value = folds ? binding.tryEvaluate(term.expr()) : null;
    if (value == null) {
      return term;
    }
    return value.type().id() == TypeId.VARCHAR && !value.isNull()
        ? new BoundTerm.Text(value.string())
        : BoundTerm.of(value);
  }

  private static BoundTerm spelled(BoundTerm term, DataType type) {
    if (!(term instanceof BoundTerm.Text text)) {
      return term;
    }
    NumericLiteral number = type.isNumeric() ? NumericLiteral.parse(text.value().strip()) : null;
    Value value = number != null ? null : TermCoercion.tryCast(Value.of(text.value()), type);
    return number != null ? number : value != null ? BoundTerm.of(value) : term;
  }

  private BoundTerm resolve(String name, List<BoundTerm> arguments) {
    List<DataType> types = arguments.stream().map(BoundTerm::type).toList();
    ScalarFunction function = overload(name, arguments, types);
    DataType neighbour = widenedNeighbour(arguments, function);
    if (neighbour != null) {
      List<DataType> adapted = new ArrayList<>();
      for (BoundTerm argument : arguments) {
        // A count or an index, such as the digits of round, stays an integer beside a float.
        DataType parameter = TermCoercion.leaf(function.parameters().get(adapted.size()));
        boolean adapts = parameter.isNumeric() && (neighbour.isInteger() || !parameter.isInteger());
        adapted.add(adapts ? TermCoercion.typeBeside(argument, neighbour) : argument.type());
      }
      function = adapted.equals(types) ? function : overload(name, arguments, adapted);
    }
    if (function.behavior() == ScalarFunction.Behavior.VOLATILE) {
      binding.volatileCalls().add(new Identifier(name, position));
    }
    return BoundTerm.of(
        new Expr.Call(
            function,
            TermCoercion.convertAll(arguments, function.parameters(), position),
            position));
  }

  /** Returns the type of the numeric arguments, if the overload would compute in another. */
  private static @Nullable DataType widenedNeighbour(
      List<BoundTerm> arguments, ScalarFunction function) {
    DataType result = TermCoercion.leaf(function.result());
    DataType neighbour = null;
    boolean widened = false;
    for (int i = 0; i < arguments.size(); i++) {
      DataType type = TermCoercion.leaf(arguments.get(i).type());
      if (!isLiteral(arguments.get(i)) && type.isNumeric()) {
        neighbour = neighbour == null ? type : Coercions.commonType(neighbour, type);
        widened |=
            !type.equals(TermCoercion.leaf(function.parameters().get(i)))
                || (result.isNumeric() && !result.equals(type));
      }
    }
    return widened ? neighbour : null;
  }

  private static boolean isLiteral(BoundTerm term) {
    return term instanceof BoundTerm.Nested nested
        ? nested.items().stream().allMatch(FunctionBinder::isLiteral)
        : !(term instanceof BoundTerm.Typed);
  }

  private ScalarFunction overload(String name, List<BoundTerm> terms, List<DataType> types) {
    List<Argument> arguments = new ArrayList<>();
    for (BoundTerm term : terms) {
      int index = arguments.size();
      DataType type = types.get(index);
      Expr expr =
          term instanceof NumericLiteral ? TermCoercion.convert(term, type, position) : term.expr();
      // An operator would narrow a constant integer, but a cast has its own type.
      boolean keepsType =
          term instanceof BoundTerm.Typed
              && type.isInteger()
              && !Character.isLetter(name.charAt(0));
      arguments.add(
          new Argument(
              type,
              !keepsType && expr instanceof Expr.Literal literal ? literal.value() : null,
              null));
    }
    return binding.functions().scalar(name, arguments);
  }
}
