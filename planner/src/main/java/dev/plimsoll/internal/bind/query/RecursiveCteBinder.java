package dev.plimsoll.internal.bind.query;

import dev.plimsoll.internal.bind.context.BindErrors;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.sql.Query;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Binds a table of WITH RECURSIVE. Its first queries fix the types, and its last may read it. */
final class RecursiveCteBinder {
  private final List<Column> outputs;
  private final Object key = new Object();
  private boolean isRead;

  private RecursiveCteBinder(List<Column> seed) {
    outputs = Column.copies(seed);
  }

  /** Binds a query in an environment that can read the given recursion, if there is one. */
  static Plan bind(Query query, Function<@Nullable RecursiveCteBinder, Environment> environment) {
    if (query instanceof Query.SetOperation union
        && union.operator() == Query.SetOperator.UNION
        && !union.byName()) {
      List<Query> first = union.inputs().subList(0, union.inputs().size() - 1);
      Plan seed =
          QueryBinder.nested(
              first.size() == 1
                  ? first.getFirst()
                  : new Query.SetOperation(
                      union.operator(), union.all(), false, first, union.position()),
              environment.apply(null));
      RecursiveCteBinder recursion = new RecursiveCteBinder(seed.outputs());
      Plan step = QueryBinder.nested(union.inputs().getLast(), environment.apply(recursion));
      if (recursion.isRead) {
        SetOperationBinder.requireWidth(step, seed, union, union.inputs().getLast());
        return new Plan.Recursive(
            recursion.key,
            recursion.round(seed, union),
            recursion.round(step, union),
            !union.all(),
            recursion.outputs,
            null);
      }
    }
    return QueryBinder.nested(query, environment.apply(null));
  }

  private Plan round(Plan plan, Query.SetOperation union) {
    for (int i = 0; i < outputs.size(); i++) {
      if (outputs.get(i).type().id() == TypeId.NULL
          && plan.outputs().get(i).type().id() != TypeId.NULL) {
        throw BindErrors.mismatch(
                "The first query of a recursive CTE fixes the types, so the NULL in its column "
                    + (i + 1)
                    + " needs a cast")
            .at(union.position());
      }
    }
    Plan rows =
        QueryBinder.converted(plan, outputs.stream().map(Column::type).toList(), union.position());
    return union.all() ? rows : GroupingBinder.by(rows, rows.outputs(), List.of());
  }

  /** Returns the rows of the round before. */
  Plan previousRows() {
    isRead = true;
    return new Plan.WorkTable(key, outputs, Column.copies(outputs), 1);
  }
}
