package dev.plimsoll.internal.session;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.exec.Settings;
import dev.plimsoll.internal.store.log.Relation;
import dev.plimsoll.internal.store.log.StoredSequence;
import dev.plimsoll.internal.store.log.TableState;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the binding of a statement rests on. Rows are no part of it.
 *
 * @param consulted what each name meant that the binder asked for
 */
record Dependencies(
    Settings settings, List<DataType> parameterTypes, Map<String, @Nullable Relation> consulted) {
  static Dependencies of(Settings settings, List<Value> parameters, SessionCatalog catalog) {
    return new Dependencies(
        settings, parameters.stream().map(Value::type).toList(), catalog.consulted());
  }

  boolean holdFor(Settings now, List<Value> parameters, SessionCatalog catalog) {
    if (parameters.size() != parameterTypes.size()) {
      return false;
    }
    for (int i = 0; i < parameters.size(); i++) {
      if (!parameters.get(i).type().equals(parameterTypes.get(i))) {
        return false;
      }
    }
    for (Map.Entry<String, @Nullable Relation> name : consulted.entrySet()) {
      if (catalog.isRegistered(name.getKey())
          || !plansAlike(name.getValue(), catalog.relation(name.getKey()))) {
        return false;
      }
    }
    return Objects.equals(settings, now);
  }

  /** A table that has doubled or halved may need another order of joins. */
  private static boolean plansAlike(@Nullable Relation before, @Nullable Relation now) {
    if (before instanceof TableState old && now instanceof TableState table) {
      return old.name().equals(table.name())
          && old.columns().equals(table.columns())
          && old.checks().equals(table.checks())
          && old.indexes().equals(table.indexes())
          && Math.max(old.liveRows(), table.liveRows())
              <= 2 * Math.min(old.liveRows(), table.liveRows());
    }
    return before instanceof StoredSequence
        ? now instanceof StoredSequence
        : Objects.equals(before, now);
  }
}
