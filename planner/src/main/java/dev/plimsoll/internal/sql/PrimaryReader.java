package dev.plimsoll.internal.sql;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.plan.WindowCall;
import dev.plimsoll.internal.plan.WindowCall.Side;
import dev.plimsoll.internal.sql.Expression.Argument;
import dev.plimsoll.internal.sql.Expression.Call;
import dev.plimsoll.internal.sql.Expression.Modifiers;
import dev.plimsoll.internal.sql.Expression.SortItem;
import dev.plimsoll.internal.sql.grammar.DialectParser;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads what operators apply to. The special forms of SQL, such as EXTRACT, become calls. */
final class PrimaryReader {
  private static final Set<String> ORDERED_SET =
      Set.of("mode", "percentile_cont", "percentile_disc", "quantile_cont", "quantile_disc");

  private final ReaderContext reading;
  private final ExpressionReader expressions;
  private final QueryReader queries;
  private final TypeReader types;

  PrimaryReader(ReaderContext reading, ExpressionReader expressions, QueryReader queries) {
    this.reading = reading;
    this.expressions = expressions;
    this.queries = queries;
    this.types = new TypeReader(reading);
  }

  Expression primary(DialectParser.PrimaryContext primary) {
    int position = reading.position(primary);
    return switch (primary) {
      case DialectParser.ColumnContext node ->
          new Expression.Name(List.of(reading.identifier(node).text()), position);
      case DialectParser.ConstantContext node -> reading.constant(node.token);
      case DialectParser.CallContext node -> call(node);
      case DialectParser.ColumnsContext node -> columns(node);
      case DialectParser.PositionContext node -> {
        if (!node.stop.getText().matches("[1-9]\\d{0,8}")) {
          throw SyntaxErrors.at(node.stop, "Columns are counted from #1");
        }
        yield new Expression.Ordinal(Integer.parseInt(node.stop.getText()), position);
      }
      case DialectParser.ParenthesesContext node -> {
        List<Expression> items = ReaderContext.each(node.expression(), expressions::expression);
        yield items.size() == 1 ? items.getFirst() : Call.of("row", position, items);
      }
      case DialectParser.CastContext node ->
          new Expression.Cast(
              expressions.expression(node.expression()),
              types.type(node.type()),
              node.TRY_CAST() != null,
              position);
      case DialectParser.ChoiceContext node ->
          new Expression.Case(
              expressions.optional(node.subject),
              ReaderContext.each(node.caseArm(), this::when),
              expressions.optional(node.otherwise),
              position);
      case DialectParser.SubqueryContext node -> {
        Expression.Subquery subquery = subquery(node.query());
        yield node.EXISTS() != null
            ? new Expression.Exists(subquery, position)
            : node.ARRAY() != null ? Call.of("array", position, List.of(subquery)) : subquery;
      }
      case DialectParser.TypedTextContext node -> typedText(node);
      case DialectParser.IntervalContext node -> interval(node);
      case DialectParser.ListContext node -> list(node);
      case DialectParser.MapContext node -> map(node);
      case DialectParser.StructContext node ->
          new Call(
              "struct_pack",
              ReaderContext.each(
                  node.structField(),
                  field ->
                      new Argument(
                          ReaderContext.unquote(field.start),
                          expressions.expression(field.expression()))),
              Modifiers.NONE,
              position);
      default -> throw new IllegalStateException(primary.getClass().getName());
    };
  }

  private Expression list(DialectParser.ListContext node) {
    int position = reading.position(node);
    List<Expression> items = expressions.list(node.expressions());
    DialectParser.ComprehensionContext loop = node.comprehension();
    if (loop == null) {
      return Call.of("list_value", position, items);
    }
    if (items.size() > 1) {
      throw SyntaxErrors.at(loop.start, "A list comprehension has one expression before FOR");
    }
    return Lambdas.comprehension(
        new Expression.Lambda(parameters(loop.name()), items.getFirst(), position),
        expressions.expression(loop.source),
        expressions.optional(loop.filter));
  }

  private List<String> parameters(List<DialectParser.NameContext> names) {
    return ReaderContext.each(names, name -> reading.identifier(name).text());
  }

  private Expression map(DialectParser.MapContext node) {
    int position = reading.position(node);
    if (!reading.identifier(node.name()).folded().equals("map")) {
      throw SyntaxErrors.at(node.OPEN_CURLY().getSymbol(), "Syntax error at \"{\"");
    }
    List<Expression> lists = new ArrayList<>();
    for (int side : new int[] {0, 1}) {
      lists.add(
          Call.of(
              "list_value",
              position,
              ReaderContext.each(
                  node.mapEntry(), entry -> expressions.expression(entry.expression(side)))));
    }
    return Call.of("map", position, lists);
  }

  Expression.Subquery subquery(DialectParser.QueryContext node) {
    return new Expression.Subquery(queries.query(node), reading.text(node), reading.position(node));
  }

  private Expression.When when(DialectParser.CaseArmContext node) {
    return new Expression.When(
        expressions.expression(node.expression(0)), expressions.expression(node.expression(1)));
  }

