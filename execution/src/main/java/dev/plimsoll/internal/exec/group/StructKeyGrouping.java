package dev.plimsoll.internal.exec.group;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.StructVector;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.internal.scan.WrappedMorsels;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Groups by the members of struct keys, as in {@code count(DISTINCT (a, b))}, since hash tables
 * take plain keys many times faster. Each struct also gives a key that is NULL where it is.
 */
final class StructKeyGrouping implements Grouping {
  private final GroupSpec spec;
  private final Execution execution;
  private final List<DataType> leaves = new ArrayList<>();

  /** The input columns that the calls read. They follow the leaves. */
  private final List<Integer> carried = new ArrayList<>();

  private final Grouping flat;

  StructKeyGrouping(GroupSpec spec, Execution execution) {
    this.spec = spec;
    this.execution = execution;
    spec.keyTypes().forEach(this::addLeaves);
    flat =
        new HashAggregation(
            new GroupSpec(
                IntStream.range(0, leaves.size()).boxed().toList(),
                leaves,
                spec.calls().stream().map(this::carry).toList()),
            execution);
  }

  private void addLeaves(DataType type) {
    if (type.layout() == Layout.STRUCT) {
      leaves.add(DataType.BOOLEAN);
      type.fields().forEach(field -> addLeaves(field.type()));
    } else {
      leaves.add(type);
    }
  }

  private GroupSpec.Call carry(GroupSpec.Call call) {
    return new GroupSpec.Call(
        call.function(),
        call.arguments().stream().map(this::carry).toList(),
        call.guards().stream()
            .map(guard -> new GroupSpec.Guard(carry(guard.column()), guard.raw()))
            .toList());
  }

  private int carry(int column) {
    if (!carried.contains(column)) {
      carried.add(column);
    }
    return leaves.size() + carried.indexOf(column);
  }

  @Override
  public Workers.Sink newSink() {
    Workers.Sink sink = flat.newSink();
    Workspace workspace = execution.newWorkspace();
    return new Workers.Sink() {
      @Override
      public void accept(Batch batch) {
        workspace.reset();
        List<Vector> keys = new ArrayList<>();
        spec.keys().forEach(key -> takeApart(batch.column(key), keys, workspace));
        sink.accept(
            new Batch(batch.size(), batch.selection(), keys)
                .withColumns(carried.size(), index -> batch.column(carried.get(index))));
      }

      @Override
      public void endMorsel() {
        sink.endMorsel();
      }
    };
  }

  private static void takeApart(Vector key, List<Vector> out, Workspace workspace) {
    if (!(key instanceof StructVector struct)) {
      out.add(key);
      return;
    }
    long[] presence = struct.presence();
    long[] zeros = workspace.longs(key.size());
    Arrays.fill(zeros, 0, key.size(), 0);
    out.add(new FixedWidthVector(DataType.BOOLEAN, key.size(), presence, zeros));
    for (Vector member : struct.members()) {
      takeApart(
          presence == null
              ? member
              : member.withPresence(Vectors.present(member, presence, workspace)),
          out,
          workspace);
    }
  }

  @Override
  public Morsels finish() {
    return WrappedMorsels.map(
        flat.finish(), execution::newWorkspace, () -> (groups, _) -> withStructs(groups));
  }

  private Batch withStructs(Batch groups) {
    Iterator<Vector> parts = IntStream.range(0, leaves.size()).mapToObj(groups::column).iterator();
    List<Vector> keys = spec.keyTypes().stream().map(type -> assemble(type, parts)).toList();
    return new Batch(groups.size(), groups.selection(), keys)
        .withColumns(spec.calls().size(), call -> groups.column(leaves.size() + call));
  }

  private static Vector assemble(DataType type, Iterator<Vector> parts) {
    Vector first = parts.next();
    return type.layout() == Layout.STRUCT
        ? new StructVector(
            type,
            first.size(),
            first.presence(),
            type.fields().stream().map(field -> assemble(field.type(), parts)).toList())
        : first;
  }
}
