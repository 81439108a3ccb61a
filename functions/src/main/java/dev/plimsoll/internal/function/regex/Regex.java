package dev.plimsoll.internal.function.regex;

import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.function.Row;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.function.string.Utf8;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A regular expression in RE2's syntax, applied to a row's first argument where its UTF-8 bytes
 * lie. The {@link Automata} tell whether there is a match, and find the matches in a long text. A
 * {@link Search} finds groups, and does all the work where those would be wrong or could not be
 * cancelled.
 */
final class Regex {
  /**
   * Up to this weight times bytes, a search alone costs less than the automata and then a search.
   */
  private static final int SHORT_SEARCH = 1024;

  /** A replacement can name this many groups. */
  private static final int REPLACED_GROUPS = 9;

  /** A pattern that serves fewer rows would not repay an {@link AsciiAutomaton}. */
  private static final int ROWS_BEFORE_TABLE = 16;

  private final String source;
  private final boolean global;
  private final Re2Syntax.Parsed parsed;
  private final Automata automata;
  private @Nullable Search partSearch;
  private @Nullable Search wholeSearch;
  private @Nullable AsciiAutomaton partTable;
  private @Nullable AsciiAutomaton wholeTable;
  private int rowsTested;

  Regex(String source, String options) {
    this.source = source;
    global = options.contains("g");
    String flags = "";
    for (int i = 0; i < options.length(); i++) {
      char option = options.charAt(i);
      flags =
          switch (option) {
            case 'i', 's', 'l' -> flags + option;
            case 'c' -> flags.replace("i", "");
            case 'm', 'n', 'p' -> flags.replace("s", "");
            case 'g', ' ' -> flags;
            default ->
                throw RowLoops.invalid(
                    "The regular expression flags "
                        + RowLoops.show(options)
                        + " may only be among c, g, i, l, m, n, p and s");
          };
    }
    parsed = Re2Syntax.parse(source, flags);
    automata = new Automata(parsed);
  }

  boolean matchesPart(Row row) {
    if (partTable == null && ++rowsTested >= ROWS_BEFORE_TABLE) {
      partTable = new AsciiAutomaton(parsed.root());
    }
    int answer = lookUp(partTable, row, automata.firstStart(row));
    if (answer != AsciiAutomaton.UNDECIDED) {
      return answer == AsciiAutomaton.MATCH;
    }
    return repaysAutomata(partTable, row) ? automata.matchesPart(row) : search(row, 0).find();
  }

  /** A few short rows, before there is a table, are searched in less time than compiling takes. */
  private boolean repaysAutomata(@Nullable AsciiAutomaton table, Row row) {
    return (table != null || automata.cost(row) > SHORT_SEARCH) && automata.suit(row);
  }

  private static int lookUp(@Nullable AsciiAutomaton table, Row row, int from) {
    return table == null ? AsciiAutomaton.UNDECIDED : table.find(row.heap(0), from, row.end(0));
  }

  private Node whole() {
    return new Node.Sequence(List.of(Node.Anchor.TEXT_START, parsed.root(), Node.Anchor.TEXT_END));
  }

  boolean matchesAll(Row row) {
    if (wholeTable == null && ++rowsTested >= ROWS_BEFORE_TABLE) {
      wholeTable = new AsciiAutomaton(whole());
    }
    int answer = lookUp(wholeTable, row, row.start(0));
    if (answer != AsciiAutomaton.UNDECIDED) {
      return answer == AsciiAutomaton.MATCH;
    }

    if (repaysAutomata(wholeTable, row)) {
      return automata.matcher(row).matches();
    }
    if (wholeSearch == null) {
      wholeSearch = new Search(whole());
    }
    wholeSearch.reset(row.heap(0), row.start(0), row.end(0), 1, 0);
    return wholeSearch.find();
  }

  /** Starts a search that records some groups, besides the whole match. */
  private Search search(Row row, int firstGroup, int lastGroup) {
    if (partSearch == null) {
      partSearch = new Search(parsed.root());
    }
    partSearch.reset(row.heap(0), row.start(0), row.end(0), firstGroup, lastGroup);
    if (automata.cost(row) > SHORT_SEARCH && automata.suit(row)) {
      partSearch.follow(automata.matcher(row));
    }
    return partSearch;
  }

