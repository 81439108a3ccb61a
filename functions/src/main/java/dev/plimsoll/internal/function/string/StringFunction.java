package dev.plimsoll.internal.function.string;

import static dev.plimsoll.internal.columnar.DataType.BIGINT;
import static dev.plimsoll.internal.columnar.DataType.BOOLEAN;
import static dev.plimsoll.internal.columnar.DataType.INTEGER;
import static dev.plimsoll.internal.columnar.DataType.VARCHAR;
import static dev.plimsoll.internal.function.Signature.POSITIONAL;
import static dev.plimsoll.internal.function.Signature.args;

import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.ListVector;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.function.Row;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.function.ScalarFunction;
import dev.plimsoll.internal.function.ScalarFunction.Body;
import dev.plimsoll.internal.function.Signature;
import dev.plimsoll.internal.function.TextUse;
import dev.plimsoll.internal.function.Variation;
import dev.plimsoll.internal.function.scalar.Call;
import dev.plimsoll.internal.function.scalar.ScalarDefinition;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collections;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Functions on strings. Positions count characters, from 1. */
public enum StringFunction implements ScalarDefinition {
  LOWER(args("string").alias("lcase")),
  UPPER(args("string").alias("ucase")),
  SUBSTRING(args("string, start, length?").alias("substr")),
  LEFT(args("string, count")),
  RIGHT(args("string, count")),
  TRIM(args("string, characters?")),
  LTRIM(args("string, characters?")),
  RTRIM(args("string, characters?")),
  CONCAT_WS(POSITIONAL),
  PRINTF(POSITIONAL),
  FORMAT(POSITIONAL),
  REPLACE(args("string, source, target")),
  TRANSLATE(args("string, from, to")),
  REPEAT(args("string, count").with(Signature.Trait.TAKES_LENGTH)),
  REVERSE(args("string")),
  OVERLAY(args("string, replacement, start, length?")),
  LPAD(args("string, count, character?").with(Signature.Trait.TAKES_LENGTH)),
  RPAD(args("string, count, character?").with(Signature.Trait.TAKES_LENGTH)),
  STARTS_WITH(args("string, search_string").alias("prefix")),
  ENDS_WITH(args("string, search_string").alias("suffix")),
  STRPOS(args("string, search_string").alias("instr", "position")),
  LIKE(POSITIONAL),
  ILIKE(POSITIONAL),
  SPLIT(args("string, separator").alias("string_split", "str_split", "string_to_array")),
  SPLIT_PART(args("string, delimiter, position")),
  ASCII(args("string")),
  UNICODE(args("string").alias("ord")),
  CHR(args("code_point")),
  NFC_NORMALIZE(args("string")),
  STRIP_ACCENTS(args("string"));

  @SuppressWarnings("ImmutableEnumChecker") // Its collections are unmodifiable.
  private final Signature signature;

  StringFunction(Signature signature) {
    this.signature = signature;
  }

  @Override
  public Signature signature() {
    return signature;
  }

