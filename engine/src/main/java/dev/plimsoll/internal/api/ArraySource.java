package dev.plimsoll.internal.api;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.RangeMorsels;
import dev.plimsoll.internal.scan.RowSource;
import dev.plimsoll.internal.scan.ScanRequest;
import dev.plimsoll.internal.text.Zone;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Java arrays as columns, read in place a batch at a time. */
public final class ArraySource implements RowSource {
  private static final int BATCHES_PER_MORSEL = 32;

  private final List<Field> fields = new ArrayList<>();
  private final List<?> arrays;
  private final int rows;
  private final Zone zone;

  /**
   * Takes one array for each field. Primitives and strings keep their own types. Other objects may
   * differ in type, so each is cast straight to its field's, in a session's zone.
   */
  public ArraySource(List<Field> wanted, List<?> arrays, Zone zone) {
    if (arrays.size() != wanted.size()
        || !arrays.stream().allMatch(array -> array != null && array.getClass().isArray())) {
      throw new PlimsollException(
          ErrorCode.INVALID_ARGUMENT, "Expected " + wanted.size() + " arrays, one for each column");
    }
    this.arrays = arrays;
    this.zone = zone;
    this.rows = Array.getLength(arrays.getFirst());
    for (Object array : arrays) {
      Field field = wanted.get(fields.size());
      if (Array.getLength(array) != rows) {
        throw new PlimsollException(
            ErrorCode.INVALID_ARGUMENT,
            "The array for "
                + Names.quote(field.name())
                + " has "
                + Array.getLength(array)
                + " values, but the first has "
                + rows);
      }
      DataType plain = JavaArrays.plainType(array);
      fields.add(plain == null ? field : new Field(field.name(), plain));
    }
  }

  /** Returns rows, each with a value for each field, as columns. */
  public static ArraySource ofRows(List<Field> fields, List<@Nullable Object[]> rows, Zone zone) {
    @Nullable Object[][] columns = new Object[fields.size()][rows.size()];
    for (int row = 0; row < rows.size(); row++) {
      for (int column = 0; column < columns.length; column++) {
        columns[column][row] = rows.get(row)[column];
      }
    }
    return new ArraySource(fields, Arrays.asList(columns), zone);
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
    return JavaArrays.slice(arrays.get(column), fields.get(column), from, count, zone, workspace);
  }
}
