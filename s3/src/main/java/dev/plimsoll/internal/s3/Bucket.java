package dev.plimsoll.internal.s3;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.CanIgnoreReturnValue;
import dev.plimsoll.internal.formats.io.Input;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.utils.Md5Utils;

/** The requests to one bucket. Each is retried, and fails with an error that names its URL. */
record Bucket(Server server, String name) {
  static final int FORBIDDEN = 403;
  static final int NOT_FOUND = 404;
  static final int PRECONDITION_FAILED = 412;
  private static final int RANGE_NOT_SATISFIABLE = 416;

  /** The metadata by which a writer knows its own object after a lost reply. */
  static final String WRITER = "plimsoll-writer";

  /** An object, or in a listing a folder, whose key ends with a slash. */
  record Entry(long size, String etag, Instant modified) {
    static final Entry FOLDER = new Entry(0, "", Instant.EPOCH);
  }

  /** What the server refused with. Its own text is left out, because it can echo credentials. */
  static final class Refusal extends IOException {
    private static final long serialVersionUID = 1;
    final int status;

    Refusal(int status, String reason) {
      super(reason);
      this.status = status;
    }
  }

  S3Client client() {
    return server.client;
  }

  String url(String key) {
    return "s3://" + name + (key.isEmpty() ? "" : "/" + key);
  }

  /** Returns null if there is no such object. */
  @Nullable Entry head(String key) {
    HeadObjectResponse found = headers(key);
    return found == null
        ? null
        : new Entry(found.contentLength(), found.eTag(), found.lastModified());
  }

  /** Returns an object's {@link #WRITER}, which may be empty, or null if there is no object. */
  @Nullable String writerOf(String key) {
    HeadObjectResponse found = headers(key);
    return found == null ? null : found.metadata().getOrDefault(WRITER, "");
  }

  private @Nullable HeadObjectResponse headers(String key) {
    try {
      return call("read", key, () -> client().headObject(head -> head.bucket(name).key(key)));
    } catch (PlimsollException failure) {
      if (status(failure) == NOT_FOUND) {
        return null;
      }
      throw failure;
    }
  }

  byte[] get(String key) {
    return call(
        "read",
        key,
        () ->
            client()
                .getObject(
                    get -> get.bucket(name).key(key),
                    (reply, body) -> {
                      Long length = reply.contentLength();
                      return length == null ? body.readAllBytes() : readFully(body, length);
                    }));
  }

  /**
   * Hands a range of an object of a known size to a reader, again if the reply is cut off.
   *
   * @param etag null for an object that is never replaced
   */
  <T> T get(
      String key,
      long size,
      @Nullable String etag,
      Input.Range range,
      Function<AbortableInputStream, T> reader) {
    String bytes = range.offset() + "-" + (range.offset() + range.length() - 1);
    Optional<T> result;
    try {
      result =
          call(
              "read",
              key,
              () ->
                  client()
                      .getObject(
                          get -> get.bucket(name).key(key).ifMatch(etag).range("bytes=" + bytes),
                          (reply, body) -> {
                            boolean expected =
                                reply.contentRange() == null
                                    ? range.length() == size
                                        && Objects.equals(reply.contentLength(), size)
                                    : reply.contentRange().equals("bytes " + bytes + "/" + size);
                            if (expected && (etag == null || isSameTag(etag, reply.eTag()))) {
                              return Optional.of(reader.apply(body));
                            }
                            body.abort();
                            return Optional.empty();
                          }));
    } catch (PlimsollException failure) {
      if (status(failure) != PRECONDITION_FAILED && status(failure) != RANGE_NOT_SATISFIABLE) {
        throw failure;
      }
      result = Optional.empty();
    }
    return result.orElseThrow(
        () ->
            Input.damaged(
                url(key),
                etag == null
                    ? "it does not have " + size + " bytes"
                    : "it changed while it was being read",
                null));
  }

  /** Some servers quote a tag in one kind of reply and not in another. */
  private static boolean isSameTag(String expected, @Nullable String found) {
    return found != null && expected.replace("\"", "").equals(found.replace("\"", ""));
  }

  static byte[] readFully(InputStream body, long length) {
    byte[] bytes = new byte[Math.toIntExact(length)];
    readFully(body, bytes, bytes.length);
    return bytes;
  }

  static void readFully(InputStream body, byte[] bytes, int length) {
    try {
      if (body.readNBytes(bytes, 0, length) < length) {
        throw new IOException("the reply was cut off");
      }
    } catch (IOException e) {
      throw RetryableException.create("The body was not read", e);
    }
  }

  /**
   * Lists the keys with a prefix, through all pages.
   *
   * @param deep false to stop at the next slash, and give folders
   */
  NavigableMap<String, Entry> list(String prefix, boolean deep, @Nullable String after) {
    NavigableMap<String, Entry> entries = new TreeMap<>();
    ListObjectsV2Request request = listing(prefix, deep).startAfter(after).build();
    return call(
        "list",
        prefix,
        () -> {
          client().listObjectsV2Paginator(request).forEach(page -> collect(page, entries));
          return entries;
        });
  }

