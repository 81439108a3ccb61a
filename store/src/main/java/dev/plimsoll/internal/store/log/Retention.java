package dev.plimsoll.internal.store.log;

import dev.plimsoll.internal.columnar.Names;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which of a table's versions can be read: those from {@code oldest} on, and the tagged ones. */
public record Retention(long oldest, List<Tag> tags) {
  /** A name for a version. */
  public record Tag(String name, long version) {}

  public boolean keeps(long version) {
    return version >= oldest || tags.stream().anyMatch(tag -> tag.version() == version);
  }

  public @Nullable Tag tag(String name) {
    return tags.stream()
        .filter(tag -> Names.fold(tag.name()).equals(Names.fold(name)))
        .findFirst()
        .orElse(null);
  }
}
