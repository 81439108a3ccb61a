package dev.plimsoll.internal.store.index;

import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.domain.RowFilter;
import dev.plimsoll.internal.formats.io.RoundTrips;
import dev.plimsoll.internal.scan.IndexUse;
import dev.plimsoll.internal.store.file.CheckedFile;
import dev.plimsoll.internal.store.file.FileCache;
import dev.plimsoll.internal.store.file.StoredFile;
import dev.plimsoll.internal.store.fragment.FragmentSummary;
import dev.plimsoll.internal.store.log.FragmentEntry;
import dev.plimsoll.internal.store.log.IndexDefinition;
import dev.plimsoll.internal.store.log.StoredColumn;
import dev.plimsoll.internal.store.log.TableState;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * The indexes that a scan reads, and the rows that they leave. The counts behind the choice are
 * exact, from the indexes.
 *
 * @param cost as a share of the cost of scanning the table
 * @param names what EXPLAIN shows
 * @param rows for a fragment's position, the rows that may match, or null for all
 */
public record IndexChoice(
    double cost, List<String> names, IntFunction<@Nullable RoaringBitmap> rows) {
  /** A term of an AND is looked up too if it costs at most this many times the cheapest. */
  private static final int COST_SPREAD = 4;

  /**
   * Returns null if no index serves the filter, or if scanning is cheaper and the settings allow
   * it.
   */
  public static @Nullable IndexChoice of(
      TableState table, FileCache files, RowFilter filter, IndexUse use) {
    return use == IndexUse.NEVER || table.indexes().isEmpty()
        ? null
        : new Chooser(table, files, use == IndexUse.ALWAYS).choose(filter);
  }

  private record Chooser(TableState table, FileCache files, boolean always) {
    @Nullable IndexChoice choose(RowFilter filter) {
      return choose(filter, List.of());
    }

    /** An index of several columns also uses the terms that are joined to the filter by AND. */
    private @Nullable IndexChoice choose(RowFilter filter, List<RowFilter> siblings) {
      IndexChoice choice =
          switch (filter) {
            case RowFilter.In in -> leaf(table.columns().get(in.column()), in.domain(), siblings);
            case RowFilter.And and -> all(and.terms());
            case RowFilter.Or or -> any(or.terms());
          };
      return choice != null && (always || choice.cost < 1) ? choice : null;
    }

    private @Nullable IndexChoice leaf(
        StoredColumn column, Domain domain, List<RowFilter> siblings) {
      IndexChoice best = null;
      for (IndexDefinition index : table.indexes()) {
        if (index.columns().getFirst() == column.id()
            && IndexTypes.named(index.type()).serves(domain, column.type())) {
          IndexChoice choice = probe(index, domains(index, domain, siblings));
          best = best == null || (choice != null && choice.cost < best.cost) ? choice : best;
        }
      }
      return best;
    }

    private List<Domain> domains(IndexDefinition index, Domain first, List<RowFilter> siblings) {
      List<Domain> domains = new ArrayList<>(List.of(first));
      for (int id : index.columns().subList(1, index.columns().size())) {
        domains.add(domainOf(id, new RowFilter.And(siblings)));
      }
      return domains;
    }

    private Domain domainOf(int columnId, RowFilter filter) {
      return switch (filter) {
        case RowFilter.In in when table.columns().get(in.column()).id() == columnId -> in.domain();
        case RowFilter.And and ->
            and.terms().stream()
                .map(term -> domainOf(columnId, term))
                .reduce(Domain.ALL, Domain::intersect);
        default -> Domain.ALL;
      };
    }

    private @Nullable IndexChoice probe(IndexDefinition index, List<Domain> domains) {
      List<FragmentEntry> fragments = table.fragments();
      long rows = 0;
      for (FragmentEntry fragment : fragments) {
        rows += fragment.rows();
      }
      // Each range is a search in each fragment, whatever it finds.
      long searches = (domains.getFirst().ranges().size() - 1L) * fragments.size();
      if (!always && searches * SortedIndex.BTREE.rowCost() > rows) {
        return null;
      }
      IndexPart.@Nullable Probe[] probes = new IndexPart.Probe[fragments.size()];
      IndexType type = IndexTypes.named(index.type());
      StoredColumn first = table.columnsOf(index).getFirst();
      RoundTrips.forEach(
          files.isRemote(),
          probes.length,
          position -> {
            FragmentEntry fragment = fragments.get(position);
            StoredFile part = fragment.indexes().get(index.id());
            if (part != null) {
              probes[position] =
                  FragmentSummary.mayHold(fragment, first, domains.getFirst())
                      ? probe(type, index, fragment.rows(), files.open(part), domains)
                      : new IndexPart.Probe(0, RoaringBitmap::new);
            }
          });
      long found = 0;
      long unindexed = 0;
      for (int position = 0; position < probes.length; position++) {
        IndexPart.Probe probe = probes[position];
        if (probe == null) {
          unindexed += fragments.get(position).rows();
        } else {
          found += probe.count();
        }
      }
      double cost =
          (double) (Math.max(0, found - 1) * type.rowCost() + unindexed) / Math.max(1, rows);
      String name =
          "index "
              + Names.quoteIfNeeded(index.name())
              + " ("
              + index.type()
              + " on "
              + table.columnsOf(index).stream()
                  .map(column -> Names.quoteIfNeeded(column.name()))
                  .collect(Collectors.joining(", "))
              + ")";
      return new IndexChoice(
          cost,
          List.of(name),
          position -> {
            IndexPart.Probe probe = probes[position];
            return probe == null
                ? null
                : probe.count() == 0 ? new RoaringBitmap() : probe.rows().get();
          });
    }

    private IndexPart.Probe probe(
        IndexType type, IndexDefinition index, int rows, CheckedFile file, List<Domain> domains) {
      IndexPart part =
          file.view(
              0,
              IndexPart.class,
              _ -> type.open(file, table.columnsOf(index), index.options(), rows));
      IndexPart.Probe probe = file.reading("its keys", () -> part.probe(domains));
      return new IndexPart.Probe(probe.count(), () -> file.reading("its rows", probe.rows()));
    }

    private @Nullable IndexChoice all(List<RowFilter> terms) {
      List<IndexChoice> usable = new ArrayList<>();
      double cheapest = Double.MAX_VALUE;
      for (RowFilter term : terms) {
        IndexChoice choice = choose(term, terms);
        if (choice != null) {
          usable.add(choice);
          cheapest = Math.min(cheapest, choice.cost);
        }
      }
      if (usable.size() <= 1) {
        return usable.isEmpty() ? null : usable.getFirst();
      }
      double limit = cheapest * COST_SPREAD;
      usable.removeIf(choice -> !always && choice.cost > limit);
      return new IndexChoice(
          cheapest,
          names(usable),
          position ->
              usable.stream()
                  .map(choice -> choice.rows.apply(position))
                  .filter(Objects::nonNull)
                  .reduce((left, right) -> RoaringBitmap.and(left, right))
                  .orElse(null));
    }

    private @Nullable IndexChoice any(List<RowFilter> terms) {
      List<IndexChoice> choices = new ArrayList<>();
      double cost = 0;
      for (RowFilter term : terms) {
        IndexChoice choice = choose(term);
        if (choice == null) {
          return null;
        }
        choices.add(choice);
        cost += choice.cost;
      }
      return new IndexChoice(
          cost,
          names(choices),
          position -> {
            RoaringBitmap united = new RoaringBitmap();
            for (IndexChoice choice : choices) {
              RoaringBitmap rows = choice.rows.apply(position);
              if (rows == null) {
                return null;
              }
              united.or(rows);
            }
            return united;
          });
    }

    private static List<String> names(List<IndexChoice> choices) {
      return choices.stream().flatMap(choice -> choice.names.stream()).distinct().toList();
    }
  }
}