  @Override
  public ScalarFunction resolve(Call call) {
    return switch (this) {
      case LOWER -> changeCase(call, false);
      case UPPER -> changeCase(call, true);
      case SUBSTRING ->
          excerpt(
              call.takesAtLeast(2, VARCHAR, BIGINT, BIGINT),
              ConstantSubstring.ofSubstring(call),
              Strings::substring);
      case LEFT ->
          excerpt(
              call.takes(VARCHAR, BIGINT),
              ConstantSubstring.ofLeft(call),
              row -> row.putBytes(row.start(0), Strings.position(row, Strings.count(row, 1))));
      case RIGHT ->
          call.takes(VARCHAR, BIGINT)
              .total()
              .rows(
                  VARCHAR,
                  row ->
                      row.putBytes(
                          row.raw(1) == 0
                              ? row.end(0)
                              : Strings.position(row, -Strings.count(row, 1)),
                          row.end(0)));
      case TRIM, LTRIM, RTRIM ->
          call.takesAtLeast(1, VARCHAR, VARCHAR)
              .total()
              .rows(VARCHAR, row -> Strings.trim(row, this != RTRIM, this != LTRIM));
      case CONCAT_WS ->
          join(
              call.require(call.count() > 1, "a separator and one or more values").calledOnNull(),
              true);
      case PRINTF, FORMAT -> FormatString.resolve(call, this == PRINTF);
      case REPLACE -> strings(call, 3).rows(VARCHAR, Strings::replace);
      case TRANSLATE ->
          strings(call, 3)
              .compiling(
                  VARCHAR,
                  row -> new Translation(row.string(1), row.string(2)),
                  (row, translation) -> translation.apply(row),
                  1,
                  2);
      case REPEAT -> {
        DataType type = call.type(0).id() == TypeId.BLOB ? DataType.BLOB : VARCHAR;
        yield call.takes(type, BIGINT).rows(type, Strings::repeat);
      }
      case OVERLAY ->
          call.takesAtLeast(3, VARCHAR, VARCHAR, BIGINT, BIGINT)
              .total()
              .rows(VARCHAR, Strings::overlay);
      case REVERSE -> strings(call, 1).rows(VARCHAR, Strings::reverse);
      case LPAD, RPAD ->
          call.takesAtLeast(2, VARCHAR, BIGINT, VARCHAR)
              .rows(VARCHAR, row -> Strings.pad(row, this == LPAD));

      case STARTS_WITH -> startsWith(call);
      case ENDS_WITH ->
          strings(call, 2)
              .rows(BOOLEAN, row -> row.put(Strings.occursAt(row, row.end(0) - row.length(1))))
              .varying(
                  (row, varying) ->
                      varying != 0
                          ? Variation.UNKNOWN
                          : TextUse.search(row.string(1), new byte[0], false).variation());
      case STRPOS ->
          strings(call, 2)
              .rows(
                  BIGINT,
                  row -> {
                    int found = Strings.find(row, row.start(0));
                    row.put(found < 0 ? 0 : Utf8.count(row.heap(0), row.start(0), found) + 1L);
                  });
      case LIKE, ILIKE ->
          like(
              call.takesAtLeast(2, VARCHAR, VARCHAR, VARCHAR).totalIf(call.count() == 2),
              this == ILIKE);
      case SPLIT ->
          strings(call, 2)
              .calledOnNull()
              .perThread(DataType.list(VARCHAR), () -> split(call.name()));
      case SPLIT_PART ->
          call.takes(VARCHAR, VARCHAR, BIGINT).total().rows(VARCHAR, Strings::splitPart);
      case ASCII, UNICODE ->
          strings(call, 1)
              .rows(
                  INTEGER,
                  row ->
                      row.put(
                          row.length(0) > 0
                              ? Utf8.codePointAt(row.heap(0), row.start(0), row.end(0))
                              : this == ASCII ? 0 : -1));
      case CHR -> call.takes(BIGINT).rows(VARCHAR, Strings::character);
      case NFC_NORMALIZE, STRIP_ACCENTS ->
          strings(call, 1).rows(VARCHAR, row -> Strings.normalize(row, this == STRIP_ACCENTS));
    };
  }

  public static ScalarFunction length(Call call) {
    return strings(call, 1)
        .perThread(
            BIGINT,
            () ->
                AsciiText.lengths(
                    RowLoops.rows(
                        call.name(),
                        BIGINT,
                        row -> row.put(Utf8.count(row.heap(0), row.start(0), row.end(0))))))
        .varying(TextUse.CODE_POINT_COUNT.variation());
  }

  public static ScalarFunction concat(Call call) {
    return join(call.require(call.count() > 0, "one or more values").calledOnNull(), false);
  }

  /** Resolves {@code ||}, which unlike {@code concat} gives NULL for a NULL. */
  public static ScalarFunction concatenate(Call call) {
    boolean blobs = call.type(0).id() == TypeId.BLOB || call.type(1).id() == TypeId.BLOB;
    return blobs && call.accepts(DataType.BLOB, DataType.BLOB)
        ? call.total().rows(DataType.BLOB, row -> Strings.join(row, false))
        : join(call, false);
  }

  private static Call strings(Call call, int count) {
    return call.takes(Collections.nCopies(count, VARCHAR).toArray(DataType[]::new)).total();
  }

