package dev.plimsoll.internal.store;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.store.log.Retention;
import dev.plimsoll.internal.store.log.TableState;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The names of one table's versions. A change to them is no new version. */
public record TableTags(Transaction transaction, String name) {
  public boolean has(String tag) {
    return table().retention().tag(tag) != null;
  }

  /** Creates or moves a tag. */
  public void put(String tag, StoredTable version) {
    List<Retention.Tag> tags = new ArrayList<>(table().retention().tags());
    tags.remove(table().retention().tag(tag));
    tags.add(new Retention.Tag(tag, version.version()));
    replace(tags);
  }

  public void drop(String tag) {
    List<Retention.Tag> tags = new ArrayList<>(table().retention().tags());
    tags.remove(TimeTravel.tag(table(), tag));
    replace(tags);
  }

  private void replace(List<Retention.Tag> tags) {
    transaction.put(
        table().withRetention(new Retention(table().retention().oldest(), List.copyOf(tags))));
  }

  /**
   * Fails if the table has tags, which dropping it would remove.
   *
   * @param keyword what the user adds to DROP TABLE to remove them too
   */
  public void requireNone(String keyword) {
    if (transaction.relation(name) instanceof TableState table
        && !table.retention().tags().isEmpty()) {
      throw new PlimsollException(
          ErrorCode.INVALID_QUERY,
          "The table "
              + Names.quote(table.name())
              + " has tagged versions: "
              + table.retention().tags().stream()
                  .map(tag -> Names.quote(tag.name()))
                  .collect(Collectors.joining(", "))
              + ". Add "
              + keyword
              + " to drop them with it");
    }
  }

  private TableState table() {
    return transaction.state(name);
  }
}
