package dev.plimsoll.internal.exec;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.domain.DomainMatcher;
import java.util.function.Supplier;

/** A runtime filter that follows a domain as it shrinks. It tests values in their encoding. */
public record DomainFilter(Supplier<Domain> source) implements RuntimeFilter {
  @Override
  public Test newTest() {
    return new Test() {
      private Domain domain = Domain.ALL;
      private DomainMatcher matcher = new DomainMatcher(Domain.ALL);

      @Override
      public long[] select(Batch batch, int column, Workspace workspace) {
        Domain latest = source.get();
        if (!latest.equals(domain)) {
          domain = latest;
          matcher = new DomainMatcher(latest);
        }
        return matcher.select(batch, column, workspace);
      }
    };
  }
}
