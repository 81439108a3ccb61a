package dev.plimsoll.jdbc;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.sql.*;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A connection to a new temporary database for each test. */
abstract class DriverFixture {
  Connection connection;
  Statement statement;

  @BeforeEach
  void connect() throws SQLException {
    connection = DriverManager.getConnection("jdbc:plimsoll:");
    statement = connection.createStatement();
  }

  @AfterEach
  void disconnect() throws SQLException {
    connection.close();
  }

  /** Returns a query's result on its first row. */
  ResultSet row(String sql) throws SQLException {
    ResultSet rows = connection.createStatement().executeQuery(sql);
    assertTrue(rows.next());
    return rows;
  }

  /** Returns some columns of the rows, as text. */
  static List<String> lines(ResultSet rows, String... labels) throws SQLException {
    List<String> lines = new ArrayList<>();
    while (rows.next()) {
      StringJoiner line = new StringJoiner(" ");
      for (String label : labels) {
        line.add(rows.getString(label));
      }
      lines.add(line.toString());
    }
    return lines;
  }

  static void assertState(String state, org.junit.jupiter.api.function.Executable work) {
    SQLException failure = assertThrows(SQLException.class, work);
    assertEquals(state, failure.getSQLState(), failure.getMessage());
  }
}
