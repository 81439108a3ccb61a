package dev.plimsoll.internal.formats.csv;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.formats.FileOptions;
import dev.plimsoll.internal.formats.text.CellTraits;
import dev.plimsoll.internal.formats.text.ColumnTraits;
import dev.plimsoll.internal.formats.text.DeclaredSchema;
import dev.plimsoll.internal.formats.text.Notation;
import dev.plimsoll.internal.formats.text.Rejection;
import dev.plimsoll.internal.formats.text.TextFile;
import dev.plimsoll.internal.formats.text.TextFormat;
import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.internal.text.Zone;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Reads CSV files under one set of options. */
public final class CsvFormat implements TextFormat<CsvInference> {
  public static final List<String> OPTIONS =
      List.of(
          "delim",
          "quote",
          "escape",
          "comment",
          "header",
          "skip",
          "skip_after_header",
          "skip_footer",
          "skip_blank_rows",
          "null_padding",
          "trim",
          "nullstr",
          "decimal_separator",
          "thousands",
          "date_order",
          "dateformat",
          "timestampformat",
          "names",
          "types",
          "columns",
          "all_varchar",
          "encoding",
          "compression",
          "auto_detect",
          "sample_size");

  private final Zone zone = Zone.current();
  private final FileOptions options;
  private final DeclaredSchema declared;
  private final Notation notation;

  public CsvFormat(FileOptions options, DeclaredSchema declared) {
    this.options = options;
    this.declared = declared;
    this.notation = Notation.of(options);
  }

  @Override
  public CsvInference infer(TextFile file, Workers workers) {
    CsvLayout layout = CsvSniffer.find(file, options, declared.columns());
    CsvInference inference =
        CsvInference.of(file, layout, notation, Rejection.isAllowed(options), workers);
    if (!layout.totals().isEmpty()) {
      int traits = inference.traits();
      TotalRows.check(
          file,
          inference,
          IntStream.range(0, layout.width())
              .mapToObj(
                  i -> new ColumnResolver(inference, i, "", notation, traits, traits).notation())
              .toList(),
          workers);
    }
    return inference;
  }

  @Override
  public List<ResolvedFile> resolve(List<CsvInference> inferences) {
    int inAll = inferences.stream().mapToInt(CsvInference::traits).reduce(0, (a, b) -> a | b);
    List<List<ColumnResolver>> files =
        inferences.stream().map(inference -> resolvers(inference, inAll)).toList();
    Map<String, List<ColumnResolver>> byName = new LinkedHashMap<>();
    files.stream()
        .flatMap(List::stream)
        .forEach(
            column ->
                byName
                    .computeIfAbsent(Names.fold(column.name()), _ -> new ArrayList<>())
                    .add(column));
    Map<String, DataType> given =
        declared.byName(byName.values().stream().map(same -> same.getFirst().name()).toList());
    boolean allText = options.flag("all_varchar", false);
    boolean usesMissing =
        byName.values().stream()
            .anyMatch(
                same ->
                    !isText(inferType(same))
                        && CellTraits.any(merge(same).traits(), CellTraits.MISSING));
    Map<ColumnResolver, CsvColumn> columns = new HashMap<>();
    byName.forEach(
        (name, same) -> {
          boolean inferred = !given.containsKey(name) && !allText;
          DataType type =
              !inferred
                  ? given.getOrDefault(name, DataType.VARCHAR)
                  : same.stream().allMatch(column -> column.hasNoValue(usesMissing))
                      ? DataType.NULL
                      : inferType(same);
          same.forEach(column -> columns.put(column, column.as(type, inferred)));
        });
    List<ResolvedFile> readers = new ArrayList<>();
    for (int i = 0; i < inferences.size(); i++) {
      readers.add(
          reader(
              inferences.get(i),
              files.get(i).stream().map(column -> requireNonNull(columns.get(column))).toList(),
              given.keySet()));
    }
    return readers;
  }

  /**
   * Leaves out the last columns if they have no name and no value, as when rows end in a separator.
   */
  private List<ColumnResolver> resolvers(CsvInference inference, int inAll) {
    List<String> header = inference.layout.names();
    int width = header.size();
    while (width > 1
        && !header.getFirst().isEmpty()
        && header.get(width - 1).isEmpty()
        && (inference.columns.get(width - 1).traits() & ~CellTraits.EMPTY) == 0) {
      width--;
    }
    List<String> names =
        Names.distinct(
            IntStream.range(0, width)
                .mapToObj(i -> header.get(i).isEmpty() ? "column" + i : header.get(i))
                .toList());
    int inFile = inference.traits();
    return IntStream.range(0, width)
        .mapToObj(i -> new ColumnResolver(inference, i, names.get(i), notation, inFile, inAll))
        .toList();
  }

  private static ColumnTraits merge(List<ColumnResolver> same) {
    ColumnTraits all = new ColumnTraits();
    same.forEach(column -> all.addAll(column.columnTraits()));
    return all;
  }

  private static DataType inferType(List<ColumnResolver> same) {
    return same.stream().anyMatch(ColumnResolver::mustBeText)
        ? DataType.VARCHAR
        : merge(same).type(same.stream().anyMatch(ColumnResolver::hasFraction));
  }

  private static boolean isText(DataType type) {
    return type.id() == TypeId.VARCHAR;
  }

  /**
   * Blank rows are skipped if the layout allows it and some typed column has no NULL in any other
   * row.
   */
  private ResolvedFile reader(
      CsvInference inference, List<CsvColumn> columns, Set<String> declaredNames) {
    // An inferred type holds every cell.
    List<CsvColumn> typed =
        columns.stream()
            .filter(column -> declaredNames.contains(Names.fold(column.field().name())))
            .toList();
    boolean gaps =
        !inference.layout.blankRowsAreNull()
            && columns.stream()
                .anyMatch(
                    column -> {
                      int traits = inference.columns.get(column.position()).traits();
                      return !isText(column.field().type())
                          && CellTraits.any(traits, CellTraits.TYPED)
                          && !CellTraits.any(traits, CellTraits.EMPTY | CellTraits.TEXT);
                    });
    boolean keepBlankRows = !options.flag("skip_blank_rows", gaps);
    long rows =
        inference.chunks.stream()
            .mapToLong(chunk -> chunk.rows() + (keepBlankRows ? chunk.blankRows() : 0))
            .sum();
    return new ResolvedFile(
        columns.stream().map(CsvColumn::field).toList(),
        rows,
        (file, workers) ->
            inference.checked.computeIfAbsent(
                List.of(typed, zone),
                _ ->
                    Rejection.merged(
                        inference.malformed, CellCheck.run(file, inference, typed, zone, workers))),
        (file, rejections) ->
            new CsvSource(file, inference, columns, keepBlankRows, rows, zone, rejections));
  }
}
