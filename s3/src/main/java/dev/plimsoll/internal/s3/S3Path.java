package dev.plimsoll.internal.s3;

import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.formats.io.Input;
import dev.plimsoll.internal.formats.io.ObjectStore;
import dev.plimsoll.internal.formats.io.RemotePath;
import dev.plimsoll.internal.formats.io.Upload;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A key as a path. A folder is a prefix that some key has. Dots mean nothing special. */
final class S3Path implements RemotePath {
  /** Objects that were found earlier. It has all in a folder, or with {@code deep} all below it. */
  record Listing(
      @Nullable String prefix, boolean deep, NavigableMap<String, Bucket.Entry> entries) {
    boolean covers(String key) {
      return prefix != null
          && key.startsWith(prefix)
          && (deep || key.indexOf('/', prefix.length()) < 0);
    }

    boolean anyStartsWith(String start) {
      String next = entries.ceilingKey(start);
      return next != null && next.startsWith(start);
    }
  }

  /** Null in a relative path, which serves only as a name. */
  private final @Nullable Bucket bucket;

  private final String key;
  private final @Nullable Listing listing;

  S3Path(@Nullable Bucket bucket, String key, @Nullable Listing listing) {
    this.bucket = bucket;
    this.key = key;
    this.listing = listing;
  }

  private Bucket bucket() {
    return Objects.requireNonNull(bucket);
  }

  private String prefix() {
    return key.isEmpty() ? "" : key + "/";
  }

  Bucket.@Nullable Entry object() {
    if (listing != null && (listing.covers(key) || listing.entries.containsKey(key))) {
      return listing.entries.get(key);
    }
    return key.isEmpty() ? null : bucket().head(key);
  }

  /** An object with content is a file, even if other keys go on from its name. */
  boolean isFolder() {
    if (listing != null) {
      Bucket.Entry object = listing.entries.get(key);
      if (object != null && (object.size() > 0 || listing.prefix == null)) {
        return false;
      }
      if (listing.covers(key) || listing.covers(prefix())) {
        return listing.anyStartsWith(prefix());
      }
    }
    return key.isEmpty() || bucket().anyStartsWith(prefix());
  }

  List<Path> children() {
    String prefix = prefix();
    Listing known =
        listing != null && listing.covers(prefix)
            ? listing
            : new Listing(prefix, false, bucket().list(prefix, false, null));
    List<Path> children = new ArrayList<>();
    String next = known.entries.higherKey(prefix);
    while (next != null && next.startsWith(prefix)) {
      int slash = next.indexOf('/', prefix.length());
      String child = slash < 0 ? next : next.substring(0, slash);
      if (slash < 0 || !known.entries.containsKey(child)) {
        children.add(new S3Path(bucket, child, known));
      } else if (known.entries.get(child).size() > 0) {
        // The name is both a file and a folder, and this path is the folder.
        children.add(new S3Path(bucket, child, null));
      }
      // The character after the slash is the zero.
      next = slash < 0 ? known.entries.higherKey(next) : known.entries.ceilingKey(child + "0");
    }
    return children;
  }

  @Override
  public @Nullable RemotePath asObject() {
    Bucket.Entry object = object();
    return object == null
        ? null
        : new S3Path(bucket, key, new Listing(null, false, new TreeMap<>(Map.of(key, object))));
  }

  @Override
  public List<RemotePath> startingWith(String start) {
    String from = prefix() + start;
    Listing known;
    try {
      known =
          listing != null && listing.covers(from)
              ? listing
              : new Listing(null, false, bucket().list(from, false, null));
    } catch (PlimsollException failure) {
      if (Bucket.status(failure) != Bucket.FORBIDDEN) {
        throw failure;
      }
      return List.of();
    }
    return known.entries.tailMap(from).keySet().stream()
        .takeWhile(name -> name.startsWith(from))
        .filter(name -> name.indexOf('/', from.length()) < 0)
        .<RemotePath>map(name -> new S3Path(bucket, name, known))
        .toList();
  }

