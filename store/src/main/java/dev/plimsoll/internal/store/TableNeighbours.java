package dev.plimsoll.internal.store;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.scan.DelegatingSource;
import dev.plimsoll.internal.scan.IndexUse;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.NeighbourIndex;
import dev.plimsoll.internal.scan.RowSource;
import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.internal.store.file.FileCache;
import dev.plimsoll.internal.store.file.StoredFile;
import dev.plimsoll.internal.store.fragment.DeletedRows;
import dev.plimsoll.internal.store.index.IndexChoice;
import dev.plimsoll.internal.store.index.IndexPart;
import dev.plimsoll.internal.store.index.VectorIndex;
import dev.plimsoll.internal.store.log.FragmentEntry;
import dev.plimsoll.internal.store.log.IndexDefinition;
import dev.plimsoll.internal.store.log.TableState;
import dev.plimsoll.internal.store.vector.NeighbourSearch;
import dev.plimsoll.internal.store.vector.Segment;
import dev.plimsoll.kernels.Masks;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.BitSetUtil;
import org.roaringbitmap.RoaringBitmap;

/**
 * A vector index over one version of a table.
 *
 * @param chosen for each fragment, the rows that passed a filter; null without one
 */
record TableNeighbours(
    TableState table, FileCache files, IndexDefinition index, long @Nullable [][] chosen)
    implements NeighbourIndex {
  private static final VarHandle WORDS = MethodHandles.arrayElementVarHandle(long[].class);

  /** A search for a larger share of the rows scans. */
  private static final double MAX_WANTED_SHARE = 1.0 / 100;

  /** Up to this share, the rows that a filter left are read from a list. */
  private static final double MAX_LISTED_SHARE = 1.0 / 8;

  /** An element's code is read so many times as fast as the element. */
  private static final int CODE_SPEEDUP = 10;

  /** Finding the next run of chosen rows takes as long as measuring so many elements. */
  private static final int ELEMENTS_PER_RUN = 1000;

  @Override
  public String describe() {
    return "index "
        + Names.quoteIfNeeded(index.name())
        + " (vector on "
        + Names.quoteIfNeeded(table.columnsOf(index).getFirst().name())
        + ")";
  }

  @Override
  public NeighbourIndex among(Morsels rowIds, Workers workers) {
    long[][] masks = new long[table.fragments().size()][];
    Arrays.setAll(masks, i -> new long[Masks.words(table.fragments().get(i).rows())]);
    workers.drain(
        rowIds,
        () ->
            batch -> {
              long[] ids = ((FixedWidthVector) batch.column(0)).longs();
              long[] selection = batch.selection();
              int size = batch.size();
              for (int i = Masks.next(selection, 0, size); i >= 0; ) {
                // Threads may meet in a word, so each is gathered first and then set atomically.
                long first = ids[i];
                long bits = 0;
                for (;
                    i >= 0 && ids[i] >>> 6 == first >>> 6;
                    i = Masks.next(selection, i + 1, size)) {
                  bits |= 1L << ids[i];
                }
                long _ =
                    (long)
                        WORDS.getAndBitwiseOr(
                            masks[DeletedRows.fragmentOf(first)],
                            DeletedRows.rowOf(first) >>> 6,
                            bits);
              }
            });
    return new TableNeighbours(table, files, index, masks);
  }

  @Override
  public @Nullable RowSource search(Query query, IndexUse use, Workers workers) {
    long rows = chosen == null ? table.liveRows() : 0;
    long runs = 0;
    for (long[] mask : chosen == null ? new long[0][] : chosen) {
      long before = 0;
      for (long word : mask) {
        rows += Long.bitCount(word);
        runs += Long.bitCount(word & ~(word << 1 | before >>> 63));
        before = word;
      }
    }
    // A row's other costs are about those of 32 elements.
    long elements = query.vector().length + 32L;
    boolean pays =
        query.count() < MAX_WANTED_SHARE * rows
            && CODE_SPEEDUP * (rows * elements + runs * ELEMENTS_PER_RUN)
                > table.liveRows() * elements;
    RowSource found =
        pays || use == IndexUse.ALWAYS ? searchIndex(query, use != IndexUse.ALWAYS, workers) : null;
    // A scan would test the filter on every row again.
    return found == null && chosen != null && rows < MAX_LISTED_SHARE * table.liveRows()
        ? candidates(position -> BitSetUtil.bitmapOf(chosen[position]))
        : found;
  }

  private @Nullable RowSource searchIndex(Query query, boolean mayGiveUp, Workers workers) {
    List<NeighbourSearch.Scope> scopes = new ArrayList<>();
    List<Integer> owners = new ArrayList<>();
    // A fragment without its part keeps null, for all its rows.
    @Nullable RoaringBitmap[] hits = new RoaringBitmap[table.fragments().size()];
    for (FragmentEntry fragment : files.isRemote() ? table.fragments() : List.<FragmentEntry>of()) {
      StoredFile part = fragment.indexes().get(index.id());
      if (part != null) {
        files.prefetch(part, () -> open(part, fragment));
      }
    }
    for (int position = 0; position < hits.length; position++) {
      FragmentEntry fragment = table.fragments().get(position);
      StoredFile part = fragment.indexes().get(index.id());
      long[] allowed = allowed(position);
      int count = allowed == null ? fragment.rows() : Masks.count(allowed, fragment.rows());
      RoaringBitmap irregular = new RoaringBitmap();
      hits[position] = part != null || count == 0 ? irregular : null;
      for (Segment segment :
          part == null || count == 0 ? List.<Segment>of() : open(part, fragment).segments()) {
        irregular.or(segment.irregular());
        if (segment.rows().length > 0) {
          scopes.add(new NeighbourSearch.Scope(segment, allowed, (double) count / fragment.rows()));
          owners.add(position);
        }
      }
    }
    List<RoaringBitmap> found = NeighbourSearch.run(scopes, query, mayGiveUp, workers);
    if (found == null) {
      return null;
    }
    for (int i = 0; i < found.size(); i++) {
      requireNonNull(hits[owners.get(i)]).or(found.get(i));
    }
    return candidates(i -> hits[i]);
  }

  private RowSource candidates(IntFunction<@Nullable RoaringBitmap> rows) {
    IndexChoice choice = new IndexChoice(0, List.of(), rows);
    return new DelegatingSource(
        new StoredTable(table, files), request -> new TableScan(table, files, request, choice));
  }

  private long @Nullable [] allowed(int position) {
    if (chosen != null) {
      return chosen[position];
    }
    FragmentEntry fragment = table.fragments().get(position);
    long[] deleted = DeletedRows.mask(fragment, files);
    if (deleted == null) {
      return null;
    }
    long[] live = Masks.fill(new long[Masks.words(fragment.rows())], fragment.rows(), true);
    return Masks.andNot(live, deleted, fragment.rows(), live);
  }

  private VectorIndex open(StoredFile part, FragmentEntry fragment) {
    return (VectorIndex)
        files
            .open(part)
            .view(
                0,
                IndexPart.class,
                file ->
                    VectorIndex.TYPE.open(
                        file, table.columnsOf(index), index.options(), fragment.rows()));
  }
}
