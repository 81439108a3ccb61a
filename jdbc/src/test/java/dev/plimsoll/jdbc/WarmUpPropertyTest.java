package dev.plimsoll.jdbc;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WarmUpPropertyTest {
  @TempDir Path folder;

  private Connection connect(String warmUp) throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("warm_up", warmUp);
    return DriverManager.getConnection("jdbc:plimsoll:" + folder, properties);
  }

  private List<String> files() throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.map(file -> file + " " + file.toFile().length()).sorted().toList();
    }
  }

  @BeforeAll
  static void shortenTheWarmUp() {
    System.setProperty("plimsoll.warmUpSeconds", "1");
  }

  @Test
  void warmsUpWithoutTouchingTheDatabase() throws SQLException, IOException {
    try (Connection first = connect("false")) {
      first.createStatement().execute("CREATE TABLE fact AS SELECT 7 AS n");
      List<String> before = files();
      try (Connection second = connect("TRUE")) {
        assertEquals(before, files());
        assertEquals(
            List.of("7"),
            DriverFixture.lines(second.createStatement().executeQuery("FROM fact"), "n"));
      }
    }
  }

  @Test
  void isListedAndRefusesOtherValues() throws SQLException {
    assertTrue(
        Arrays.stream(new PlimsollDriver().getPropertyInfo("jdbc:plimsoll:", null))
            .anyMatch(property -> property.name.equals("warm_up")));
    assertEquals(
        "warm_up must be true or false, not 'soon'",
        assertThrows(SQLException.class, () -> connect("soon")).getMessage());
  }
}
