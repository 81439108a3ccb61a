package dev.plimsoll.internal.store.log;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.formats.GrowableBytes;
import dev.plimsoll.internal.store.file.CheckedFile;
import dev.plimsoll.internal.store.file.Folder;
import dev.plimsoll.internal.store.file.StoredFile;
import dev.plimsoll.kernels.LaneFormat;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Encodes the difference between two snapshots. A checkpoint is the difference from the empty one.
 */
final class CommitWriter {
  static final String MAGIC = "PLIMSOLL";
  static final int REMOVED = 0;
  static final int QUERY = 1;
  static final int NEW_FORMAT1_TABLE = 2;
  static final int CHANGED_FORMAT1_TABLE = 3;
  static final int NEW_TABLE = 8;
  static final int CHANGED_TABLE = 9;
  static final int SEQUENCE = 10;

  /** Where a file's content is. */
  static final int IN_FOLDER = 0;

  static final int FOLLOWS = 1;
  static final int KNOWN = 2;
  static final int SUMMARIZED = 3;

  /** In place of an index's one column id: a list of columns and one of options follow. */
  static final int COLUMN_LIST = -1;

  private final GrowableBytes out = new GrowableBytes();

  /** The files of the table at hand that a reader already has. */
  private final Set<StoredFile> known = new HashSet<>();

  private final Predicate<StoredFile> live;
  private boolean erased;

  private CommitWriter(Predicate<StoredFile> live) {
    this.live = live;
  }

  static byte[] encode(Snapshot before, Snapshot after) {
    return encode(before, List.of(after));
  }

  /** Encodes a commit of several steps, the last of which has its number. */
  static byte[] encode(Snapshot before, List<Snapshot> steps) {
    return new CommitWriter(_ -> true).commit(before, steps);
  }

  /**
   * Encodes a commit without what it holds of files that are not live, or gives null if it has
   * none.
   */
  static byte @Nullable [] encodeErased(
      Snapshot before, List<Snapshot> steps, Predicate<StoredFile> live) {
    CommitWriter writer = new CommitWriter(live);
    byte[] content = writer.commit(before, steps);
    return writer.erased ? content : null;
  }

  private byte[] commit(Snapshot before, List<Snapshot> steps) {
    out.put(MAGIC.getBytes(StandardCharsets.US_ASCII));
    int32(Folder.FORMAT_VERSION);
    int64(steps.getLast().commit());
    for (int step = 0; step < steps.size(); step++) {
      step(step == 0 ? before : steps.get(step - 1), steps.get(step));
    }
    int32(CheckedFile.checksum(MemorySegment.ofArray(out.array()).asSlice(0, out.size())));
    return out.toArray();
  }

  private void step(Snapshot before, Snapshot after) {
    Set<String> keys = new HashSet<>(before.relations().keySet());
    keys.addAll(after.relations().keySet());
    keys.removeIf(key -> Objects.equals(before.relations().get(key), after.relations().get(key)));
    list(
        new TreeSet<>(keys),
        key -> relation(key, before.relations().get(key), after.relations().get(key)));
  }

  private void relation(String key, @Nullable Relation before, @Nullable Relation after) {
    text(key);
    switch (after) {
      case null -> int8(REMOVED);
      case StoredQuery query -> {
        int8(QUERY);
        text(query.name());
        flag(query.isRule());
        text(query.sql());
      }
      case StoredSequence sequence -> {
        int8(SEQUENCE);
        int64(sequence.id());
        text(sequence.name());
        int64(sequence.start());
        int64(sequence.increment());
        int64(sequence.min());
        int64(sequence.max());
        flag(sequence.cycles());
        int64(sequence.owner());
        int64(sequence.reserved());
      }
      case TableState table ->
          table(before instanceof TableState old && old.id() == table.id() ? old : null, table);
    }
  }

