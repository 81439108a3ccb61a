package dev.plimsoll.internal.formats.parquet;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.domain.DomainMatcher;
import dev.plimsoll.internal.domain.Key;
import dev.plimsoll.internal.domain.RowFilter;
import dev.plimsoll.internal.formats.parquet.metadata.BloomFilter;
import dev.plimsoll.internal.formats.parquet.metadata.ColumnStatistics;
import dev.plimsoll.internal.formats.parquet.metadata.ParquetException;
import dev.plimsoll.internal.formats.parquet.metadata.ParquetFile;
import dev.plimsoll.internal.formats.parquet.metadata.SchemaNode;
import dev.plimsoll.internal.formats.parquet.metadata.StatisticsReader;
import dev.plimsoll.kernels.Kernels;
import dev.plimsoll.kernels.Masks;
import dev.plimsoll.kernels.internal.OutOfLine;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * Prunes row groups and pages for one thread. It tries the cheapest first: statistics, bloom
 * filter, dictionary.
 */
final class Pruner {
  private static final int MAX_BLOOM_PROBES = 1024;

  private final ParquetFile file;
  private final Function<SchemaNode.Leaf, ColumnReader> readers;
  private final Workspace workspace = new Workspace(Kernels.best());
  private final Map<Integer, List<ColumnStatistics>> pagesOfColumn = new HashMap<>();
  private final Map<Integer, Domain> valuesOfLeaf = new HashMap<>();
  private int knownGroup = -1;

  /** The kind of metadata that last ruled out a term of the filter. */
  private @Nullable String reason;

  Pruner(ParquetFile file, Function<SchemaNode.Leaf, ColumnReader> readers) {
    this.file = file;
    this.readers = readers;
  }

  /** Returns the kind of metadata that rules out a row group, or null if it may have a match. */
  @Nullable String reasonToSkip(RowFilter filter, int group) {
    if (!statisticsMayMatch(filter, group)) {
      return "statistics";
    }
    return mayMatch(filter, group, (leaf, domain) -> contentMayHold(group, leaf, domain))
        ? null
        : reason;
  }

  boolean statisticsMayMatch(RowFilter filter, int group) {
    moveTo(group);
    return mayMatch(filter, group, (leaf, domain) -> chunkValues(group, leaf).overlaps(domain));
  }

  /** Returns what a column of a row group may hold, or null if it has no statistics. */
  @Nullable Domain bounds(int group, int column) {
    moveTo(group);
    SchemaNode.Leaf leaf = prunable(file, column);
    try {
      return leaf == null ? null : chunkValues(group, leaf);
    } catch (ParquetException fault) {
      throw file.error(fault, group, requireNonNull(leaf));
    }
  }

  private void moveTo(int group) {
    if (group != knownGroup) {
      valuesOfLeaf.clear();
      pagesOfColumn.clear();
      knownGroup = group;
    }
  }

  private boolean contentMayHold(int group, SchemaNode.Leaf leaf, Domain domain) {
    Domain values = chunkValues(group, leaf);
    if (!values.overlaps(domain)) {
      return false;
    }
    if (values.hasNull() && domain.hasNull()) {
      return true;
    }
    boolean bloom = bloomMayHold(group, leaf, domain);
    if (bloom && dictionaryMayHold(group, leaf, domain)) {
      return true;
    }
    reason = bloom ? "dictionary" : "bloom filter";
    return false;
  }

  private Domain chunkValues(int group, SchemaNode.Leaf leaf) {
    Domain values = valuesOfLeaf.get(leaf.index());
    if (values == null) {
      StatisticsReader reader = new StatisticsReader(file, leaf);
      values = reader.values(reader.ofChunk(group));
      valuesOfLeaf.put(leaf.index(), values);
    }
    return values;
  }

  private boolean mayMatch(
      RowFilter filter, int group, BiPredicate<SchemaNode.Leaf, Domain> mayHold) {
    return filter.mayMatch(
        (column, domain) -> {
          SchemaNode.Leaf leaf = prunable(file, column);
          try {
            return leaf == null || OutOfLine.get(() -> mayHold.test(leaf, domain));
          } catch (ParquetException fault) {
            throw file.error(fault, group, requireNonNull(leaf));
          }
        });
  }

