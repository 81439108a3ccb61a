package dev.plimsoll.internal.exec.group;

import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.Workers;

/** Computes a {@link GroupSpec} from the rows of several threads. */
interface Grouping {
  static Grouping of(GroupSpec spec, Execution execution) {
    return spec.keyTypes().stream().anyMatch(type -> type.layout() == Layout.STRUCT)
        ? new StructKeyGrouping(spec, execution)
        : new HashAggregation(spec, execution);
  }

  /** Returns the sink of one more thread. */
  Workers.Sink newSink();

  /** Returns the groups, once every sink has had its rows. */
  Morsels finish();
}