  @Override
  public RemotePath listed(boolean deep) {
    if (listing != null && listing.covers(prefix()) && (listing.deep || !deep)) {
      return this;
    }
    NavigableMap<String, Bucket.Entry> entries;
    try {
      entries = deep ? bucket().list(prefix(), true, null) : bucket().listIfShort(prefix());
    } catch (PlimsollException failure) {
      if (deep || Bucket.status(failure) != Bucket.FORBIDDEN) {
        throw failure;
      }
      return this;
    }
    return entries == null ? this : new S3Path(bucket, key, new Listing(prefix(), deep, entries));
  }

  @Override
  public Input open() {
    Bucket.Entry object = existing();
    return new S3Input(bucket(), key, object.size(), object.etag());
  }

  @Override
  public String version() {
    Bucket.Entry object = existing();
    return S3Input.version(object.size(), object.etag());
  }

  private Bucket.Entry existing() {
    Bucket.Entry object = object();
    if (object == null) {
      throw PlimsollException.io("read", this, new NoSuchFileException(toString()));
    }
    return object;
  }

  @Override
  public Upload upload() {
    if (key.isEmpty()) {
      throw PlimsollException.io("write", this, new IOException("it is a bucket"));
    }
    return new MultipartUpload(bucket(), key);
  }

  @Override
  public ObjectStore store() {
    return new S3ObjectStore(bucket(), prefix());
  }

  @Override
  public FileSystem getFileSystem() {
    return S3FileSystem.INSTANCE;
  }

  @Override
  public boolean isAbsolute() {
    return bucket != null;
  }

  @Override
  public @Nullable Path getRoot() {
    return bucket == null ? null : new S3Path(bucket, "", listing);
  }

  @Override
  public @Nullable Path getFileName() {
    return key.isEmpty() ? null : new S3Path(null, key.substring(key.lastIndexOf('/') + 1), null);
  }

  @Override
  public @Nullable Path getParent() {
    int slash = key.lastIndexOf('/');
    return key.isEmpty()
        ? null
        : slash < 0 ? getRoot() : new S3Path(bucket, key.substring(0, slash), listing);
  }

  private List<String> names() {
    return key.isEmpty() ? List.of() : List.of(key.split("/", -1));
  }

  @Override
  public int getNameCount() {
    return names().size();
  }

  @Override
  public Path getName(int index) {
    return subpath(index, index + 1);
  }

  @Override
  public Path subpath(int from, int to) {
    return new S3Path(null, String.join("/", names().subList(from, to)), null);
  }

  @Override
  public boolean startsWith(Path other) {
    return other instanceof S3Path start
        && Objects.equals(bucket, start.bucket)
        && prefix().startsWith(start.prefix());
  }

  @Override
  public boolean endsWith(Path other) {
    return other.isAbsolute() ? equals(other) : ("/" + key).endsWith("/" + other);
  }

  @Override
  public Path normalize() {
    return this;
  }

  @Override
  public Path resolve(Path other) {
    return other.isAbsolute() ? other : resolve(other.toString());
  }

  @Override
  public Path resolve(String other) {
    return other.isEmpty() ? this : new S3Path(bucket, prefix() + other, listing);
  }

  @Override
  public Path relativize(Path other) {
    if (!other.startsWith(this)) {
      throw new IllegalArgumentException(other + " is not below " + this);
    }
    return other.subpath(getNameCount(), other.getNameCount());
  }

  @Override
  public URI toUri() {
    try {
      return new URI("s3", bucket().name(), "/" + key, null, null);
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public Path toAbsolutePath() {
    return this;
  }

  @Override
  public Path toRealPath(LinkOption... options) {
    return this;
  }

  @Override
  public WatchKey register(
      WatchService watcher, WatchEvent.Kind<?>[] events, WatchEvent.Modifier... modifiers) {
    throw new UnsupportedOperationException();
  }

  @Override
  public int compareTo(Path other) {
    return toString().compareTo(other.toString());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof S3Path path
        && Objects.equals(bucket, path.bucket)
        && key.equals(path.key);
  }

  @Override
  public int hashCode() {
    return key.hashCode();
  }

  @Override
  public String toString() {
    return bucket == null ? key : bucket.url(key);
  }
}
