package dev.plimsoll.internal.bind.query;

import dev.plimsoll.internal.bind.context.BindErrors;
import dev.plimsoll.internal.bind.scope.BoundRelation;
import dev.plimsoll.internal.bind.scope.Scope;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import dev.plimsoll.internal.sql.Identifier;
import dev.plimsoll.internal.sql.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The common table expressions in scope at one point of a WITH. Each reference is bound afresh, so
 * that the optimizer can specialize it; references to a volatile one share its rows.
 *
 * @param visible how many of the tables come before that place
 * @param around what the WITH itself sees
 * @param self the table that is being defined, where it may read its own rows
 */
public record CteScope(
    List<Query.CommonTable> tables,
    boolean recursive,
    Map<String, Integer> indexes,
    List<Uses> uses,
    int visible,
    Environment around,
    @Nullable RecursiveCteBinder self) {
  /** Counts the references to one volatile table, and is the key under which they share it. */
  static final class Uses {
    private int count;
  }

  public static CteScope of(
      List<Query.CommonTable> tables, boolean recursive, Environment environment) {
    Map<String, Integer> indexes = new HashMap<>();
    List<Uses> uses = new ArrayList<>();
    for (Query.CommonTable table : tables) {
      if (indexes.put(table.name().folded(), uses.size()) != null) {
        throw BindErrors.duplicate("CTE", table.name());
      }
      uses.add(new Uses());
    }
    return new CteScope(tables, recursive, indexes, uses, 0, environment, null);
  }

  static Plan bind(Query.With with, Environment environment, List<DataType> targets) {
    CteScope all = of(with.tables(), with.recursive(), environment);
    Plan plan = QueryBinder.bind(with.body(), all.afterAll(), targets);
    Set<Object> single =
        all.uses.stream().filter(use -> use.count == 1).collect(Collectors.toSet());
    return single.isEmpty() ? plan : unshare(plan, single, false);
  }

  public Environment afterAll() {
    return before(tables.size(), null);
  }

  private Environment before(int index, @Nullable RecursiveCteBinder recursion) {
    return new Environment(
        around.binding(),
        around.outer(),
        new CteScope(tables, recursive, indexes, uses, index, around, recursion),
        around.arguments());
  }

  /** Binds a reference, or returns null if neither this WITH nor one around it has the name. */
  @Nullable BoundRelation find(Identifier name) {
    int index = indexes.getOrDefault(name.folded(), Integer.MAX_VALUE);
    if (index == visible && recursive) {
      if (self == null) {
        throw BindErrors.invalid(
                "A recursive CTE must be a UNION, and only its last query can read " + name)
            .at(name.position());
      }
      return named(self.previousRows(), name, index);
    }
    if (index >= visible) {
      return around.commonTables() == null ? null : around.commonTables().find(name);
    }
    Query.CommonTable table = tables.get(index);
    int volatileCalls = around.binding().volatileCalls().size();
    Plan plan =
        recursive
            ? RecursiveCteBinder.bind(table.query(), recursion -> before(index, recursion))
            : QueryBinder.nested(table.query(), before(index, null));
    if (around.binding().volatileCalls().size() > volatileCalls
        && Plans.anyExpression(plan, Exprs::isVolatileCall)) {
      if (++uses.get(index).count > 1 && !Plans.outerColumns(plan).isEmpty()) {
        throw BindErrors.unsupported(
                "A volatile CTE that refers to an outer query can be used only once")
            .at(name.position());
      }
      plan = new Plan.Shared(uses.get(index), plan, Column.copies(plan.outputs()));
    }
    return named(plan, name, index);
  }

  private BoundRelation named(Plan plan, Identifier name, int index) {
    return new BoundRelation(
        plan, Scope.of("", plan.outputs()).renamed(name, tables.get(index).columns()));
  }

  List<String> names() {
    List<String> names =
        new ArrayList<>(around.commonTables() == null ? List.of() : around.commonTables().names());
    tables.subList(0, visible).forEach(table -> names.add(table.name().text()));
    return names;
  }

  /**
   * Inlines the shared tables that have only one reference, unless that {@code repeats} for each
   * outer row or round. A table that itself uses the outer row or the round is always inlined.
   */
  private static Plan unshare(Plan plan, Set<Object> keys, boolean repeats) {
    boolean correlated = !Plans.outerColumns(plan).isEmpty();
    boolean partsRepeat = repeats || correlated || plan instanceof Plan.Recursive;
    Plan result = Plans.mapInputsAndSubqueries(plan, part -> unshare(part, keys, partsRepeat));
    return result instanceof Plan.Shared shared
            && keys.contains(shared.key())
            && (!repeats || correlated || !Plans.workTables(plan).isEmpty())
        ? new Plan.Project(shared.input(), Exprs.refs(shared.input().outputs()), shared.outputs())
        : result;
  }
}
