package dev.plimsoll.internal.random;

import dev.plimsoll.internal.random.Values.Real;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Makes expressions that give values. */
record Terms(Draft draft) {
  /** Returns a plain column more often than not, as the fastest paths want. */
  Term operand(Scope scope) {
    return value(scope, draft.dice.oneIn(3) ? 1 : 0);
  }

  Term column(Scope scope) {
    Term column = draft.dice.pick(scope.columns());
    return column.column().name().startsWith("c") ? column : draft.dice.pick(scope.columns());
  }

  Term value(Scope scope, int depth) {
    Dice dice = draft.dice;
    if (depth <= 0) {
      return column(scope);
    }
    Term first = value(scope, dice.below(depth));
    return switch (dice.below(12)) {
      case 0 -> first;
      case 1 -> draft.conditions.any(scope, depth - 1);
      case 2 -> cast(first, scope);
      case 3 -> new Subqueries(draft).scalar(scope, depth - 1);
      case 4 -> {
        Term when = draft.conditions.any(scope, depth - 1);
        Term other = sameType(first, scope);
        yield new Term(
            "CASE WHEN " + when + " THEN " + first + " ELSE " + other + " END",
            first.type(),
            row -> (when.holds(row) ? first : other).on(row));
      }
      case 5 -> {
        Term other = sameType(first, scope);
        yield new Term(
            "coalesce(" + first + ", " + other + ")",
            first.type(),
            row -> Optional.ofNullable(first.on(row)).orElseGet(() -> other.on(row)));
      }
      default -> call(first, scope);
    };
  }

  Term call(Term first, Scope scope) {
    Type type = first.type();
    boolean isPlain = !first.sql().contains("SELECT");
    Functions.Entry function =
        draft.dice.pick(
            Functions.ALL.stream()
                .filter(entry -> entry.takes().test(type))
                .filter(entry -> scope.mayFail() || !entry.traits().contains(Functions.Trait.FAILS))
                .filter(entry -> isPlain || !entry.traits().contains(Functions.Trait.NO_SUBQUERY))
                .toList());
    draft.portableIf(!function.traits().contains(Functions.Trait.OWN));
    // DuckDB's least and greatest put 36 hours below a day.
    draft.portableIf(
        !(type.name().equals("INTERVAL") && function.template().matches("(least|greatest).*")));
    List<Term> arguments = new ArrayList<>(List.of(first));
    while (arguments.size() < function.arity()) {
      arguments.add(sameType(first, scope));
    }
    boolean seesNull = function.traits().contains(Functions.Trait.SEES_NULL);
    return new Term(
        function.template().formatted(arguments.toArray()),
        function.gives().apply(type),
        row -> {
          List<Object> values = Term.values(arguments, row);
          return seesNull || !values.contains(null) ? function.meaning().apply(type, values) : null;
        });
  }

  private Term cast(Term from, Scope scope) {
    Type to =
        draft
            .dice
            .pick(
                scope.where(type -> type.is(from.type().family())).isEmpty()
                    ? List.of(from)
                    : scope.where(type -> type.is(from.type().family())))
            .type();
    if (to.isNested()) {
      return from;
    }
    if (draft.dice.oneIn(3)) {
      return throughText(from, to);
    }
    draft.portableIf(!to.isFloat() && !from.type().isFloat());
    boolean strict = scope.mayFail() && draft.dice.oneIn(4);
    return new Term(
        (strict ? "CAST(" : "TRY_CAST(") + from + " AS " + to.name() + ")",
        to,
        from.meaning()
            .andThen(
                value -> value == null ? null : strict ? to.cast(value) : to.fit().apply(value)));
  }

  /** A value's text reads back as the value, and an exact number's as any type of number. */
  private Term throughText(Term from, Type other) {
    Type to = from.type().isExact() ? other : from.type();
    draft.portableIf(false);
    return new Term(
        "TRY_CAST(CAST(" + from + " AS VARCHAR) AS " + to.name() + ")",
        to,
        from.meaning()
            .andThen(value -> value == null ? null : to.fit().apply(Values.computed(value))));
  }

  Term sameType(Term like, Scope scope) {
    List<Term> columns = scope.where(type -> type.name().equals(like.type().name()));
    return columns.isEmpty() || draft.dice.oneIn(2) ? constant(like) : draft.dice.pick(columns);
  }

  /** Returns a column that compares with a term, or a constant if there is none. */
  Term comparableColumn(Term like, Scope scope) {
    List<Term> columns = scope.where(type -> type.is(like.type().family()));
    if (columns.isEmpty()) {
      return constant(like);
    }
    Term column = draft.dice.pick(columns);
    return column.column().name().startsWith("c") ? column : draft.dice.pick(columns);
  }

  /** Returns a constant that the term's rows are likely to hold, or nearly. */
  Term constant(Term like) {
    Dice dice = draft.dice;
    Type type = like.type();
    Object edge =
        dice.pick(
            like.column() == null || dice.oneIn(6) ? type.edges() : like.column().favourites());
    Object value =
        dice.oneIn(16) ? null : dice.oneIn(4) ? type.step().apply(edge, dice.below(9) - 2) : edge;
    draft.portableIf(DuckDb.holds(value));
    return new Term(type.literal(value), type, _ -> value);
  }

  /** Returns a constant to compare with a term: of its type, of a kindred one, or of none. */
  Term comparableConstant(Term like, Scope scope) {
    Term constant = constant(draft.dice.oneIn(3) ? comparableColumn(like, scope) : like);
    Object value = constant.on(Row.NONE);
    if (value instanceof Real real && Double.isNaN(real.value())) {
      boolean isNull = like.column() != null && like.column().nanAsNull();
      return isNull ? new Term(constant.sql(), constant.type(), _ -> null) : constant;
    }
    boolean isNumber =
        value instanceof Number || (value instanceof Real real && Double.isFinite(real.value()));
    if (!isNumber || !draft.dice.oneIn(2)) {
      return constant;
    }
    String digits = constant.type().text().apply(value);
    BigDecimal exact = new BigDecimal(digits);
    draft.portableIf(value instanceof BigInteger);
    return new Term(digits, constant.type(), _ -> exact);
  }
}
