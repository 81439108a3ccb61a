package dev.plimsoll.internal.bind.query;

import dev.plimsoll.internal.bind.coercion.ComparisonKeys;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import dev.plimsoll.kernels.Comparison;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds where a bound plan, before optimization, matches or merges rows by a float. */
public final class FloatKeys {
  /**
   * A float that is used as a key.
   *
   * @param kind what uses it, such as {@code a join} or {@code PARTITION BY}
   */
  public record FloatKey(String kind, String column) {}

  /**
   * Where a value comes from.
   *
   * @param relations the scans, and their like, whose rows it is computed from
   * @param floatName what to call it, if it is a float or a comparison key made from one
   * @param matches the float equalities between relations that it holds, which become keys when it
   *     is used as a condition
   */
  private record Origin(Set<Object> relations, @Nullable String floatName, Set<String> matches) {}

  private final Set<FloatKey> keys = new LinkedHashSet<>();
  private final Map<Column, Origin> origins = new HashMap<>();

  private FloatKeys() {}

  public static List<FloatKey> of(Plan plan) {
    FloatKeys finder = new FloatKeys();
    finder.visit(plan);
    return List.copyOf(finder.keys);
  }

  private void visit(Plan plan) {
    Plans.inputs(plan).forEach(this::visit);
    switch (plan) {
      case Plan.Union _, Plan.Recursive _ -> union(plan);
      case Plan.Project project -> {
        // A constant belongs to the relation that it is added to.
        Set<Object> own =
            project.input().outputs().stream()
                .flatMap(column -> origin(column).relations.stream())
                .limit(1)
                .collect(Collectors.toSet());
        if (own.isEmpty()) {
          own.add(new Object());
        }
        for (int i = 0; i < project.outputs().size(); i++) {
          Origin origin = origin(project.expressions().get(i), true);
          origins.put(
              project.outputs().get(i),
              origin.relations.isEmpty()
                  ? new Origin(own, origin.floatName, origin.matches)
                  : origin);
        }
      }
      case Plan.Filter filter -> condition(filter.condition());
      case Plan.Join join -> condition(join.condition());
      case Plan.AsofJoin join -> {
        report("a join", join.leftKeys());
        report("a join", join.rightKeys());
      }
      case Plan.Aggregate group -> {
        report(
            group.input() instanceof Plan.Union
                ? "a set operation"
                : group.calls().isEmpty() ? "DISTINCT or GROUP BY" : "GROUP BY",
            group.keys());
        for (int i = 0; i < group.keys().size(); i++) {
          derive(group.keyOutputs().get(i), List.of(group.keys().get(i)));
        }
        group.calls().forEach(call -> call(call.output(), call.arguments(), call.distinct()));
      }
      case Plan.Window window -> {
        report("PARTITION BY", window.partition());
        window.calls().forEach(call -> call(call.output(), call.arguments(), call.distinct()));
      }
      case Plan.Unnest unnest -> {
        for (int i = 0; i < unnest.elements().size(); i++) {
          derive(unnest.elements().get(i), List.of(unnest.lists().get(i)));
        }
      }
      case Plan.Scan _,
          Plan.Values _,
          Plan.WorkTable _,
          Plan.With _,
          Plan.Speculative _,
          Plan.Shared _,
          Plan.Sort _,
          Plan.Sample _,
          Plan.Limit _ -> {
        Plans.expressions(plan).forEach(expr -> origin(expr, true));
        Set<Object> relation = Set.of(new Object());
        plan.outputs()
            .forEach(
                column ->
                    origins.putIfAbsent(column, new Origin(relation, floatName(column), Set.of())));
      }
    }
  }

  /** The first relation of every input becomes one relation, and likewise the second. */
  private void union(Plan union) {
    Object identity = new Object();
    union.outputs().forEach(column -> origins.put(column, combined(List.of(), floatName(column))));
    for (Plan input : Plans.inputs(union)) {
      Map<Object, Integer> ranks = new HashMap<>();
      Iterator<Column> outputs = union.outputs().iterator();
      for (Column column : input.outputs()) {
        Origin merged = origin(outputs.next());
        origin(column)
            .relations
            .forEach(
                relation ->
                    merged.relations.add(
                        List.of(identity, ranks.computeIfAbsent(relation, _ -> ranks.size()))));
        merged.matches.addAll(origin(column).matches);
      }
    }
  }

  private void call(Column output, List<Column> arguments, boolean distinct) {
    if (distinct) {
      report("a DISTINCT aggregate", arguments);
    }
    derive(output, arguments);
  }

  private void derive(Column output, List<Column> inputs) {
    origins.put(output, combined(inputs.stream().map(this::origin).toList(), floatName(output)));
  }

  private static @Nullable String floatName(Column column) {
    return column.type().holdsFloat() ? column.name() : null;
  }

  private void condition(Expr condition) {
    origin(condition, true).matches.forEach(column -> keys.add(new FloatKey("a join", column)));
  }

  private void report(String kind, List<Column> columns) {
    columns.forEach(column -> report(kind, origin(column)));
  }

  private void report(String kind, Origin origin) {
    if (origin.floatName != null) {
      keys.add(new FloatKey(kind, origin.floatName));
    }
  }

  private Origin origin(Column column) {
    return origins.getOrDefault(column, new Origin(Set.of(), floatName(column), Set.of()));
  }

  /** Traces an expression. Under an odd number of NOTs, {@code <>} is the equality. */
  private Origin origin(Expr expr, boolean affirmed) {
    if (expr instanceof Expr.Ref ref) {
      return origin(ref.column());
    }
    if (expr instanceof Expr.Let let) {
      origins.put(let.variable(), origin(let.value(), affirmed));
      return origin(let.body(), affirmed);
    }
    List<Origin> parts = new ArrayList<>();
    for (Expr child : Exprs.children(expr)) {
      parts.add(origin(child, affirmed != expr instanceof Expr.Not));
    }
    if (expr instanceof Expr.Subquery subquery) {
      visit(subquery.plan());
      subquery.plan().outputs().forEach(column -> parts.add(origin(column)));
    }
    if (expr instanceof Expr.Any any && any.op() == Comparison.EQUAL) {
      parts.forEach(part -> report("an IN subquery", part));
    }
    String name =
        parts.stream().flatMap(part -> Stream.ofNullable(part.floatName)).findFirst().orElse(null);

    Origin origin =
        combined(
            parts,
            ComparisonKeys.isKey(expr)
                ? parts.getFirst().floatName
                : !expr.type().holdsFloat() ? null : name != null ? name : fallbackName(expr));
    boolean isEquality =
        expr instanceof Expr.Compare compare
            ? compare.op() == (affirmed ? Comparison.EQUAL : Comparison.NOT_EQUAL)
            : affirmed && expr instanceof Expr.NotDistinct;
    if (isEquality
        && name != null
        && origin.relations.size() > 1
        && parts.stream().noneMatch(part -> part.relations.isEmpty())) {
      origin.matches.add(name);
    }
    return origin;
  }

  private static String fallbackName(Expr expr) {
    return Exprs.freeColumns(expr).stream()
        .map(Column::name)
        .findFirst()
        .orElse(expr.type().toString());
  }

  private static Origin combined(List<Origin> parts, @Nullable String floatName) {
    Origin origin = new Origin(new HashSet<>(), floatName, new LinkedHashSet<>());
    for (Origin part : parts) {
      origin.relations.addAll(part.relations);
      origin.matches.addAll(part.matches);
    }
    return origin;
  }
}
