package dev.plimsoll.internal.exec.subquery;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.hash.GroupHashTable;
import dev.plimsoll.internal.exec.hash.KeyHashing;
import dev.plimsoll.internal.scan.BatchStream;
import dev.plimsoll.kernels.Kernels;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** IN over a subquery's rows, in three-valued logic. */
final class InSubquery implements SubqueryResult {
  /** Projections are kept until they have this many rows for each candidate. */
  private static final int KEPT_PROJECTIONS = 16;

  private final GroupHashTable table;
  private final Vector[] candidates;

  /** The candidates, by the columns in which they have values. */
  private final Map<BitSet, int[]> byPattern;

  private final boolean hasNull;

  /** The candidates of one pattern, in some of its columns. */
  private record Projection(BitSet pattern, BitSet columns) {}

  private final Map<Projection, GroupHashTable> projections = new ConcurrentHashMap<>();
  private final AtomicLong projectedRows = new AtomicLong();

  InSubquery(List<DataType> types, BatchStream rows) {
    table = new GroupHashTable(types);
    Workspace workspace = new Workspace(Kernels.scalar());
    for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
      workspace.reset();
      table.insert(
          batch.columns().toArray(Vector[]::new), batch.size(), batch.selection(), workspace);
    }
    candidates = table.keys();
    byPattern = split(candidates, IntStream.range(0, table.size()).toArray());
    hasNull = byPattern.keySet().stream().anyMatch(pattern -> pattern.cardinality() < types.size());
  }

  @Override
  public Vector apply(Vector[] operands, int size, long[] rows, Workspace workspace) {
    long[] complete = rows;
    for (Vector operand : operands) {
      complete = Vectors.present(operand, complete, workspace);
    }
    int[] ids = table.lookup(operands, size, complete, workspace);
    long[] found = workspace.mask(size);
    long[] known = workspace.mask(size, true);
    workspace
        .kernels()
        .inRange(
            LaneOrder.SIGNED,
            KeyHashing.longsOf(ids, size, workspace).longs(),
            0,
            Long.MAX_VALUE,
            size,
            found);
    long[] open = Masks.andNot(rows, hasNull ? found : complete, size, workspace.mask(size));
    int[] listed = new int[Masks.count(open, size)];
    Masks.toRows(open, size, listed);
    split(operands, listed)
        .forEach((pattern, alike) -> clearUnknown(operands, pattern, alike, known));
    return Vectors.booleans(found, size, known, workspace);
  }

  /** Divides some rows by the columns in which they have values. */
  private static Map<BitSet, int[]> split(Vector[] columns, int[] rows) {
    Map<BitSet, int[]> parts = rows.length == 0 ? Map.of() : Map.of(new BitSet(), rows);
    for (int column = 0; column < columns.length; column++) {
      Vector values = columns[column];
      Map<BitSet, int[]> finer = new HashMap<>();
      for (Map.Entry<BitSet, int[]> part : parts.entrySet()) {
        int[] all = part.getValue();
        int[] absent =
            values.presence() == null
                ? new int[0]
                : Arrays.stream(all).filter(values::isNull).toArray();
        if (absent.length > 0) {
          finer.put(part.getKey(), absent);
        }
        if (absent.length < all.length) {
          BitSet pattern = (BitSet) part.getKey().clone();
          pattern.set(column);
          finer.put(
              pattern,
              absent.length == 0
                  ? all
                  : Arrays.stream(all).filter(row -> !values.isNull(row)).toArray());
        }
      }
      parts = finer;
    }
    return parts;
  }

  /** Clears the rows of one pattern from which a candidate differs only where either is NULL. */
  private void clearUnknown(Vector[] operands, BitSet pattern, int[] rows, long[] known) {
    Workspace workspace = Workspace.unpooled();
    for (BitSet other : byPattern.keySet()) {
      BitSet both = (BitSet) pattern.clone();
      both.and(other);
      if (both.isEmpty()) {
        Arrays.stream(rows).forEach(row -> Masks.clear(known, row));
        return;
      }
      if (both.cardinality() < operands.length) {
        Vector[] sought = KeyHashing.gather(pick(operands, both), rows, rows.length, workspace);
        int[] ids = tableOf(new Projection(other, both)).lookup(sought, rows.length, workspace);
        for (int i = 0; i < rows.length; i++) {
          known[rows[i] >>> 6] &= ~((long) (~ids[i] >>> 31) << rows[i]);
        }
      }
    }
  }

  private GroupHashTable tableOf(Projection projection) {
    GroupHashTable kept = projections.get(projection);
    if (kept != null) {
      return kept;
    }
    return projectedRows.get() < (long) KEPT_PROJECTIONS * table.size()
        ? projections.computeIfAbsent(projection, this::project)
        : project(projection);
  }

  private GroupHashTable project(Projection projection) {
    int[] ids = requireNonNull(byPattern.get(projection.pattern));
    Vector[] columns = pick(candidates, projection.columns);
    GroupHashTable projected =
        new GroupHashTable(Arrays.stream(columns).map(Vector::type).toList());
    Workspace workspace = Workspace.unpooled();
    projected.insert(KeyHashing.gather(columns, ids, ids.length, workspace), ids.length, workspace);
    projectedRows.addAndGet(ids.length);
    return projected;
  }

  private static Vector[] pick(Vector[] columns, BitSet wanted) {
    return wanted.stream().mapToObj(column -> columns[column]).toArray(Vector[]::new);
  }
}
