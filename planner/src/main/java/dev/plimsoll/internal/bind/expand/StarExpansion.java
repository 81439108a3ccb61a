package dev.plimsoll.internal.bind.expand;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.bind.context.BindErrors;
import dev.plimsoll.internal.bind.scope.Scope;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.ListVector;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.function.FunctionDefinition;
import dev.plimsoll.internal.function.Signature;
import dev.plimsoll.internal.sql.Expression;
import dev.plimsoll.internal.sql.ExpressionText;
import dev.plimsoll.internal.sql.Expressions;
import dev.plimsoll.internal.sql.Identifier;
import dev.plimsoll.internal.sql.Query;
import dev.plimsoll.internal.text.ValueText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Expands {@code *} and {@code COLUMNS(...)} over the columns of a FROM clause. */
public final class StarExpansion {
  private static final String UNPACK = "unpack";
  private static final Pattern GROUP_REFERENCE = Pattern.compile("\\\\(\\d)");

  private final Scope scope;
  private final Expander binder;

  public StarExpansion(Scope scope, Expander binder) {
    this.scope = scope;
    this.binder = binder;
  }

  /** Returns whether an expression stands for several. */
  public static boolean hasColumns(Expression expression) {
    return Expressions.parts(expression).stream().anyMatch(Expression.Columns.class::isInstance);
  }

  /** Returns what one item of a select list stands for. */
  public List<Query.Output> outputs(Query.Item item) {
    return switch (item) {
      case Query.Star star -> outputs(star);
      case Query.Output output ->
          hasColumns(output.expression()) ? expand(output) : List.of(output);
    };
  }

  /** Returns the expressions that one stands for. */
  public List<Expression> expressions(Expression expression) {
    return outputs(new Query.Output(expression, null)).stream()
        .map(Query.Output::expression)
        .toList();
  }

  /** Returns a condition that holds for each of the columns that it mentions. */
  public @Nullable Expression condition(@Nullable Expression condition) {
    if (condition == null || !hasColumns(condition)) {
      return condition;
    }
    return condition instanceof Expression.Logical logical && logical.isAnd()
        ? Expressions.map(logical, term -> requireNonNull(condition(term)))
        : new Expression.Logical(true, expressions(condition), condition.position());
  }

  private List<Query.Output> expand(Query.Output output) {
    Expression template = unpacked(output.expression());
    List<Expression> all =
        Expressions.parts(template).stream().filter(Expression.Columns.class::isInstance).toList();
    if (all.isEmpty()) {
      return List.of(new Query.Output(template, output.alias()));
    }
    Expression.Columns columns = (Expression.Columns) all.getFirst();
    for (Expression other : all) {
      if (!ExpressionText.of(other).equals(ExpressionText.of(columns))) {
        throw BindErrors.invalid("Each COLUMNS in one expression must select the same columns")
            .at(other.position());
      }
    }
    Value selector =
        columns.selector() == null || columns.selector() instanceof Expression.Lambda
            ? null
            : binder.constant(columns.selector(), "COLUMNS");
    List<Query.Output> outputs = new ArrayList<>();
    for (Query.Output column : selected(columns, selector)) {
      outputs.add(
          new Query.Output(
              Expressions.replace(
                  template,
                  part -> part instanceof Expression.Columns ? column.expression() : null),
              output.alias() == null
                  ? column.alias()
                  : renamed(output.alias(), nameOf(column), selector)));
    }
    return outputs;
  }

  /** Spreads each {@code *COLUMNS(...)} over the arguments or the IN list that holds it. */
  private Expression unpacked(Expression expression) {
    if (packed(expression) != null) {
      throw BindErrors.invalid("*COLUMNS can only stand among arguments, or in a list")
          .at(expression.position());
    }
    if (expression instanceof Expression.Columns columns
        && columns.selector() != null
        && hasColumns(columns.selector())) {
      throw BindErrors.invalid("COLUMNS cannot be used to choose the columns of a star or COLUMNS")
          .at(columns.selector().position());
    }
    if (expression instanceof Expression.InList in) {
      return new Expression.InList(
          unpacked(in.operand()),
          in.items().stream().flatMap(this::spread).map(Query.Output::expression).toList(),
          in.position());
    }
    if (!(expression instanceof Expression.Call call)) {
      return Expressions.map(expression, this::unpacked);
    }
    FunctionDefinition function = binder.binding().functions().find(call.name());
    boolean namesFields = function != null && function.has(Signature.Trait.NAMES_FIELDS);
    List<Expression.Argument> arguments = new ArrayList<>();
    for (Expression.Argument argument : call.arguments()) {
      spread(argument.value())
          .forEach(
              each ->
                  arguments.add(
                      new Expression.Argument(
                          namesFields && each.alias() != null ? nameOf(each) : argument.name(),
                          each.expression())));
    }
    return new Expression.Call(call.name(), arguments, call.modifiers(), call.position());
  }

