package dev.plimsoll.internal.function.regex;

import static dev.plimsoll.internal.columnar.DataType.BIGINT;
import static dev.plimsoll.internal.columnar.DataType.BOOLEAN;
import static dev.plimsoll.internal.columnar.DataType.VARCHAR;
import static dev.plimsoll.internal.function.Signature.args;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.ListVector;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.function.Row;
import dev.plimsoll.internal.function.ScalarFunction;
import dev.plimsoll.internal.function.Signature;
import dev.plimsoll.internal.function.scalar.Call;
import dev.plimsoll.internal.function.scalar.ScalarDefinition;
import dev.plimsoll.internal.text.ValueText;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Functions on regular expressions. The string comes first, then the pattern, and the optional
 * flags last.
 */
public enum RegexFunction implements ScalarDefinition {
  REGEXP_MATCHES(args("string, regex, options?")),
  REGEXP_FULL_MATCH(args("string, regex, options?")),
  GLOB_MATCHES(args("string, pattern")),
  REGEXP_REPLACE(args("string, regex, replacement, options?")),
  REGEXP_EXTRACT(args("string, regex, group=0, options?")),
  REGEXP_EXTRACT_ALL(args("string, regex, group=0, options?")),
  REGEXP_SPLIT_TO_ARRAY(
      args("string, regex, options?").alias("string_split_regex", "str_split_regex"));

  @SuppressWarnings("ImmutableEnumChecker") // Its collections are unmodifiable.
  private final Signature signature;

  RegexFunction(Signature signature) {
    this.signature = signature;
  }

  @Override
  public Signature signature() {
    return signature;
  }

  @Override
  public ScalarFunction resolve(Call call) {
    DataType strings = DataType.list(VARCHAR);
    if ((this == REGEXP_EXTRACT || this == REGEXP_EXTRACT_ALL)
        && call.type(2).layout() == Layout.LIST) {
      DataType struct = namedGroups(call.takesAtLeast(3, VARCHAR, VARCHAR, strings, VARCHAR));
      boolean all = this == REGEXP_EXTRACT_ALL;
      return matching(
          call,
          3,
          all ? DataType.list(struct) : struct,
          (row, regex) -> regex.extractGroups(row, all));
    }
    return switch (this) {
      case REGEXP_MATCHES ->
          matching(
              call.takesAtLeast(2, VARCHAR, VARCHAR, VARCHAR),
              2,
              BOOLEAN,
              (row, regex) -> row.put(regex.matchesPart(row)));
      case REGEXP_FULL_MATCH ->
          matching(
              call.takesAtLeast(2, VARCHAR, VARCHAR, VARCHAR),
              2,
              BOOLEAN,
              (row, regex) -> row.put(regex.matchesAll(row)));
      case GLOB_MATCHES ->
          call.takes(VARCHAR, VARCHAR)
              .compiling(
                  BOOLEAN,
                  row -> new Regex(GlobSyntax.toRegex(row.string(1)), "s"),
                  (row, regex) -> row.put(regex.matchesAll(row)),
                  1);
      case REGEXP_REPLACE ->
          matching(
              call.takesAtLeast(3, VARCHAR, VARCHAR, VARCHAR, VARCHAR),
              3,
              VARCHAR,
              (row, regex) -> regex.replace(row));
      case REGEXP_EXTRACT ->
          matchingOr(
              call.takesAtLeast(2, VARCHAR, VARCHAR, BIGINT, VARCHAR),
              3,
              VARCHAR,
              (row, regex) -> regex.extract(row),
              2,
              row -> row.put(""));
      case REGEXP_EXTRACT_ALL ->
          matching(
              call.takesAtLeast(2, VARCHAR, VARCHAR, BIGINT, VARCHAR),
              3,
              strings,
              (row, regex) -> regex.extractAll(row));
      case REGEXP_SPLIT_TO_ARRAY ->
          matchingOr(
              call.takesAtLeast(2, VARCHAR, VARCHAR, VARCHAR),
              2,
              strings,
              (row, regex) -> regex.split(row),
              1,
              row -> {
                row.out().child(0).append(row.vector(0), row.index);
                row.out().endList(1);
              });
    };
  }

  /** Returns a struct with a member for each name in the third argument. */
  private static DataType namedGroups(Call call) {
    Value constant = call.constant(2);
    String form = "a string, a pattern and a constant list of different names for its groups";
    if (constant == null
        || !(constant.vector() instanceof ListVector list)
        || list.length(0) == 0) {
      throw call.mismatch(form);
    }
    List<Field> fields = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (int i = list.offset(0); i < list.offset(0) + list.length(0); i++) {
      String name = ValueText.format(list.elements(), i);
      call.require(
          !list.elements().isNull(i) && !name.isEmpty() && seen.add(Names.fold(name)), form);
      fields.add(new Field(name, VARCHAR));
    }
    return DataType.struct(fields);
  }

  /**
   * Like {@link #matching}, with a result for the rows in which only the argument {@code optional}
   * is NULL.
   */
  private static ScalarFunction matchingOr(
      Call call,
      int flags,
      DataType result,
      BiConsumer<Row, Regex> function,
      int optional,
      Consumer<Row> ifNull) {
    return call.calledOnNull()
        .compiling(
            result,
            row ->
                row.isNull(1) || (flags < row.count() && row.isNull(flags))
                    ? new Regex("", "")
                    : compile(row, flags),
            (row, regex) -> {
              for (int argument = 0; argument < row.count(); argument++) {
                if (argument != optional && row.isNull(argument)) {
                  row.putNull();
                  return;
                }
              }
              if (optional < row.count() && row.isNull(optional)) {
                ifNull.accept(row);
              } else {
                function.accept(row, regex);
              }
            },
            1,
            flags);
  }

  private static Regex compile(Row row, int flags) {
    return new Regex(row.string(1), flags < row.count() ? row.string(flags) : "");
  }

  private static ScalarFunction matching(
      Call call, int flags, DataType result, BiConsumer<Row, Regex> function) {
    return call.compiling(result, row -> compile(row, flags), function, 1, flags);
  }
}
