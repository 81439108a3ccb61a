package dev.plimsoll.internal.formats.parquet;

import dev.plimsoll.internal.columnar.ListVector;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.StructVector;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.Masks;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** Builds the vector of a nested column from the levels of its leaves. */
final class Assembly {
  private final Function<Node.Leaf, ColumnReader.Entries> reader;
  private final Workspace workspace;
  private final Map<Integer, ColumnReader.Entries> entriesOfLeaf = new HashMap<>();

  private Assembly(Function<Node.Leaf, ColumnReader.Entries> reader, Workspace workspace) {
    this.reader = reader;
    this.workspace = workspace;
  }

  static Vector of(
      Node column,
      int rows,
      Function<Node.Leaf, ColumnReader.Entries> reader,
      Workspace workspace) {
    return new Assembly(reader, workspace).build(column, rows, 0, 0);
  }

  /**
   * Builds a node's vector. The two levels are those of the elements of the nearest list around it:
   * an entry starts one of its rows if it repeats no deeper and is defined at least as deep.
   */
  private Vector build(Node node, int size, int repetition, int definition) {
    Node.Leaf first = node.leaves().getFirst();
    ColumnReader.Entries entries =
        entriesOfLeaf.computeIfAbsent(first.index(), _ -> reader.apply(first));
    int[] repetitions = entries.repetitions();
    int[] definitions = entries.definitions();
    long[] presence = workspace.mask(size, false);
    if (node instanceof Node.Leaf && entries.values().size() == size && entries.count() == size) {
      return entries.values();
    }
    int[] starts = workspace.ints(size + 1);
    int defined = node.definition();
    int row = 0;
    for (int entry = 0; entry < entries.count(); entry++) {
      if (repetitions[entry] <= repetition && definitions[entry] >= definition) {
        require(row < size);
        presence[row >>> 6] |= (definitions[entry] >= defined ? 1L : 0L) << row;
        starts[row++] = entry;
      }
    }
    require(row == size);
    starts[size] = entries.count();
    int present = Masks.count(presence, size);
    return switch (node) {
      case Node.Leaf _ -> {
        require(present == entries.values().size());
        yield Spread.over(presence, size, entries.values(), workspace);
      }
      case Node.Struct struct ->
          new StructVector(
              struct.type(),
              size,
              present == size ? null : presence,
              struct.members().stream()
                  .map(member -> build(member, size, repetition, definition))
                  .toList());
      case Node.Sequence list ->
          list(list, entries, starts, size, presence)
              .withPresence(present == size ? null : presence);
    };
  }

  private Vector list(
      Node.Sequence list, ColumnReader.Entries entries, int[] starts, int size, long[] presence) {
    int[] repetitions = entries.repetitions();
    int[] definitions = entries.definitions();
    int repetition = list.repetition();
    int definition = list.definition() + 1;
    long[] spans = workspace.longs(size);
    int total = 0;
    for (int row = 0; row < size; row++) {
      int length = 0;
      for (int entry = starts[row], end = starts[row + 1]; entry < end; entry++) {
        length +=
            ((repetition - repetitions[entry]) | (definitions[entry] - definition)) >>> 31 ^ 1;
      }
      if (list.type().id() == TypeId.ARRAY
          && length != list.type().length()
          && Masks.get(presence, row)) {
        throw new ContentException(
            "a list of the type " + list.type() + " has " + length + " elements");
      }
      spans[row] = Span.of(total, length);
      total += length;
    }
    return new ListVector(
        list.type(), size, null, spans, build(list.element(), total, repetition, definition));
  }

  private static void require(boolean consistent) {
    if (!consistent) {
      throw new ContentException("the levels of a nested value contradict each other");
    }
  }
}
