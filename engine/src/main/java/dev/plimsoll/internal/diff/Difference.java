package dev.plimsoll.internal.diff;

import dev.plimsoll.internal.columnar.Value;
import java.util.List;

/**
 * Rows that only one source has, or rows of both that belong together but differ.
 *
 * @param first the row in the first source, or nothing
 * @param gaps for a pair, the gap in each column
 * @param copies how many times this very difference occurs
 */
public record Difference(List<Value> first, List<Value> second, List<Gap> gaps, long copies) {
  /** Returns the largest of the gaps. */
  public Gap gap() {
    return gaps.stream().reduce(Gap.NONE, Gap::max);
  }
}