  private Expression columns(DialectParser.ColumnsContext node) {
    int position = reading.position(node);
    Expression columns =
        node.star() != null
            ? new Expression.Columns(queries.star(node.star()), null, position)
            : new Expression.Columns(
                Query.Star.all(position), argument(node.argument()).value(), position);
    return node.STAR() == null ? columns : Call.of("unpack", position, List.of(columns));
  }

  private Expression typedText(DialectParser.TypedTextContext node) {
    int position = reading.position(node);
    if (!node.start.getText().equalsIgnoreCase("x")) {
      return new Expression.Cast(reading.constant(node.stop), types.type(node), false, position);
    }
    try {
      return new Expression.Constant(
          Value.ofBytes(DataType.BLOB, HexFormat.of().parseHex(ReaderContext.unquote(node.stop))),
          position);
    } catch (IllegalArgumentException _) {
      throw SyntaxErrors.at(node.stop, "A blob literal holds pairs of hexadecimal digits");
    }
  }

  private Expression interval(DialectParser.IntervalContext node) {
    int position = reading.position(node);
    String unit = Names.fold(node.stop.getText());
    Expression count =
        node.expression() != null
            ? expressions.expression(node.expression())
            : reading.constant(
                (org.antlr.v4.runtime.Token) node.getChild(node.getChildCount() - 2).getPayload());
    if (count instanceof Expression.Text text) {
      return new Expression.Cast(
          new Expression.Text(text.value() + ' ' + unit, position),
          DataType.INTERVAL,
          false,
          position);
    }
    return Call.of(
        unit.startsWith("mille")
            ? "to_millennia"
            : unit.startsWith("cent")
                ? "to_centuries"
                : "to_" + (unit.endsWith("s") ? unit : unit + 's'),
        position,
        List.of(node.MINUS() == null ? count : ExpressionReader.prefixed("-", count, position)));
  }

  List<Argument> arguments(DialectParser.@Nullable ArgumentsContext node) {
    return node == null ? new ArrayList<>() : ReaderContext.each(node.argument(), this::argument);
  }

  private Argument argument(DialectParser.ArgumentContext node) {
    Expression value = expressions.expression(node.expression());
    DialectParser.LambdaContext lambda = node.lambda();
    if (lambda != null) {
      value =
          new Expression.Lambda(
              parameters(lambda.names() == null ? lambda.name() : lambda.names().name()),
              value,
              reading.position(lambda));
    }
    return new Argument(
        node.label() == null ? null : reading.identifier(node.label()).text(), value);
  }

  private Expression call(DialectParser.CallContext node) {
    String name = reading.identifier(node.name(0)).folded();
    int position = reading.position(node);
    List<Argument> arguments = arguments(node.arguments());
    if (node.from != null || node.count != null || node.side != null || node.placed != null) {
      return keywordCall(name, arguments, node);
    }
    if (name.equals("position") && arguments.size() == 1 && isPlain(node, arguments)) {
      Expression only = arguments.getFirst().value();
      if (only instanceof Call in && in.name().equals("contains")) {
        return Call.of("strpos", position, in.values());
      }
      if (only instanceof Expression.InList in && in.items().size() == 1) {
        return Call.of("strpos", position, List.of(in.items().getFirst(), in.operand()));
      }
    }
    if (node.STAR() != null && !name.equals("count")) {
      arguments.add(new Argument(null, new Expression.WholeRow(position)));
    }
    if (node.DISTINCT() != null && arguments.isEmpty()) {
      throw SyntaxErrors.at(
          node.DISTINCT().getSymbol(),
          "DISTINCT needs a value; to count distinct rows, count those of a SELECT DISTINCT");
    }
    if (node.nulls().size() > (node.OVER() == null ? 0 : 1)) {
      throw SyntaxErrors.at(
          node.nulls().getLast().start,
          "Only window functions take IGNORE NULLS or RESPECT NULLS, and only once");
    }
    List<SortItem> order = sortItems(node.orderBy(0));
    Expression.Window window =
        node.window() != null
            ? window(node.window())
            : node.windowName == null
                ? null
                : new Expression.Window(
                    reading.identifier(node.windowName), List.of(), List.of(), null);
    if (node.within != null) {
      // The ordered-set form names the aggregated value in its ORDER BY.
      if (!ORDERED_SET.contains(name) || node.orderBy().size() > 1) {
        throw reading.unsupported(
            node.within,
            "WITHIN GROUP is the one order of mode or a percentile; other aggregates take ORDER BY after their arguments");
      }
      if (order.size() != 1 || (name.equals("mode") && order.getFirst().direction().descending())) {
        throw reading.unsupported(
            node.within, "WITHIN GROUP takes one key, which for mode ascends");
      }
      arguments.addFirst(new Argument(null, order.getFirst().expression()));
      name = name.replace("percentile_", "quantile_");
      order = order.getFirst().direction().descending() ? order : List.of();
    }
    // DuckDB's name for an estimate gets the exact count.
    boolean estimates = name.equals("approx_count_distinct");
    boolean ignoreNulls = node.nulls().stream().anyMatch(nulls -> nulls.IGNORE() != null);
    return new Call(
        estimates ? "count" : name,
        arguments,
        new Modifiers(
            estimates || node.DISTINCT() != null,
            order,
            expressions.optional(node.filter),
            ignoreNulls,
            window),
        position);
  }