  private Search search(Row row, int group) {
    return search(row, Math.max(1, group), group);
  }

  void replace(Row row) {
    Search search = search(row, 1, Math.min(parsed.groups(), REPLACED_GROUPS));
    int done = -1;
    while ((done < 0 || global) && search.find()) {
      // An empty match right after another one does not count.
      if (search.end(0) > done) {
        copy(row, Math.max(done, 0), search.start(0));
        copyReplacement(row, search);
        done = search.end(0);
      }
    }
    copy(row, Math.max(done, 0), row.length(0));
    row.putText();
  }

  private static void copy(Row row, int from, int to) {
    row.text.append(row.heap(0), row.start(0) + from, to - from);
  }

  private void copyReplacement(Row row, Search search) {
    byte[] replacement = row.heap(2);
    int at = row.start(2);
    while (at < row.end(2)) {
      if (replacement[at++] != '\\') {
        row.text.append(replacement, at - 1, 1);
        continue;
      }
      int escaped = at < row.end(2) ? replacement[at++] : ' ';
      if (escaped == '\\') {
        row.text.append(replacement, at - 1, 1);
      } else if (escaped < '0' || escaped > '9') {
        throw RowLoops.invalid(
            "In the replacement "
                + RowLoops.show(row.string(2))
                + ", a backslash must come before a digit or another backslash");
      } else if (search.start(group(escaped - '0')) >= 0) {
        copy(row, search.start(escaped - '0'), search.end(escaped - '0'));
      }
    }
  }

  private int group(long number) {
    if (number < 0 || number > parsed.groups()) {
      throw RowLoops.invalid(
          "The regular expression " + RowLoops.show(source) + " has no group " + number);
    }
    return (int) number;
  }

  void extract(Row row) {
    int group = group(row.count() > 2 ? row.raw(2) : 0);
    Search search = search(row, group);
    if (search.find() && search.start(group) >= 0) {
      row.putBytes(row.start(0) + search.start(group), row.start(0) + search.end(group));
    } else {
      row.put("");
    }
  }

  /** Gives a struct of the first groups for the first match, or a list with one for each match. */
  void extractGroups(Row row, boolean all) {
    int groups = group(row.length(2));
    Search search = search(row, 1, groups);
    VectorBuilder structs = all ? row.out().child(0) : row.out();
    int first = structs.size();
    for (boolean found = search.find();
        all ? found : structs.size() == first;
        found = all && search.find()) {
      for (int group = 1; group <= groups; group++) {
        VectorBuilder member = structs.child(group - 1);
        if (found && search.start(group) >= 0) {
          member.appendBytes(
              row.heap(0),
              row.start(0) + search.start(group),
              search.end(group) - search.start(group));
        } else if (all) {
          member.appendNull();
        } else {
          member.appendString("");
        }
      }
      structs.endStruct();
    }
    if (all) {
      row.out().endList(structs.size() - first);
    }
  }

  void extractAll(Row row) {
    int group = group(row.count() > 2 ? row.raw(2) : 0);
    Search search = search(row, group);
    int count = 0;
    for (; search.find(); count++) {
      if (search.start(group) < 0) {
        row.out().child(0).appendNull();
      } else {
        appendElement(row, search.start(group), search.end(group));
      }
    }
    row.out().endList(count);
  }

  /** As in DuckDB, the character after an empty match is a part of its own. */
  void split(Row row) {
    Search search = search(row, 0);
    int count = 1;
    int done = 0;
    while (done < row.length(0) && search.find()) {
      if (search.end(0) > done) {
        appendElement(row, done, search.start(0));
        done = search.end(0);
        count++;
      }
      int next = Utf8.skip(row.heap(0), row.start(0) + done, row.end(0), 1) - row.start(0);
      if (search.start(0) == search.end(0)) {
        if (next == row.length(0)) {
          break;
        }
        appendElement(row, done, next);
        done = next;
        count++;
      }
    }
    appendElement(row, done, row.length(0));
    row.out().endList(count);
  }

  private static void appendElement(Row row, int from, int to) {
    row.out().child(0).appendBytes(row.heap(0), row.start(0) + from, to - from);
  }
}
