package dev.plimsoll.internal.bind.query;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.bind.coercion.BoundTerm;
import dev.plimsoll.internal.bind.coercion.NumericLiteral;
import dev.plimsoll.internal.bind.coercion.TermCoercion;
import dev.plimsoll.internal.bind.context.BindErrors;
import dev.plimsoll.internal.bind.scope.Scope;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.function.FunctionDefinition;
import dev.plimsoll.internal.function.Signature.Trait;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.sql.Expression;
import dev.plimsoll.internal.sql.Expressions;
import dev.plimsoll.internal.sql.Identifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Resolves a name: to a column, else a select alias, else a whole row, from the inside out. */
final class NameBinder {

  private NameBinder() {}

  static BoundTerm bind(Expression.Name name, Clause clause) {
    Environment.MacroArgument argument = clause.macroArgument(name);
    if (argument != null) {
      return fields(
          MacroBinder.stable(argument.value(), argument.caller()),
          name.parts().subList(1, name.parts().size()),
          clause,
          name.position());
    }
    for (Clause level = clause; level != null; level = level.environment().outer()) {
      BoundTerm term = local(name, level);
      if (term != null) {
        return term;
      }
    }
    String word = Names.fold(name.parts().getFirst());
    FunctionDefinition function =
        name.parts().size() == 1 ? clause.binding().functions().find(word) : null;
    if (function != null && function.has(Trait.NILADIC)) {
      return clause.term(Expression.Call.of(word, name.position(), List.of()));
    }
    throw unknown(name, clause);
  }

  /** Returns the innermost clause that has one of the columns in an expression, or null. */
  static @Nullable Clause owner(Expression expression, Clause clause) {
    List<Expression> parts = Expressions.parts(expression);
    for (Clause level = clause; level != null; level = level.environment().outer()) {
      for (Expression part : parts) {
        boolean byPlace =
            part instanceof Expression.Positional || part instanceof Expression.Ordinal;
        if (part instanceof Expression.Subquery
            || (byPlace && level.equals(clause.outsideLambdas()))
            || (part instanceof Expression.Name name
                && (level.scope().find(name.parts()) != null
                    || level.aliases().indexOf(name.parts().getFirst()) >= 0))) {
          return level;
        }
      }
    }
    return null;
  }

  static BoundTerm ordinal(Expression.Ordinal column, Clause clause) {
    List<Integer> indexes = clause.scope().indexesOf(null);
    if (column.number() > indexes.size()) {
      throw BindErrors.invalid(
          "There is no column #"
              + column.number()
              + ": FROM has "
              + BindErrors.count(indexes.size(), "column"));
    }
    return column(indexes.get(column.number() - 1), clause, column.position());
  }

  /** Binds the column at an index of the scope. In a grouped query it must be a key. */
  static BoundTerm column(int index, Clause clause, int position) {
    Scope.Entry entry = clause.scope().entries().get(index);
    GroupingBinder grouping = clause.grouping();
    return grouping == null ? entry.term() : grouping.column(entry, position);
  }

  private static @Nullable BoundTerm local(Expression.Name name, Clause clause) {
    List<String> parts = name.parts();
    Scope.Match match = clause.scope().find(parts);
    int alias = clause.aliases().indexOf(parts.getFirst());
    GroupingBinder grouping = clause.grouping();
    if (match != null) {
      // A field of a struct can be a key when the struct itself is not.
      for (int fields = 0; grouping != null && fields < match.fields().size(); fields++) {
        BoundTerm key =
            grouping.key(
                new Expression.Name(parts.subList(0, parts.size() - fields), name.position()),
                clause);
        if (key != null) {
          return fields(
              key, parts.subList(parts.size() - fields, parts.size()), clause, name.position());
        }
      }
      boolean meansAlias =
          alias >= 0
              && parts.size() == 1
              && grouping != null
              && grouping.hides(clause.scope().entries().get(match.index()));
      if (!meansAlias) {
        return fields(
            column(match.index(), clause, name.position()),
            match.fields(),
            clause,
            name.position());
      }
    }
    if (alias >= 0 && (parts.size() == 1 || !namesTable(parts.getFirst(), clause))) {
      BoundTerm term = clause.atItem(alias).term(clause.aliases().items().get(alias));
      if (!(term instanceof NumericLiteral) && Exprs.isVolatile(term.expr())) {
        throw BindErrors.invalid(
            "The alias "
                + Names.quote(parts.getFirst())
                + " stands for a volatile expression, which would run twice; compute it in a subquery");
      }
      return fields(term, parts.subList(1, parts.size()), clause, name.position());
    }
    return parts.size() == 1 ? wholeRow(name, clause) : null;
  }

