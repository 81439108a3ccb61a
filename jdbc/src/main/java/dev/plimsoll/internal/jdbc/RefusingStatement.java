package dev.plimsoll.internal.jdbc;

import java.sql.SQLException;
import java.sql.Statement;

/** The parts of {@link Statement} that need generated keys or named cursors. */
abstract class RefusingStatement implements Statement, Unwrappable {
  @Override
  public void setCursorName(String name) throws SQLException {
    throw Errors.unsupported("setCursorName");
  }

  @Override
  public int executeUpdate(String sql, int[] columnIndexes) throws SQLException {
    throw Errors.unsupported("executeUpdate");
  }

  @Override
  public int executeUpdate(String sql, String[] columnNames) throws SQLException {
    throw Errors.unsupported("executeUpdate");
  }

  @Override
  public boolean execute(String sql, int[] columnIndexes) throws SQLException {
    throw Errors.unsupported("execute");
  }

  @Override
  public boolean execute(String sql, String[] columnNames) throws SQLException {
    throw Errors.unsupported("execute");
  }
}