  /** Returns a column's leaf, unless it is nested or of a type that we do not have. */
  static SchemaNode.@Nullable Leaf prunable(ParquetFile file, int column) {
    return file.schema().columns().get(column) instanceof SchemaNode.Leaf leaf
            && leaf.stored().refusal() == null
        ? leaf
        : null;
  }

  private boolean bloomMayHold(int group, SchemaNode.Leaf leaf, Domain domain) {
    ColumnMetaData chunk = file.chunk(group, leaf).getMeta_data();
    List<Key> points =
        chunk != null && chunk.isSetBloom_filter_offset() ? domain.points(MAX_BLOOM_PROBES) : null;
    BloomFilter bloom = points == null ? null : BloomFilter.read(file, group, leaf);
    return bloom == null || points == null || points.stream().anyMatch(bloom::mayHold);
  }

  private boolean dictionaryMayHold(int group, SchemaNode.Leaf leaf, Domain domain) {
    Vector entries =
        isWhollyCoded(file.chunk(group, leaf)) ? readers.apply(leaf).dictionary(group) : null;
    if (entries == null) {
      return true;
    }
    workspace.reset();
    long[] matches =
        new DomainMatcher(domain).select(entries, workspace.mask(entries.size(), true), workspace);
    return !Masks.isEmpty(matches, entries.size());
  }

  /**
   * Returns whether every data page of a chunk uses its dictionary. Writers give up on one that
   * grows too large.
   */
  @SuppressWarnings("NullAway") // Thrift marks even the fields that it requires as nullable.
  static boolean isWhollyCoded(ColumnChunk column) {
    ColumnMetaData chunk = column.getMeta_data();
    if (chunk == null || !chunk.getEncodings().stream().anyMatch(PageReader::usesDictionary)) {
      return false;
    }
    if (chunk.getEncoding_statsSize() > 0) {
      return chunk.getEncoding_stats().stream()
          .allMatch(
              pages ->
                  pages.getPage_type() == PageType.DICTIONARY_PAGE
                      || PageReader.usesDictionary(pages.getEncoding()));
    }
    return chunk.getType() != Type.BOOLEAN
        && chunk.getEncodings().stream()
            .allMatch(
                encoding ->
                    PageReader.usesDictionary(encoding)
                        || encoding == Encoding.RLE
                        || encoding == Encoding.BIT_PACKED);
  }

  /**
   * Returns those of {@code count} rows, counted from {@code first}, that the page indexes cannot
   * rule out.
   */
  BitSet candidateRows(RowFilter filter, int group, long first, int count) {
    moveTo(group);
    BitSet rows = new BitSet();
    switch (filter) {
      case RowFilter.And and -> {
        rows.set(0, count);
        and.terms().forEach(term -> rows.and(candidateRows(term, group, first, count)));
      }
      case RowFilter.Or or ->
          or.terms().forEach(term -> rows.or(candidateRows(term, group, first, count)));
      case RowFilter.In in -> {
        rows.set(0, count);
        for (ColumnStatistics page : pages(group, in.column())) {
          if (page.to() > first
              && page.from() < first + count
              && !new StatisticsReader(file, requireNonNull(prunable(file, in.column())))
                  .values(page)
                  .overlaps(in.domain())) {
            rows.clear(
                (int) Math.max(page.from() - first, 0), (int) Math.min(page.to() - first, count));
          }
        }
      }
    }
    return rows;
  }

  private List<ColumnStatistics> pages(int group, int column) {

    SchemaNode.Leaf leaf = prunable(file, column);
    if (leaf == null) {
      return List.of();
    }
    try {
      return pagesOfColumn.computeIfAbsent(
          column, _ -> new StatisticsReader(file, leaf).ofPages(group));
    } catch (ParquetException fault) {
      throw file.error(fault, group, leaf);
    }
  }
}