  private Stream<Query.Output> spread(Expression item) {
    Expression packed = packed(item);
    return packed == null
        ? Stream.of(new Query.Output(unpacked(item), null))
        : expand(new Query.Output(packed, null)).stream();
  }

  private static @Nullable Expression packed(Expression expression) {
    return expression instanceof Expression.Call call
            && call.name().equals(UNPACK)
            && call.arguments().size() == 1
        ? call.values().getFirst()
        : null;
  }

  private List<Query.Output> selected(Expression.Columns columns, @Nullable Value selector) {
    int position = columns.position();
    List<Query.Output> all = outputs(columns.star());
    List<Query.Output> kept;
    if (columns.selector() instanceof Expression.Lambda test) {
      kept = all.stream().filter(column -> passes(test, nameOf(column))).toList();
    } else if (selector == null) {
      kept = all;
    } else if (isText(selector)) {
      kept =
          all.stream()
              .filter(
                  column ->
                      call("regexp_matches", position, Value.of(nameOf(column)), selector)
                          .equals(Value.TRUE))
              .toList();
    } else {
      kept = listed(all, selector, position);
    }
    if (kept.isEmpty()) {
      throw BindErrors.invalid(
              "No column matches "
                  + ExpressionText.of(columns)
                  + ". The columns are "
                  + scope.names().stream()
                      .limit(20)
                      .map(Names::quote)
                      .collect(Collectors.joining(", ")))
          .at(position);
    }
    return kept;
  }

  private static boolean isText(Value value) {
    return value.type().id() == TypeId.VARCHAR && !value.isNull();
  }

  private boolean passes(Expression.Lambda test, String column) {
    if (test.parameters().size() != 1) {
      throw BindErrors.invalid("The lambda of COLUMNS takes one name").at(test.position());
    }
    Expression condition =
        MacroExpansion.substitute(
            test.body(),
            Map.of(
                Names.fold(test.parameters().getFirst()),
                new Expression.Text(column, test.position())));
    return binder
        .constant(
            new Expression.Cast(condition, DataType.BOOLEAN, false, test.position()), "COLUMNS")
        .equals(Value.TRUE);
  }

  /** Keeps the columns that a list names, in the order of the FROM clause. */
  private static List<Query.Output> listed(List<Query.Output> all, Value list, int position) {
    if (!(list.vector() instanceof ListVector names) || list.isNull()) {
      throw BindErrors.mismatch("COLUMNS takes a star, a pattern, a list of names or a lambda")
          .at(position);
    }
    List<String> known = all.stream().map(StarExpansion::nameOf).map(Names::fold).toList();
    Set<String> wanted = new HashSet<>();
    for (int i = 0; i < names.length(0); i++) {
      String name = ValueText.format(Value.of(names.elements(), names.offset(0) + i));
      if (!known.contains(Names.fold(name))) {
        throw BindErrors.unknown("column", new Identifier(name, position), known);
      }
      wanted.add(Names.fold(name));
    }
    return all.stream().filter(column -> wanted.contains(Names.fold(nameOf(column)))).toList();
  }

  /** In an alias, {@code \0} is the column's name and {@code \1} a group of the pattern. */
  private Identifier renamed(Identifier alias, String column, @Nullable Value selector) {
    String name =
        GROUP_REFERENCE
            .matcher(alias.text())
            .replaceAll(
                reference -> {
                  long group = Long.parseLong(reference.group(1));
                  if (group > 0 && (selector == null || !isText(selector))) {
                    throw BindErrors.invalid("Only a COLUMNS with a pattern has groups to refer to")
                        .at(alias.position());
                  }
                  return Matcher.quoteReplacement(
                      group == 0
                          ? column
                          : call(
                                  "regexp_extract",
                                  alias.position(),
                                  Value.of(column),
                                  requireNonNull(selector),
                                  Value.of(group))
                              .string());
                });
    return new Identifier(name.isEmpty() ? column : name, alias.position());
  }

