package dev.plimsoll.internal.bind.scope;

import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.bind.coercion.BoundTerm;
import dev.plimsoll.internal.bind.context.BindErrors;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.sql.Identifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns that a FROM clause brings into scope, in the order in which {@code *} lists them. */
public final class Scope {
  public static final Scope EMPTY = new Scope(List.of());

  private static final List<String> SCHEMAS = List.of("main", "information_schema");

  /** How a column can be named. */
  public enum Reach {
    EVERYWHERE,
    /** USING has merged it into another column, which the bare name now means. */
    QUALIFIED,
    /** It is a second name for another entry, so no {@code *} lists it. */
    UNLISTED
  }

  /**
   * One column.
   *
   * @param table the folded name that qualifies it, or nothing
   */
  public record Entry(String table, String name, Column column, boolean nanAsNull, Reach reach) {
    public Entry with(Reach other) {
      return new Entry(table, name, column, nanAsNull, other);
    }

    public BoundTerm term() {
      return new BoundTerm.Typed(column.ref(), nanAsNull);
    }
  }

  /** The entry that a dotted name starts with, and the struct fields that follow. */
  public record Match(int index, List<String> fields) {}

  private final List<Entry> entries;
  private final Map<String, List<Integer>> byName = new HashMap<>();

  public Scope(List<Entry> entries) {
    this.entries = entries;
    for (int i = 0; i < entries.size(); i++) {
      byName.computeIfAbsent(Names.fold(entries.get(i).name), _ -> new ArrayList<>(1)).add(i);
    }
  }

  /** Returns a scope of a query's outputs. */
  public static Scope of(String table, List<Column> columns) {
    List<String> names = uniqueNames(columns.stream().map(Column::name).toList());
    List<Entry> entries = new ArrayList<>();
    for (Column column : columns) {
      entries.add(new Entry(table, names.get(entries.size()), column, false, Reach.EVERYWHERE));
    }
    return new Scope(entries);
  }

  /** Gives each repeated name a number: {@code a}, {@code a_1}. */
  public static List<String> uniqueNames(List<String> names) {
    Set<String> taken = new HashSet<>();
    names.forEach(name -> taken.add(Names.fold(name)));
    Map<String, Integer> repeats = new HashMap<>();
    List<String> unique = new ArrayList<>();
    for (String name : names) {
      String folded = Names.fold(name);
      int number = repeats.merge(folded, 0, (previous, _) -> previous + 1);
      while (number > 0 && !taken.add(folded + '_' + number)) {
        number = repeats.merge(folded, 1, Integer::sum);
      }
      unique.add(number == 0 ? name : name + '_' + number);
    }
    return unique;
  }

  public List<Entry> entries() {
    return entries;
  }

  public Scope plus(Scope other) {
    return new Scope(Stream.concat(entries.stream(), other.entries.stream()).toList());
  }

  /** Returns the visible columns under one table name, the first ones with new names. */
  public Scope renamed(Identifier table, List<Identifier> names) {
    List<Entry> visible =
        entries.stream().filter(entry -> entry.reach == Reach.EVERYWHERE).toList();
    if (names.size() > visible.size()) {
      throw BindErrors.invalid(
              table
                  + " has "
                  + BindErrors.count(visible.size(), "column")
                  + ", but "
                  + names.size()
                  + " names are given")
          .at(names.get(visible.size()).position());
    }
    List<String> unique =
        uniqueNames(
            IntStream.range(0, visible.size())
                .mapToObj(i -> i < names.size() ? names.get(i).text() : visible.get(i).name)
                .toList());
    List<Entry> renamed = new ArrayList<>();
    for (Entry entry : visible) {
      renamed.add(
          new Entry(
              table.folded(),
              unique.get(renamed.size()),
              entry.column,
              entry.nanAsNull,
              Reach.EVERYWHERE));
    }
    return new Scope(renamed);
  }

  public @Nullable Match find(List<String> parts) {
    int firstTable = parts.size() > 2 && SCHEMAS.contains(Names.fold(parts.getFirst())) ? 1 : 0;
    for (int table = firstTable; table >= 0 && parts.size() > 1; table--) {
      int index = indexOf(Names.fold(parts.get(table)), parts.get(table + 1));
      if (index >= 0) {
        return new Match(index, parts.subList(table + 2, parts.size()));
      }
    }
    int index = indexOf(null, parts.getFirst());
    DataType type = index < 0 ? null : entries.get(index).column.type();
    boolean takesFields =
        type != null && (parts.size() == 1 || type.isNested() || type.id() == TypeId.JSON);
    return takesFields ? new Match(index, parts.subList(1, parts.size())) : null;
  }

  /** Returns the index of the one column of that name, or -1 if there is none. */
  public int indexOf(@Nullable String table, String name) {
    int found = -1;
    for (int index : byName.getOrDefault(Names.fold(name), List.of())) {
      Entry entry = entries.get(index);
      if (table == null ? entry.reach != Reach.QUALIFIED : table.equals(entry.table)) {
        if (found >= 0) {
          throw ambiguous(entries.get(found), entry);
        }
        found = index;
      }
    }
    return found;
  }

  /** Returns the index of the one column of that name, which must exist. */
  public int require(Identifier name) {
    try {
      int index = indexOf(null, name.text());
      if (index < 0) {
        throw BindErrors.unknown("column", name, names());
      }
      return index;
    } catch (PlimsollException e) {
      throw e.at(name.position());
    }
  }

  private static PlimsollException ambiguous(Entry first, Entry second) {
    String name = Names.quoteIfNeeded(first.name);
    boolean qualifiable =
        !first.table.isEmpty() && !second.table.isEmpty() && !first.table.equals(second.table);
    return BindErrors.invalid(
        "The column "
            + Names.quote(first.name)
            + " is ambiguous: "
            + (qualifiable
                ? "write "
                    + Names.quoteIfNeeded(first.table)
                    + "."
                    + name
                    + " or "
                    + Names.quoteIfNeeded(second.table)
                    + "."
                    + name
                : "give its tables different aliases"));
  }

  /** Returns the indexes of one table's columns, or with null of all that {@code *} lists. */
  public List<Integer> indexesOf(@Nullable String table) {
    return IntStream.range(0, entries.size())
        .filter(
            i ->
                table == null
                    ? entries.get(i).reach == Reach.EVERYWHERE
                    : entries.get(i).reach != Reach.UNLISTED && table.equals(entries.get(i).table))
        .boxed()
        .toList();
  }

  public List<String> names() {
    return entries.stream().map(Entry::name).toList();
  }

  public List<String> tables() {
    return entries.stream().map(Entry::table).filter(table -> !table.isEmpty()).distinct().toList();
  }
}
