package dev.plimsoll.internal.jdbc;

import dev.plimsoll.Values;
import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Timestamp;
import org.jspecify.annotations.Nullable;

/** Reads the current row's values in the Java types that JDBC asks for. */
abstract class ValueGetters extends LabelGetters {
  /** Returns the column at the current row, or null if it is NULL there. */
  abstract @Nullable Values valuesUnlessNull(int position) throws SQLException;

  abstract int rowInBatch();

  abstract dev.plimsoll.Column column(int position);

  @Override
  public double getDouble(int position) throws SQLException {
    Values values = valuesUnlessNull(position);
    try {
      return values == null ? 0 : values.getDouble(rowInBatch());
    } catch (PlimsollException failure) {
      throw Errors.of(failure);
    }
  }

  @Override
  public long getLong(int position) throws SQLException {
    Values values = valuesUnlessNull(position);
    try {
      return values == null ? 0 : values.getLong(rowInBatch());
    } catch (PlimsollException failure) {
      throw Errors.of(failure);
    }
  }

  @Override
  public int getInt(int position) throws SQLException {
    return (int) getLong(position, Integer.SIZE);
  }

  @Override
  public short getShort(int position) throws SQLException {
    return (short) getLong(position, Short.SIZE);
  }

  @Override
  public byte getByte(int position) throws SQLException {
    return (byte) getLong(position, Byte.SIZE);
  }

  private long getLong(int position, int bits) throws SQLException {
    long value = getLong(position);
    if (value << -bits >> -bits != value) {
      throw new SQLDataException(
          "The value " + value + " does not fit " + bits + " bits",
          ErrorCode.OUT_OF_RANGE.sqlState());
    }
    return value;
  }

  @Override
  public float getFloat(int position) throws SQLException {
    Values values = valuesUnlessNull(position);
    return values == null ? 0 : Errors.translated(() -> values.getFloat(rowInBatch()));
  }

  @Override
  public boolean getBoolean(int position) throws SQLException {
    Values values = valuesUnlessNull(position);
    return values != null && Errors.translated(() -> values.getBoolean(rowInBatch()));
  }

  @Override
  public @Nullable String getString(int position) throws SQLException {
    Values values = valuesUnlessNull(position);
    return values == null ? null : values.getString(rowInBatch());
  }

  @Override
  public @Nullable Object getObject(int position) throws SQLException {
    Object value = getJava(position);
    return value == null ? null : JdbcValues.toJdbc(value, column(position).type());
  }

  @Override
  public <T> @Nullable T getObject(int position, Class<T> type) throws SQLException {
    Object value = getJava(position);
    if (value != null && !type.isInstance(value)) {
      value = JdbcValues.toJdbc(value, column(position).type());
    }
    if (value != null && !type.isInstance(value)) {
      throw new SQLDataException(
          "A " + column(position).type() + " cannot be read as a " + type.getName(),
          ErrorCode.CONVERSION.sqlState());
    }
    return type.cast(value);
  }

  private @Nullable Object getJava(int position) throws SQLException {
    Values values = valuesUnlessNull(position);
    try {
      return values == null ? null : values.get(rowInBatch());
    } catch (PlimsollException failure) {
      throw Errors.of(failure);
    }
  }

  @Override
  public @Nullable BigDecimal getBigDecimal(int position) throws SQLException {
    return getObject(position, BigDecimal.class);
  }

  @Override
  public byte @Nullable [] getBytes(int position) throws SQLException {
    return getObject(position, byte[].class);
  }

  @Override
  public @Nullable Date getDate(int position) throws SQLException {
    return getObject(position, Date.class);
  }

  @Override
  public @Nullable Timestamp getTimestamp(int position) throws SQLException {
    return getObject(position, Timestamp.class);
  }
}