  /** Returns whether a call has nothing but arguments without names. */
  private static boolean isPlain(DialectParser.CallContext node, List<Argument> arguments) {
    return node.DISTINCT() == null
        && node.STAR() == null
        && node.orderBy().isEmpty()
        && node.nulls().isEmpty()
        && node.filter == null
        && node.OVER() == null
        && arguments.stream().allMatch(argument -> argument.name() == null);
  }

  /** Reads EXTRACT, SUBSTRING and TRIM, whose arguments are set off by keywords. */
  private Expression keywordCall(
      String name, List<Argument> arguments, DialectParser.CallContext node) {
    int position = reading.position(node);
    List<Expression> values = ReaderContext.each(arguments, Argument::value);
    Expression from = expressions.optional(node.from);
    Expression count = expressions.optional(node.count);
    if (name.equals("overlay") && node.placed != null && from != null && values.size() == 1) {
      values.add(expressions.expression(node.placed));
      values.add(from);
      values.addAll(count == null ? List.of() : List.of(count));
      return Call.of(name, position, values);
    }
    if (node.placed == null && isPlain(node, arguments)) {
      if (name.equals("extract")
          && values.size() == 1
          && from != null
          && count == null
          && node.side == null) {
        Expression part =
            values.getFirst() instanceof Expression.Name word
                ? new Expression.Text(Names.fold(String.join(".", word.parts())), word.position())
                : values.getFirst();
        return Call.of("date_part", position, List.of(part, from));
      }
      if (name.equals("substring") && values.size() == 1 && node.side == null) {
        values.add(from != null ? from : new Expression.Numeral("1", position));
        if (count != null) {
          values.add(count);
        }
        return Call.of(name, position, values);
      }
      if (name.equals("trim") && count == null) {
        if (from != null) {
          values.addFirst(from);
        }
        return Call.of(
            node.LEADING() != null ? "ltrim" : node.TRAILING() != null ? "rtrim" : name,
            position,
            values);
      }
    }
    throw SyntaxErrors.at(
        node.start, "Syntax error: the arguments of " + name + " are separated by commas");
  }

  List<SortItem> sortItems(DialectParser.@Nullable OrderByContext node) {
    if (node == null) {
      return List.of();
    }
    if (node.ALL() != null) {
      throw reading.unsupported(node, "ORDER BY ALL can only order a query");
    }
    return ReaderContext.each(
        node.sortItem(),
        item ->
            new SortItem(expressions.expression(item.expression()), direction(item.direction())));
  }

  static Expression.Direction direction(DialectParser.DirectionContext node) {
    return new Expression.Direction(
        node.DESC() != null, node.FIRST() != null, node.NULLS() == null);
  }

  Expression.Window window(DialectParser.WindowContext node) {
    return new Expression.Window(
        node.name() == null ? null : reading.identifier(node.name()),
        expressions.list(node.expressions()),
        sortItems(node.orderBy()),
        node.frame() == null ? null : frame(node.frame()));
  }

  private Expression.Frame frame(DialectParser.FrameContext node) {
    return new Expression.Frame(
        WindowCall.Unit.valueOf(node.unit.getText().toUpperCase(Locale.ROOT)),
        bound(node.frameBound(0)),
        node.BETWEEN() == null
            ? new Expression.FrameBound(Side.CURRENT_ROW, null)
            : bound(node.frameBound(1)),
        exclusion(node.exclusion()),
        reading.position(node));
  }

  private static WindowCall.Exclusion exclusion(DialectParser.@Nullable ExclusionContext node) {
    if (node == null) {
      return WindowCall.Exclusion.NO_OTHERS;
    }
    String words = String.join("_", ReaderContext.each(node.children, word -> word.getText()));
    for (WindowCall.Exclusion exclusion : WindowCall.Exclusion.values()) {
      if (exclusion.name().equalsIgnoreCase(words)) {
        return exclusion;
      }
    }
    throw SyntaxErrors.at(node.start, "A frame can EXCLUDE CURRENT ROW, GROUP, TIES or NO OTHERS");
  }

  private Expression.FrameBound bound(DialectParser.FrameBoundContext node) {
    boolean preceding = node.PRECEDING() != null;
    if (node.operation() != null) {
      return new Expression.FrameBound(
          preceding ? Side.PRECEDING : Side.FOLLOWING, expressions.operation(node.operation()));
    }
    Side unbounded = preceding ? Side.UNBOUNDED_PRECEDING : Side.UNBOUNDED_FOLLOWING;
    return new Expression.FrameBound(node.CURRENT() != null ? Side.CURRENT_ROW : unbounded, null);
  }
}
