package dev.plimsoll.jdbc;

import dev.plimsoll.internal.exec.Settings;
import dev.plimsoll.internal.jdbc.JdbcConnection;
import dev.plimsoll.internal.session.Version;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The driver for {@code jdbc:plimsoll:FOLDER}, and {@code jdbc:plimsoll:} for a temporary database.
 * A connection property with the name of a setting, such as {@code threads}, sets it.
 */
public final class PlimsollDriver implements Driver {
  private static final String PREFIX = "jdbc:plimsoll:";

  static {
    try {
      DriverManager.registerDriver(new PlimsollDriver());
    } catch (SQLException failure) {
      throw new ExceptionInInitializerError(failure);
    }
  }

  @Override
  public @Nullable Connection connect(String url, @Nullable Properties properties)
      throws SQLException {
    return acceptsURL(url)
        ? JdbcConnection.open(
            url, url.substring(PREFIX.length()), properties == null ? new Properties() : properties)
        : null;
  }

  @Override
  public boolean acceptsURL(@Nullable String url) throws SQLException {
    if (url == null) {
      throw new SQLException("The URL is null", "08001");
    }
    return url.startsWith(PREFIX);
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties properties) {
    return Settings.NAMES.stream()
        .map(
            name ->
                new DriverPropertyInfo(
                    name, properties == null ? null : properties.getProperty(name)))
        .toArray(DriverPropertyInfo[]::new);
  }

  @Override
  public int getMajorVersion() {
    return Version.major();
  }

  @Override
  public int getMinorVersion() {
    return Version.minor();
  }

  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw new SQLFeatureNotSupportedException("Plimsoll logs through System.Logger");
  }
}
