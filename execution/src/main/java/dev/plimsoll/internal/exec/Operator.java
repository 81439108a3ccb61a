package dev.plimsoll.internal.exec;

import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.scan.Morsels;
import java.util.function.Supplier;

/** One running node of a plan. It is opened once; {@link Execution#own} releases what it holds. */
public interface Operator {
  /**
   * Does the work that needs a whole input, such as building a hash table, and returns the rows.
   */
  Morsels open();

  /**
   * Pushes down a dynamic filter, before the operator is opened: the consumer discards rows whose
   * value in this output is outside the domain. The domain may shrink while rows are read.
   * Operators pass it towards the scans where that changes no other row, and may ignore it.
   */
  default void restrict(int output, Supplier<Domain> domain) {}

  /**
   * Pushes down a runtime filter on an output, before the operator is opened. Returns whether an
   * operator with costly work, here or below, will apply it to its input.
   */
  default boolean pushFilter(int output, RuntimeFilter runtimeFilter) {
    return false;
  }
}
