package dev.plimsoll.internal.exec.sort;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.domain.DomainMatcher;
import dev.plimsoll.internal.domain.Key;
import dev.plimsoll.internal.sort.SortColumn;
import dev.plimsoll.kernels.Comparison;
import dev.plimsoll.kernels.Masks;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** The k-th best row so far. No row that sorts after it can be in the result. */
final class TopKThreshold {
  private final List<SortColumn> terms;
  private final List<Vector> values = new ArrayList<>();
  private final long sequence;

  /**
   * The domains of the values before the threshold's and equal to it, up to the first nested key.
   */
  private final List<Domain> before = new ArrayList<>();

  private final List<Domain> equal = new ArrayList<>();

  /** Whether a later row that passes all {@link #equal} domains may still come first. */
  private boolean tiesMayWin;

  /**
   * Copies the keys of a row.
   *
   * @param terms terms that compare by value
   * @param sequence the row's place in the input
   */
  TopKThreshold(List<SortColumn> terms, IntFunction<Vector> columns, int row, long sequence) {
    this.terms = terms;
    this.sequence = sequence;
    for (SortColumn term : terms) {
      values.add(Value.of(columns.apply(term.column()), row).vector());
    }
    for (int i = 0; i < terms.size(); i++) {
      Vector value = values.get(i);
      if (value.type().isNested()) {
        tiesMayWin = true;
        break;
      }
      SortColumn term = terms.get(i);
      if (value.isNull(0)) {
        before.add(term.nullsFirst() ? Domain.NONE : Domain.NOT_NULL);
        equal.add(Domain.ONLY_NULL);
      } else {
        Key key = Key.of(value, 0);
        before.add(
            Domain.compare(term.descending() ? Comparison.GREATER : Comparison.LESS, key)
                .withNull(term.nullsFirst()));
        equal.add(Domain.compare(Comparison.EQUAL, key));
        tiesMayWin |= value.type().isFloat() && key.equals(Key.ofRaw(value.type(), 0));
      }
    }
  }

  /** Returns the values of the first key that a row of the result may have. */
  Domain firstKeyDomain() {
    return before.isEmpty() ? Domain.ALL : before.getFirst().union(equal.getFirst());
  }

  boolean isBefore(TopKThreshold other) {
    int sign = 0;
    for (int i = 0; sign == 0 && i < terms.size(); i++) {
      sign = terms.get(i).compare(values.get(i), 0, other.values.get(i), 0);
    }
    return sign == 0 ? sequence < other.sequence : sign < 0;
  }

  /** Drops rows after a threshold. Each thread has its own. */
  final class Filter {
    private final DomainMatcher firstKey = new DomainMatcher(firstKeyDomain());

    private final List<DomainMatcher> beforeMatchers =
        before.stream().map(DomainMatcher::new).toList();
    private final List<DomainMatcher> equalMatchers =
        equal.stream().map(DomainMatcher::new).toList();

    boolean isOf(TopKThreshold threshold) {
      return TopKThreshold.this.equals(threshold);
    }

    /** Narrows a batch, whose rows have places in the input from {@code firstSequence} on. */
    void narrow(Batch batch, long firstSequence, Workspace workspace) {
      if (before.isEmpty()) {
        return;
      }
      int size = batch.size();
      batch.narrow(firstKey.select(batch, terms.getFirst().column(), workspace));
      // A few rows are cheaper to sort than to test again.
      if (batch.selectedCount() <= size / 64) {
        return;
      }
      long[] kept = workspace.mask(size, false);
      long[] tied = batch.selection();
      for (int i = 0; i < before.size() && !Masks.isEmpty(tied, size); i++) {
        Vector column = batch.column(terms.get(i).column());
        Masks.or(kept, beforeMatchers.get(i).select(column, tied, workspace), size, kept);
        tied = equalMatchers.get(i).select(column, tied, workspace);
      }
      batch.narrow(
          tiesMayWin || firstSequence <= sequence ? Masks.or(kept, tied, size, kept) : kept);
    }
  }
}
