package dev.plimsoll.internal.api;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.RangeMorsels;
import dev.plimsoll.internal.scan.RowSource;
import dev.plimsoll.internal.scan.ScanRequest;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;

/** Java arrays as columns. Primitives and strings are read in place, a batch at a time. */
public final class ArraySource implements RowSource {
  private static final int BATCHES_PER_MORSEL = 64;

  private final List<Field> fields = new ArrayList<>();
  private final List<Object> columns = new ArrayList<>();
  private final int rows;

  public ArraySource(List<Object> arrays) {
    if (arrays.isEmpty() || !arrays.stream().allMatch(array -> array.getClass().isArray())) {
      throw new PlimsollException(
          ErrorCode.INVALID_ARGUMENT, "Appending takes one array for each column");
    }
    rows = Array.getLength(arrays.getFirst());
    for (Object array : arrays) {
      String name = "array " + (fields.size() + 1);
      if (Array.getLength(array) != rows) {
        throw new PlimsollException(
            ErrorCode.INVALID_ARGUMENT,
            "Array "
                + (fields.size() + 1)
                + " has "
                + Array.getLength(array)
                + " values, but the first has "
                + rows);
      }
      DataType plain = JavaInput.plainType(array);
      columns.add(plain != null ? array : JavaInput.vector(array));
      fields.add(new Field(name, plain != null ? plain : ((Vector) columns.getLast()).type()));
    }
  }

  @Override
  public List<Field> fields() {
    return fields;
  }

  @Override
  public String describe() {
    return "Java arrays";
  }

  @Override
  public long estimatedRows() {
    return rows;
  }

  @Override
  public Morsels scan(ScanRequest request) {
    return RangeMorsels.of(
        rows,
        request.batchRows(),
        BATCHES_PER_MORSEL,
        request.kernels(),
        (from, count, workspace) ->
            new Batch(
                count,
                workspace.mask(count, true),
                request.columns().size(),
                (column, _) -> slice(request.columns().get(column), (int) from, count, workspace)));
  }

  private Vector slice(int column, int from, int count, Workspace workspace) {
    return columns.get(column) instanceof Vector vector
        ? Vectors.slice(vector, from, count, workspace)
        : JavaInput.slice(columns.get(column), fields.get(column).type(), from, count, workspace);
  }
}