  private static boolean namesTable(String word, Clause clause) {
    Clause outer = clause.environment().outer();
    return clause.scope().tables().contains(Names.fold(word))
        || (outer != null && namesTable(word, outer));
  }

  private static @Nullable BoundTerm wholeRow(Expression.Name table, Clause clause) {
    List<Integer> indexes = clause.scope().indexesOf(Names.fold(table.parts().getFirst()));
    return indexes.isEmpty() ? null : struct(indexes, clause, table.position());
  }

  /** Packs the columns at some indexes of the scope into a struct. */
  static BoundTerm struct(List<Integer> indexes, Clause clause, int position) {
    return TermCoercion.nested(
        BoundTerm.Nested.STRUCT,
        indexes.stream().map(index -> column(index, clause, position)).toList(),
        Scope.uniqueNames(
            indexes.stream().map(index -> clause.scope().entries().get(index).name()).toList()),
        position);
  }

  private static BoundTerm fields(
      BoundTerm struct, List<String> fields, Clause clause, int position) {
    BoundTerm term = struct;
    for (String field : fields) {
      term =
          new FunctionBinder(clause.binding(), position)
              .call("struct_extract", List.of(term, new BoundTerm.Text(field)));
    }
    return term;
  }

  private static PlimsollException unknown(Expression.Name name, Clause clause) {
    List<String> parts = name.parts();
    String first = parts.getFirst();
    List<String> columns = new ArrayList<>();
    List<String> tables = new ArrayList<>();
    for (Clause level = clause; level != null; level = level.environment().outer()) {
      Scope scope = level.scope();
      tables.addAll(scope.tables());
      scope
          .indexesOf(parts.size() > 1 ? Names.fold(first) : null)
          .forEach(index -> columns.add(scope.entries().get(index).name()));
      if (parts.size() == 1) {
        level.aliases().indexes().keySet().stream()
            .filter(alias -> !alias.equalsIgnoreCase(first))
            .sorted()
            .forEach(columns::add);
      } else if (columns.isEmpty() && scope.find(List.of(first)) != null) {
        return BindErrors.mismatch(
            "The column "
                + Names.quote(first)
                + " is not a struct, so it has no field "
                + Names.quote(parts.get(1)));
      }
    }
    if (parts.size() == 1 && Set.of("nan", "inf", "infinity").contains(Names.fold(first))) {
      return new PlimsollException(
          ErrorCode.UNKNOWN_NAME,
          "There is no column "
              + Names.quote(first)
              + ". The float is written "
              + Names.quoteText(first)
              + "::DOUBLE");
    }
    if (parts.size() == 1) {
      return BindErrors.unknown("column", new Identifier(first, name.position()), columns);
    }
    if (columns.isEmpty()) {
      return new PlimsollException(
          ErrorCode.UNKNOWN_NAME,
          "There is no table " + Names.quote(first) + " in FROM" + Names.suggestion(first, tables));
    }
    return new PlimsollException(
        ErrorCode.UNKNOWN_NAME,
        "There is no column "
            + Names.quote(parts.get(1))
            + " in "
            + Names.quote(first)
            + Names.suggestion(parts.get(1), columns));
  }
}
