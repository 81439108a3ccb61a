package dev.plimsoll.internal.formats.io;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An object or a folder in a bucket. {@link java.nio.file.Files} can test and list it, and its text
 * is its URL.
 */
public interface RemotePath extends Path {
  /** The service through which a module adds its URLs. */
  interface Provider {
    RemotePath parse(String url);
  }

  /** Opens the object. Reads fail once it has been replaced. */
  Input open();

  /** Returns the object's {@link Input#version}, which a listing may have told already. */
  String version();

  /** Starts to write or replace the object. */
  Upload upload();

  /** Returns the objects below this folder. */
  ObjectStore store();

  /** Returns this path with its present size and version, or null if it names no object. */
  @Nullable RemotePath asObject();

  /**
   * Returns in order this folder's objects whose names start so, or none if it may not be listed.
   */
  List<RemotePath> startingWith(String start);

  /**
   * Returns this folder with a listing taken now, which answers for the paths derived from it.
   *
   * @param deep whether to list all depths. Otherwise it takes one request at most.
   */
  RemotePath listed(boolean deep);
}
