package dev.plimsoll.internal.formats.io;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ServiceLoader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses what users write for a file or a folder, so that no URL is taken for a relative path. */
public final class Locations {
  private static final Pattern FILE_URL =
      Pattern.compile("(?is)file:(?://(?:localhost)?|(?!//))(/.*)");

  /**
   * A name such as {@code run:1.csv} is local, so a scheme needs a slash after it unless it is a
   * well-known one. A single letter is a drive.
   */
  private static final Pattern URL =
      Pattern.compile(
          "(?i)[a-z][a-z0-9+.-]+(:[a-z0-9+.:-]*)?:[/\\\\]"
              + "|(dbfs|hdfs|s3[an]?|gs|abfss?|wasbs?|https?):");

  private static final Pattern S3_URL = Pattern.compile("(?i)s3[an]?://");

  /** A user name and a password, a presigned URL's signature, or a key among the parameters. */
  private static final Pattern SECRET =
      Pattern.compile(
          "(?i)([a-z0-9]://|s3[an]?:/)([^/@'\\s]*+@|[^/:@'\\s]*+:[^@'\\s]{0,256}+@)"
              + "|[?&](X-Amz-|(AWSAccessKeyId|Signature|s3_secret_access_key|s3_session_token)=)");

  /** How other engines take credentials, which users will try here. */
  private static final Pattern SECRET_IN_SQL =
      Pattern.compile(
          "(?i)(secret_access_key|(s3|aws)_session_token)\\b"
              + "|\\bCREATE\\s++(OR\\s++REPLACE\\s++)?(\\w++\\s++)?SECRET\\s*+(\\w++\\s*+)?\\(\\s*+(TYPE|KEY_ID|SECRET|PROVIDER)\\b");

  private static final Pattern S3_URL_IN_SQL = Pattern.compile("(?i)s3[an]?://[^'\"\\s]*+");

  private static final Path AT_START = Path.of("");

  private static volatile Path workingFolder = AT_START;

  private Locations() {}

  /**
   * Says where relative paths start, for a host such as Python that changes the process's working
   * folder. Java assumes that it never changes.
   */
  public static void setWorkingFolder(Path folder) {
    workingFolder = folder.equals(AT_START.toAbsolutePath()) ? AT_START : folder;
  }

  /** Returns whether a text names something in a bucket. */
  public static boolean isRemote(String text) {
    return text.length() > 1 && text.charAt(1) == '3' && S3_URL.matcher(text).lookingAt();
  }

  /** Returns whether a text holds credentials, and so must not be shown or kept. */
  public static boolean holdsSecret(String text) {
    return SECRET.matcher(text).find() || SECRET_IN_SQL.matcher(text).find();
  }

  /** Fails if SQL that is to be stored has a bucket's URL with credentials, even one not opened. */
  public static void requireStorable(String sql) {
    S3_URL_IN_SQL.matcher(sql).results().forEach(url -> requireNoSecret(url.group()));
  }

  private static void requireNoSecret(String url) {
    if (SECRET.matcher(url).find()) {
      throw new PlimsollException(
          ErrorCode.INVALID_ARGUMENT,
          "A URL cannot hold credentials. Write s3://bucket/key, and set AWS_ACCESS_KEY_ID and"
              + " AWS_SECRET_ACCESS_KEY or AWS_PROFILE");
    }
  }

  private static RemotePath remote(String url) {
    requireNoSecret(url);
    return ServiceLoader.load(RemotePath.Provider.class, Locations.class.getClassLoader())
        .findFirst()
        .orElseThrow(
            () ->
                new PlimsollException(
                    ErrorCode.UNSUPPORTED,
                    "Cannot open '" + url + "': add dev.plimsoll:plimsoll-s3 to the class path"))
        .parse(url);
  }

  /** Returns a path or a pattern as it is, and a {@code file:} URL as its path. Others fail. */
  public static String local(String text) {
    Matcher file = FILE_URL.matcher(text);
    if (file.matches()) {
      return percentDecode(file.group(1));
    }
    if (URL.matcher(text).lookingAt()) {
      requireNoSecret(text);
      throw new PlimsollException(
          ErrorCode.UNSUPPORTED,
          "'"
              + text
              + "' is a URL that is not supported here. For a local name, write ./ before it");
    }
    return text;
  }

  /** Returns the path of {@link #local}, or a {@link RemotePath}. */
  public static Path path(String text) {
    if (isRemote(text)) {
      return remote(text);
    }
    try {
      return workingFolder.resolve(local(text));
    } catch (InvalidPathException e) {
      throw new PlimsollException(
          ErrorCode.INVALID_ARGUMENT,
          "The path '" + text + "' is not valid here: " + e.getReason(),
          e);
    }
  }

  /** A plus sign stays, and so does a percent sign that starts no escape. */
  public static String percentDecode(String text) {
    return URLDecoder.decode(
        text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), StandardCharsets.UTF_8);
  }
}
