package dev.plimsoll.internal.exec.stream;

import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.exec.Operator;
import dev.plimsoll.internal.exec.parallel.Stages;
import dev.plimsoll.internal.scan.Morsels;
import java.util.List;
import java.util.function.Supplier;

/** UNION ALL: each input's stages in turn, opening an input only when its turn comes. */
public record UnionOperator(List<Operator> inputs) implements Operator {
  @Override
  public void restrict(int output, Supplier<Domain> domain) {
    inputs.forEach(input -> input.restrict(output, domain));
  }

  @Override
  public Morsels open() {
    return from(0);
  }

  private Morsels from(int input) {
    return Stages.concat(
        inputs.get(input).open(), () -> input + 1 < inputs.size() ? from(input + 1) : null);
  }
}
