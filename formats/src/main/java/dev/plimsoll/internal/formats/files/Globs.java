package dev.plimsoll.internal.formats.files;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.formats.io.Locations;
import dev.plimsoll.internal.formats.io.RemotePath;
import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** Turns what users write for a file, a folder or a pattern into files, sorted by path. */
public final class Globs {
  private Globs() {}

  /** Returns a path, in which a leading {@code ~/} is the user's home folder. */
  public static Path path(String text) {
    return Locations.path(
        text.startsWith("~/") ? System.getProperty("user.home") + text.substring(1) : text);
  }

  /**
   * Returns whether the text stands for any number of files. A name that exists is never a pattern.
   */
  public static boolean isPlural(String text) {
    if (Locations.isRemote(text)) {
      return object(text) == null && (hasWildcard(text) || Files.isDirectory(path(text)));
    }
    return (hasWildcard(text) && !new File(Locations.local(text)).exists())
        || Files.isDirectory(path(text));
  }

  /** Like {@link #isPlural(String)}, but asks no server, given the files that it stood for. */
  static boolean isPlural(String text, List<Path> files) {
    return Locations.isRemote(text) ? !files.equals(List.of(path(text))) : isPlural(text);
  }

  private static @Nullable Path object(String url) {
    return url.endsWith("/") ? null : ((RemotePath) path(url)).asObject();
  }

  /** Lists the files. A folder stands for all below it. */
  public static List<Path> expand(String text) {
    if (text.isEmpty()) {
      throw new PlimsollException(ErrorCode.FILE_NOT_FOUND, "The name of the file is empty");
    }
    if (Locations.isRemote(text)) {
      Path object = object(text);
      if (object != null) {
        return List.of(object);
      }
    } else if (!isPlural(text)) {
      return List.of(path(text));
    }
    List<String> parts = parts(text);
    int fixed = fixedParts(parts);
    List<String> rest = fixed == parts.size() ? List.of("**") : parts.subList(fixed, parts.size());
    Path base = base(text);
    boolean deep = rest.size() > 1 || rest.contains("**");
    List<Path> found =
        base instanceof RemotePath remote
            ? PendingUploads.committed(text, () -> find(remote.listed(deep), rest, text))
            : find(base, rest, text);
    if (found.isEmpty()) {
      throw new PlimsollException(ErrorCode.FILE_NOT_FOUND, "No files match '" + text + "'");
    }
    return found;
  }

  /** Returns the deepest folder that a pattern names without wildcards. */
  static Path base(String text) {
    List<String> parts = parts(text);
    int fixed = fixedParts(parts);
    return path(fixed == 0 ? "" : String.join("/", parts.subList(0, fixed)) + "/");
  }

  /** Returns whether a folder has a file or folder of a name, or a file that matches a pattern. */
  static boolean holds(Path folder, String pattern) {
    return hasWildcard(pattern)
        ? Files.isReadable(folder.resolve(parts(pattern).getFirst()))
            && !find(folder, pattern).isEmpty()
        : Files.exists(folder.resolve(pattern));
  }

  /** Lists the files that match a pattern below a folder. */
  static List<Path> find(Path folder, String pattern) {
    return find(folder, parts(pattern), folder + "/" + pattern);
  }

  private static List<String> parts(String text) {
    if (Locations.isRemote(text)) {
      return List.of(text.replaceFirst("/\\z", "").split("/", -1));
    }
    return List.of(Locations.local(text).replace(File.separatorChar, '/').split("/", -1));
  }

  private static int fixedParts(List<String> parts) {
    int fixed = parts.size();
    while (fixed > 0 && !isFolder(String.join("/", parts.subList(0, fixed)))) {
      fixed--;
    }
    return fixed;
  }

  private static List<Path> find(Path base, List<String> parts, String text) {
    Set<Path> found = new TreeSet<>(Comparator.comparing(Path::toString));
    try {
      walk(base, parts, new HashMap<>(), found);
    } catch (IOException e) {
      throw PlimsollException.io("list", text, e);
    } catch (DirectoryIteratorException e) {
      throw PlimsollException.io("list", text, requireNonNull(e.getCause()));
    } catch (InvalidPathException e) {
      throw new PlimsollException(
          ErrorCode.INVALID_ARGUMENT,
          "The path '" + text + "' is not valid here: " + e.getReason(),
          e);
    } catch (PatternSyntaxException e) {
      throw new PlimsollException(
          ErrorCode.INVALID_ARGUMENT,
          "No file is named '"
              + text
              + "', and as a pattern it is not valid: "
              + e.getDescription(),
          e);
    }
    return base instanceof RemotePath
        ? List.copyOf(found)
        : PendingAppend.committed(List.copyOf(found));
  }

  private static boolean isFolder(String text) {
    if (Locations.isRemote(text)) {
      return !hasWildcard(text);
    }
    return new File(text + "/").isDirectory()
        || (!hasWildcard(text) && Files.isDirectory(path(text + "/")));
  }

  private static boolean hasWildcard(String text) {
    return text.chars().anyMatch(each -> "*?[{".indexOf(each) >= 0);
  }

  private static void walk(
      Path at, List<String> parts, Map<String, PathMatcher> matchers, Set<Path> found)
      throws IOException {
    if (parts.isEmpty()) {
      if (Files.isRegularFile(at)
          || (Files.exists(at, LinkOption.NOFOLLOW_LINKS) && !Files.isDirectory(at))) {
        found.add(at);
      }
      return;
    }
    if (!Files.isDirectory(at)) {
      return;
    }
    String part = parts.getFirst();
    List<String> rest = parts.subList(1, parts.size());
    if (!hasWildcard(part)) {
      walk(at.resolve(part), rest, matchers, found);
      return;
    }
    boolean anyDepth = part.equals("**");
    if (anyDepth) {
      walk(at, rest.isEmpty() ? List.of("*") : rest, matchers, found);
    }
    PathMatcher matcher =
        matchers.computeIfAbsent(
            part, _ -> FileSystems.getDefault().getPathMatcher("glob:" + part));
    try (DirectoryStream<Path> children = Files.newDirectoryStream(at)) {
      for (Path child : children) {
        if (isVisible(child, part) && matcher.matches(child.getFileName())) {
          // A link to a folder could lead in a circle.
          if (!anyDepth || !Files.isSymbolicLink(child)) {
            walk(child, anyDepth ? parts : rest, matchers, found);
          }
        }
      }
    }
  }

  /**
   * Writers keep checksums and unfinished work under names such as .x.crc, _SUCCESS and _temporary.
   */
  private static boolean isVisible(Path child, String pattern) {
    String name = child.getFileName().toString();
    boolean housekeeping =
        name.startsWith("_") && !name.contains("=") && FileFormat.ofPath(name) == null;
    return !(name.startsWith(".") || housekeeping) || name.charAt(0) == pattern.charAt(0);
  }
}