  private static ScalarFunction join(Call call, boolean separated) {
    DataType[] types = new DataType[call.count()];
    Arrays.setAll(
        types,
        i -> separated && i > 0 && isFlatList(call.type(i)) ? DataType.list(VARCHAR) : VARCHAR);
    return call.casting(types).total().rows(VARCHAR, row -> Strings.join(row, separated));
  }

  private static boolean isFlatList(DataType type) {
    return type.id() == TypeId.LIST && type.element().layout() != Layout.LIST;
  }

  private static ScalarFunction changeCase(Call call, boolean upper) {
    return strings(call, 1).perThread(VARCHAR, () -> changeCase(call.name(), upper));
  }

  private static Body changeCase(String name, boolean upper) {
    return AsciiText.changeCase(
        upper,
        RowLoops.rows(
            name,
            VARCHAR,
            row -> {
              Utf8.changeCase(row.heap(0), row.start(0), row.end(0), upper, row.text);
              row.putText();
            }));
  }

  private static ScalarFunction startsWith(Call call) {
    ScalarFunction function =
        strings(call, 2).rows(BOOLEAN, row -> row.put(Strings.occursAt(row, row.start(0))));
    String prefix = call.text(1);
    return prefix == null
        ? function
        : function.trueFor(Strings.startingWith(prefix.getBytes(StandardCharsets.UTF_8)));
  }

  private static ScalarFunction like(Call call, boolean ignoresCase) {
    Function<Row, LikePattern> compiler =
        row -> new LikePattern(row.string(1), row.count() > 2 ? row.string(2) : "", ignoresCase);
    ScalarFunction function =
        call.specializing(
                call.compiling(
                    BOOLEAN, compiler, (row, pattern) -> row.put(pattern.matches(row)), 1, 2),
                row -> {
                  Body test = compiler.apply(row).inBatches();
                  return ignoresCase ? onLowerCase(call.name(), test) : test;
                },
                IntStream.range(1, call.count()).toArray())
            .varying(
                (row, varying) -> {
                  if (varying != 0) {
                    return Variation.UNKNOWN;
                  }
                  SubstringFilter filter = compiler.apply(row).inBatches();
                  return TextUse.search(
                          row.string(1),
                          ignoresCase ? new byte[0] : filter.part(),
                          filter.suffices())
                      .variation();
                });
    String constant = call.count() == 2 && !ignoresCase ? call.text(1) : null;
    Domain values = constant == null ? null : new LikePattern(constant, "", false).domain();
    return values == null ? function : function.trueFor(values);
  }

  /** The parts are collected as spans, so that they can stay in the argument's heap. */
  private static Body split(String name) {
    Body spansOfParts = RowLoops.rows(name, DataType.list(BIGINT), Strings::split);
    return (in, size, rows, workspace) -> {
      ListVector lists = (ListVector) spansOfParts.apply(in, size, rows, workspace);
      Vector spans = lists.elements();
      return new ListVector(
          DataType.list(VARCHAR),
          size,
          in[0].presence(),
          lists.spans(),
          new BytesVector(
              VARCHAR, spans.size(), null, RowLoops.longs(spans), ((BytesVector) in[0]).heap()));
    };
  }

  private static Body onLowerCase(String name, Body test) {
    Body lower = changeCase(name, false);
    return (in, size, rows, workspace) ->
        test.apply(new Vector[] {lower.apply(in, size, rows, workspace)}, size, rows, workspace);
  }

  public static ScalarFunction contains(Call call) {
    return call.specializing(
            strings(call, 2).rows(BOOLEAN, row -> row.put(Strings.find(row, row.start(0)) >= 0)),
            row -> {
              byte[] part = Arrays.copyOfRange(row.heap(1), row.start(1), row.end(1));
              return new SubstringFilter(
                  part,
                  true,
                  (text, from, to) -> Utf8.indexOf(text, from, to, part, 0, part.length) >= 0);
            },
            1)
        .varying(
            (row, varying) ->
                varying != 0
                    ? Variation.UNKNOWN
                    : TextUse.search(
                            row.string(1), row.string(1).getBytes(StandardCharsets.UTF_8), true)
                        .variation());
  }

  private static ScalarFunction excerpt(
      Call call, @Nullable ConstantSubstring constant, Consumer<Row> general) {
    return constant == null
        ? call.total().rows(VARCHAR, general)
        : call.total().batch(VARCHAR, constant);
  }
}