  private Value call(String function, int position, Value... arguments) {
    return binder.constant(
        Expression.Call.of(
            function,
            position,
            Stream.of(arguments)
                .<Expression>map(value -> new Expression.Constant(value, position))
                .toList()),
        "COLUMNS");
  }

  private static String nameOf(Query.Output column) {
    return requireNonNull(column.alias()).text();
  }

  private List<Query.Output> outputs(Query.Star star) {
    Map<String, Identifier> unmatched = new LinkedHashMap<>();
    Map<String, Expression> replacements = new HashMap<>();
    List<Identifier> mentioned = new ArrayList<>(star.excluded());
    for (Query.Assignment replacement : star.replaced()) {
      mentioned.add(replacement.column());
      replacements.put(replacement.column().folded(), replacement.value());
    }
    for (Identifier name : mentioned) {
      if (unmatched.put(name.folded(), name) != null) {
        throw BindErrors.duplicate("column", name);
      }
    }
    Set<String> changed = Set.copyOf(unmatched.keySet());
    Map<String, Identifier> newNames = new HashMap<>();
    for (Query.Renaming renaming : star.renamed()) {
      if (newNames.put(renaming.column().folded(), renaming.name()) != null) {
        throw BindErrors.duplicate("column", renaming.column());
      }
      unmatched.put(renaming.column().folded(), renaming.column());
    }
    List<Query.Output> columns = columnsOf(star);
    List<Query.Output> outputs = new ArrayList<>();
    for (Query.Output column : columns) {
      String folded = Names.fold(nameOf(column));
      unmatched.remove(folded);
      Expression value = changed.contains(folded) ? replacements.get(folded) : column.expression();
      if (value != null) {
        outputs.add(new Query.Output(value, newNames.getOrDefault(folded, column.alias())));
      }
    }
    if (!unmatched.isEmpty()) {
      throw BindErrors.unknown(
          "column",
          unmatched.values().iterator().next(),
          columns.stream().map(StarExpansion::nameOf).toList());
    }
    return outputs;
  }

  /** Lists the columns of the FROM clause or of one table, or the fields of a struct column. */
  private List<Query.Output> columnsOf(Query.Star star) {
    Identifier table = star.table();
    int position = star.position();
    List<Integer> indexes = scope.indexesOf(table == null ? null : table.folded());
    if (!indexes.isEmpty()) {
      return indexes.stream().map(index -> column(index, position)).toList();
    }
    if (table == null) {
      throw BindErrors.invalid("SELECT * needs a FROM clause that has columns").at(position);
    }
    int index = scope.indexOf(null, table.text());
    DataType type = index < 0 ? DataType.NULL : scope.entries().get(index).column().type();
    if (type.id() != TypeId.STRUCT) {
      throw BindErrors.unknown("table", table, scope.tables());
    }
    return type.fields().stream()
        .map(
            field ->
                new Query.Output(
                    new Expression.Name(List.of(table.text(), field.name()), position),
                    new Identifier(field.name(), position)))
        .toList();
  }

  Query.Output column(int index, int position) {
    return new Query.Output(
        new Expression.Positional(index, position),
        new Identifier(scope.entries().get(index).name(), position));
  }

  /** Returns the indexes of the columns that an expression mentions, outside subqueries. */
  List<Integer> mentionedBy(Expression expression) {
    List<Integer> indexes = new ArrayList<>();
    for (Expression part : Expressions.parts(expression)) {
      Scope.Match match = part instanceof Expression.Name name ? scope.find(name.parts()) : null;
      if (match != null) {
        indexes.add(match.index());
      } else if (part instanceof Expression.Positional column) {
        indexes.add(column.index());
      }
    }
    return indexes;
  }

  /** Returns the columns of {@code *} that none of the expressions mentions. */
  List<Query.Output> others(List<Expression> expressions, int position) {
    Set<Integer> used = new HashSet<>();
    expressions.forEach(expression -> used.addAll(mentionedBy(expression)));
    return scope.indexesOf(null).stream()
        .filter(index -> !used.contains(index))
        .map(index -> column(index, position))
        .toList();
  }
}