  private void table(@Nullable TableState before, TableState table) {
    known.clear();
    if (before != null) {
      before.forEachFile(known::add);
    }
    int8(before == null ? NEW_TABLE : CHANGED_TABLE);
    int64(table.id());
    text(table.name());
    int64(table.version().number());
    int64(table.version().micros());
    text(table.version().operation());
    int64(table.version().lastRewrite());
    int64(table.version().lastReplace());
    int64(table.retention().oldest());
    int32(table.nextColumnId());
    edits(
        before == null ? List.of() : before.retention().tags(),
        table.retention().tags(),
        tag -> {
          text(tag.name());
          int64(tag.version());
        });
    edits(
        before == null ? List.of() : before.columns(),
        table.columns(),
        column -> {
          int32(column.id());
          text(column.name());
          type(column.type());
          flag(column.definition().notNull());
          flag(column.definition().nanAsNull());
          text(Objects.requireNonNullElse(column.definition().defaultSql(), ""));
          int8(column.definition().identity().ordinal());
        });
    edits(
        before == null ? List.of() : before.checks(),
        table.checks(),
        check -> {
          text(check.name());
          text(check.sql());
          list(
              check.columns().entrySet(),
              column -> {
                text(column.getKey());
                int32(column.getValue());
              });
        });
    edits(
        before == null ? List.of() : before.indexes(),
        table.indexes(),
        index -> {
          int64(index.id());
          text(index.name());
          text(index.type().toUpperCase(Locale.ROOT));
          int8(index.role().ordinal());
          if (index.columns().size() == 1 && index.options().isEmpty()) {
            int32(index.columns().getFirst());
          } else {
            int32(COLUMN_LIST);
            list(index.columns(), this::int32);
            list(
                index.options().entrySet(),
                option -> {
                  text(option.getKey());
                  text(option.getValue());
                });
          }
        });
    edits(before == null ? List.of() : before.fragments(), table.fragments(), this::fragment);
  }

  /** Writes a list as steps: a run of the old list's items, or a count of 0 and one new item. */
  private <T> void edits(List<T> before, List<T> after, Consumer<T> item) {
    // Most steps leave the start of a list as it was, which then needs no hashing.
    int same = 0;
    while (same < Math.min(before.size(), after.size())
        && Objects.equals(before.get(same), after.get(same))) {
      same++;
    }
    Map<T, Integer> positions = new HashMap<>();
    for (int i = same; i < before.size(); i++) {
      positions.put(before.get(i), i);
    }
    int32(after.size());
    if (same > 0) {
      int32(same);
      int32(0);
    }
    for (int at = same; at < after.size(); ) {
      int from =
          positions.isEmpty()
              ? before.size()
              : positions.getOrDefault(after.get(at), before.size());
      int count = 0;
      while (from + count < before.size()
          && at + count < after.size()
          && Objects.equals(before.get(from + count), after.get(at + count))) {
        count++;
      }
      int32(count);
      if (count == 0) {
        item.accept(after.get(at++));
      } else {
        int32(from);
        at += count;
      }
    }
  }

  private void fragment(FragmentEntry fragment) {
    file(fragment.data());
    int32(fragment.rows());
    List<FragmentEntry.Deletions> layers = FragmentEntry.Deletions.layers(fragment.deletions());
    int8(layers.size());
    for (FragmentEntry.Deletions layer : layers.reversed()) {
      file(layer.file());
      int32(layer.section());
      int32(layer.count());
    }
    list(
        fragment.indexes().entrySet(),
        part -> {
          int64(part.getKey());
          file(part.getValue());
        });
  }

  private void file(StoredFile file) {
    text(file.name());
    int64(file.size());
    int64(file.trailer());
    int32(file.checksum());
    StoredFile.Embedded embedded = file.embedded();
    StoredFile.Summary summary = file.summary();
    if (embedded == null && summary == null) {
      int8(IN_FOLDER);
    } else if (!live.test(file)) {
      // It becomes what VACUUM leaves of any other file: a name with nothing behind it.
      erased |= !known.contains(file);
      int8(IN_FOLDER);
    } else if (!known.add(file)) {
      int8(KNOWN);
    } else if (embedded != null) {
      int8(FOLLOWS);
      out.put(embedded.bytes());
    } else if (summary != null) {
      int8(SUMMARIZED);
      int64(summary.outline());
      int32(summary.blocks());
      int32(summary.zones().length);
      out.put(summary.zones());
    }
  }

  private void type(DataType type) {
    text(type.id().name());
    int8(type.precision());
    int8(type.scale());
    int32(type.length());
    list(
        type.fields(),
        field -> {
          text(field.name());
          type(field.type());
        });
  }

  private <T> void list(Collection<T> items, Consumer<T> item) {
    int32(items.size());
    items.forEach(item);
  }

  private void text(String text) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    int32(bytes.length);
    out.put(bytes);
  }

  private void flag(boolean value) {
    int8(value ? 1 : 0);
  }

  private void int8(int value) {
    out.put(LaneFormat.INT8, value);
  }

  private void int32(int value) {
    out.put(LaneFormat.INT32, value);
  }

  private void int64(long value) {
    out.put(LaneFormat.INT64, value);
  }
}
