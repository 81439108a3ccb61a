package dev.plimsoll.internal.formats.files;

import dev.plimsoll.internal.columnar.LruCache;
import dev.plimsoll.internal.formats.io.Presumptions;
import dev.plimsoll.internal.formats.io.RemotePath;
import java.lang.ref.SoftReference;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The objects that a URL or a pattern stood for, and their versions. */
record RemoteFiles(List<Path> paths, List<String> versions) {
  private static final int MAX_PATTERNS = 1024;
  private static final Map<String, SoftReference<RemoteFiles>> RECENT =
      LruCache.create(MAX_PATTERNS);

  /** Like {@link TableLogs#liveFiles}, but a query may presume that they are as they were. */
  static List<Path> of(String pattern) {
    SoftReference<RemoteFiles> last = RECENT.get(pattern);
    return Presumptions.ask(pattern, last == null ? null : last.get(), () -> list(pattern)).paths;
  }

  private static RemoteFiles list(String pattern) {
    List<Path> paths = TableLogs.liveFiles(pattern);
    RemoteFiles found =
        new RemoteFiles(paths, paths.stream().map(path -> ((RemotePath) path).version()).toList());
    RECENT.put(pattern, new SoftReference<>(found));
    return found;
  }
}