  /** Lists a folder, or returns null if that takes more than one request. */
  @Nullable NavigableMap<String, Entry> listIfShort(String prefix) {
    ListObjectsV2Response page =
        call("list", prefix, () -> client().listObjectsV2(listing(prefix, false).build()));
    NavigableMap<String, Entry> entries = new TreeMap<>();
    collect(page, entries);
    return Boolean.TRUE.equals(page.isTruncated()) ? null : entries;
  }

  /** A page may be empty and still not the last. */
  boolean anyStartsWith(String prefix) {
    ListObjectsV2Request request = listing(prefix, true).maxKeys(1).build();
    return call(
        "list",
        prefix,
        () -> client().listObjectsV2Paginator(request).contents().iterator().hasNext());
  }

  /** Without URL encoding, XML cannot carry every key. The SDK decodes them. */
  private ListObjectsV2Request.Builder listing(String prefix, boolean deep) {
    return ListObjectsV2Request.builder()
        .bucket(name)
        .prefix(prefix)
        .delimiter(deep ? null : "/")
        .encodingType(EncodingType.URL);
  }

  private static void collect(ListObjectsV2Response page, Map<String, Entry> entries) {
    page.contents()
        .forEach(
            each ->
                entries.put(each.key(), new Entry(each.size(), each.eTag(), each.lastModified())));
    page.commonPrefixes().forEach(each -> entries.put(each.prefix(), Entry.FOLDER));
  }

  void put(String key, byte[] content, int length) {
    call(
        "write",
        key,
        () -> client().putObject(putting(key, content, length).build(), body(content, length)));
  }

  PutObjectRequest.Builder putting(String key, byte[] content, int length) {
    return PutObjectRequest.builder().bucket(name).key(key).contentMD5(md5(content, length));
  }

  static RequestBody body(byte[] content, int length) {
    return RequestBody.fromContentProvider(
        () -> new ByteArrayInputStream(content, 0, length), length, "application/octet-stream");
  }

  static String md5(byte[] content, int length) {
    try {
      return Base64.getEncoder()
          .encodeToString(Md5Utils.computeMD5Hash(new ByteArrayInputStream(content, 0, length)));
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  void delete(String key) {
    call("delete", key, () -> client().deleteObject(delete -> delete.bucket(name).key(key)));
  }

  /** Runs requests, and reports a failure as one to {@code verb} a key. */
  @CanIgnoreReturnValue
  <T> T call(String verb, String key, Supplier<T> request) {
    try {
      return request.get();
    } catch (S3Exception failure) {
      String code =
          failure.awsErrorDetails() == null ? null : failure.awsErrorDetails().errorCode();
      Refusal refusal = new Refusal(failure.statusCode(), reason(failure.statusCode(), code));
      throw new PlimsollException(
          refusal.status == NOT_FOUND ? ErrorCode.FILE_NOT_FOUND : ErrorCode.IO,
          "Cannot " + verb + " '" + url(key) + "': " + refusal.getMessage(),
          refusal);
    } catch (SdkException
        | UncheckedIOException
        | IllegalArgumentException
        | IllegalStateException failure) {
      if (failure instanceof AbortedException || Thread.currentThread().isInterrupted()) {
        throw new PlimsollException(ErrorCode.CANCELLED, "The thread was interrupted");
      }
      throw new PlimsollException(
          ErrorCode.IO, "Cannot " + verb + " '" + url(key) + "': " + reason(failure));
    }
  }

  /** Returns the HTTP status behind a failure, or 0 if there was no reply. */
  static int status(PlimsollException failure) {
    return failure.getCause() instanceof Refusal refusal ? refusal.status : 0;
  }

  /** Returns whether a write that failed so may have been made, or may still be. */
  static boolean isUndecided(PlimsollException failure) {
    return status(failure) == 0 || status(failure) >= 500;
  }

  private static String reason(int status, @Nullable String code) {
    String detail =
        (code != null && code.matches("[A-Za-z]{1,64}") ? code + ", " : "") + "HTTP " + status;
    return switch (status) {
      case NOT_FOUND -> "NoSuchBucket".equals(code) ? "no such bucket" : "no such file or folder";
      case FORBIDDEN -> "permission denied (" + detail + ")";
      default -> "the server refused (" + detail + ")";
    };
  }

  /** The SDK's messages can quote settings and the output of a credential process. */
  private static String reason(RuntimeException failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof IOException network) {
        return "the connection failed (" + network + ")";
      }
    }
    return String.valueOf(failure.getMessage()).toLowerCase(Locale.ROOT).contains("credentials")
        ? "no AWS credentials were found. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE"
        : "the request could not be made, or its reply not understood. Check the AWS settings";
  }
}
