package dev.plimsoll.internal.store.block;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.EncodedColumn;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.ListVector;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.StructVector;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.WideVector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.store.codec.Bitmap;
import dev.plimsoll.internal.store.codec.BlockInput;
import dev.plimsoll.kernels.Masks;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Values that are stored through their children: lists, structs, and the two halves of 128 bits.
 */
final class NestedBlock extends Block {
  private final @Nullable Extents lists;
  private final List<Block> children = new ArrayList<>();

  NestedBlock(BlockInput in, DataType type, int count, @Nullable Bitmap nulls, SharedParts shared) {
    super(type, nulls);
    lists = type.layout() == Layout.LIST ? new Extents(in, count) : null;
    for (DataType child : childTypes(type)) {
      children.add(parse(in, child, lists == null ? count : lists.total(), shared));
    }
  }

  /**
   * A wide value is its low half and its high half less the low one's sign. So a long decimal that
   * holds small numbers costs no more than a short one.
   */
  static List<DataType> childTypes(DataType type) {
    return type.layout() == Layout.WIDE
        ? List.of(DataType.BIGINT, DataType.BIGINT)
        : type.fields().stream().map(Field::type).toList();
  }

  @Override
  public Vector read(int from, int count, long @Nullable [] wanted, Workspace workspace) {
    long[] presence = presence(from, count, workspace);
    if (lists != null) {
      return readLists(lists.offsets(from, count, workspace), count, presence, wanted, workspace);
    }
    List<Vector> members = new ArrayList<>(children.size());
    for (Block child : children) {
      members.add(child.read(from, count, wanted, workspace));
    }
    if (type.layout() == Layout.STRUCT) {
      return new StructVector(type, count, presence, members);
    }
    long[] low = ((FixedWidthVector) members.getFirst()).longs();
    long[] high = ((FixedWidthVector) members.getLast()).longs();
    for (int row = 0; row < count; row++) {
      high[row] += low[row] >> 63;
    }
    return new WideVector(type, count, presence, high, low);
  }

  /** A struct's members are decoded when they are asked for, since most queries read few. */
  @Override
  public @Nullable EncodedColumn encoded(Slice slice, long[] wanted) {
    return type.layout() != Layout.STRUCT
        ? null
        : new BlockRows(this, slice) {
          @Override
          Vector read(long[] rows) {
            return new StructVector(type, size(), presence, new Members(slice, rows));
          }
        };
  }

  private final class Members extends AbstractList<Vector> {
    private final Slice slice;
    private final long[] rows;
    private final @Nullable Vector[] decoded = new Vector[children.size()];

    Members(Slice slice, long[] rows) {
      this.slice = slice;
      this.rows = rows;
    }

    @Override
    public Vector get(int index) {
      Vector member = decoded[index];
      if (member == null) {
        member = slice.reading(() -> read(children.get(index)));
        decoded[index] = member;
      }
      return member;
    }

    private Vector read(Block child) {
      EncodedColumn struct = child instanceof NestedBlock ? child.encoded(slice, rows) : null;
      return struct != null
          ? struct.decode(rows, slice.workspace())
          : child.read(slice.from(), slice.count(), rows, slice.workspace());
    }

    @Override
    public int size() {
      return decoded.length;
    }
  }

  private Vector readLists(
      long[] offsets,
      int count,
      long @Nullable [] presence,
      long @Nullable [] wanted,
      Workspace workspace) {
    long[] spans = Extents.spans(offsets, count, workspace);
    for (int row = 0; type.id() == TypeId.ARRAY && row < count; row++) {
      BlockInput.require(
          Span.length(spans[row]) == type.length()
              || (presence != null && !Masks.get(presence, row)));
    }
    int size = (int) (offsets[count] - offsets[0]);
    long[] elements = Extents.contents(offsets, count, wanted, workspace);
    return new ListVector(
        type,
        count,
        presence,
        spans,
        size == 0
            ? Vectors.nulls(type.element(), 0, workspace)
            : children.getFirst().read((int) offsets[0], size, elements, workspace));
  }

  @Override
  public String describe() {
    return children.stream()
        .map(Block::describe)
        .collect(
            Collectors.joining(", ", type.layout().name().toLowerCase(Locale.ROOT) + "(", ")"));
  }
}
