package dev.plimsoll.internal.store.log;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.columnar.CanIgnoreReturnValue;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.formats.io.Input;
import dev.plimsoll.internal.store.file.CheckedFile;
import dev.plimsoll.internal.store.file.FileName;
import dev.plimsoll.internal.store.file.Folder;
import dev.plimsoll.internal.store.file.StoredFile;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decodes what {@link CommitWriter} wrote. */
final class CommitReader {
  /** More than SQL or any file can declare, and little enough for the stack. */
  private static final int MAX_TYPE_DEPTH = 1000;

  private final ByteBuffer in;

  /** The files of the table at hand, for a later mention of one with content or a summary. */
  private final Map<StoredFile, StoredFile> known = new HashMap<>();

  /** Whether the table at hand lacks the parts that format 2 added. */
  private boolean format1;

  private CommitReader(ByteBuffer in) {
    this.in = in;
  }

  /**
   * Returns the snapshot after each step of a commit, from the bytes of a file and the snapshot
   * that they build on.
   */
  static List<Snapshot> apply(
      Snapshot before, long commit, byte[] bytes, String file, Folder folder) {
    ByteBuffer in = verified(bytes, file, folder);
    try {
      require(in.getLong() == commit, "It is another commit");
      CommitReader reader = new CommitReader(in);
      List<Snapshot> steps = new ArrayList<>();
      do {
        Map<String, Relation> relations =
            reader.relations(steps.isEmpty() ? before : steps.getLast());
        steps.add(
            new Snapshot(in.remaining() > Integer.BYTES ? before.commit() : commit, relations));
      } while (in.remaining() > Integer.BYTES);
      require(in.remaining() == Integer.BYTES, "The changes do not end at the checksum");
      return steps;
    } catch (RuntimeException e) {
      throw Input.damaged(file, "it does not follow from the commit before it", e);
    }
  }

  /** Checks the checksum and the format version, and returns what follows them. */
  @CanIgnoreReturnValue
  static ByteBuffer verified(byte[] bytes, String file, Folder folder) {
    ByteBuffer in = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    int end = bytes.length - Integer.BYTES;
    if (end < CommitWriter.MAGIC.length() + Integer.BYTES
        || in.getInt(end) != CheckedFile.checksum(MemorySegment.ofArray(bytes).asSlice(0, end))) {
      throw Input.damaged(file, "it fails its checksum", null);
    }
    folder.checkVersion(in.position(CommitWriter.MAGIC.length()).getInt());
    return in;
  }

  private Map<String, Relation> relations(Snapshot before) {
    Map<String, Relation> relations = new HashMap<>(before.relations());
    for (int left = in.getInt(); left > 0; left--) {
      String key = text();
      int kind = in.get();
      format1 =
          kind == CommitWriter.NEW_FORMAT1_TABLE || kind == CommitWriter.CHANGED_FORMAT1_TABLE;
      switch (kind) {
        case CommitWriter.REMOVED -> relations.remove(key);
        case CommitWriter.QUERY -> relations.put(key, new StoredQuery(text(), flag(), text()));
        case CommitWriter.SEQUENCE -> relations.put(key, sequence());
        case CommitWriter.NEW_TABLE, CommitWriter.NEW_FORMAT1_TABLE ->
            relations.put(key, table(null));
        case CommitWriter.CHANGED_TABLE, CommitWriter.CHANGED_FORMAT1_TABLE ->
            relations.put(key, table((TableState) requireNonNull(relations.get(key))));
        default -> throw new IllegalArgumentException("Unknown change");
      }
    }
    return relations;
  }

  private StoredSequence sequence() {
    StoredSequence sequence =
        new StoredSequence(
            in.getLong(),
            text(),
            in.getLong(),
            in.getLong(),
            in.getLong(),
            in.getLong(),
            flag(),
            in.getLong(),
            in.getLong());
    require(
        sequence.increment() != 0
            && sequence.min() <= sequence.start()
            && sequence.start() <= sequence.max()
            && sequence.reserved() >= 0,
        "An impossible sequence");
    return sequence;
  }

  private TableVersion version() {
    long number = in.getLong();
    long micros = in.getLong();
    String operation = text();
    long lastRewrite = in.getLong();
    return new TableVersion(
        number, micros, operation, lastRewrite, format1 ? lastRewrite : in.getLong());
  }

  private StoredColumn column() {
    int id = in.getInt();
    ColumnDefinition column = new ColumnDefinition(text(), type(0), flag(), flag());
    if (!format1) {
      String sql = text();
      column =
          column.withDefault(
              sql.isEmpty() ? null : sql, ColumnDefinition.Identity.values()[in.get()]);
    }
    return new StoredColumn(id, column);
  }

  private CheckConstraint check() {
    String name = text();
    String sql = text();
    Map<String, Integer> columns = new HashMap<>();
    for (int left = in.getInt(); left > 0; left--) {
      columns.put(text(), in.getInt());
    }
    return new CheckConstraint(name, sql, Map.copyOf(columns));
  }

  private TableState table(@Nullable TableState before) {
    known.clear();
    if (before != null) {
      before.forEachFile(file -> known.put(file, file));
    }
    long id = in.getLong();
    require(before == null || before.id() == id, "It changes another table");
    String name = text();
    TableVersion version = version();
    long oldest = in.getLong();
    int nextColumnId = in.getInt();
    TableState table =
        new TableState(
            id,
            name,
            version,
            new Retention(
                oldest,
                edits(
                    before == null ? List.of() : before.retention().tags(),
                    () -> new Retention.Tag(text(), in.getLong()))),
            nextColumnId,
            edits(before == null ? List.of() : before.columns(), this::column),
            format1 ? List.of() : edits(before == null ? List.of() : before.checks(), this::check),
            edits(before == null ? List.of() : before.indexes(), this::index),
            edits(before == null ? List.of() : before.fragments(), this::fragment));
    require(
        oldest >= 1 && oldest <= version.number() && !table.columns().isEmpty(),
        "An impossible table");
    if (before == null
        || !before.columns().equals(table.columns())
        || before.nextColumnId() != nextColumnId) {
      Set<Integer> ids = new HashSet<>();
      for (StoredColumn column : table.columns()) {
        require(
            column.id() < nextColumnId
                && ids.add(column.id())
                && (column.type().isFloat() || !column.definition().nanAsNull()),
            "An impossible column");
      }
    }
    for (IndexDefinition index : table.indexes()) {
      require(
          !index.columns().isEmpty()
              && index.columns().stream().allMatch(column -> table.columnById(column) != null),
          "An impossible index");
    }
    for (CheckConstraint check : table.checks()) {
      require(
          check.columns().values().stream().allMatch(column -> table.columnById(column) != null),
          "An impossible check");
    }
    return table;
  }

  private <T> List<T> edits(List<T> before, Supplier<T> item) {
    List<T> items = new ArrayList<>();
    long copied = 0;
    for (int size = in.getInt(); items.size() < size; ) {
      int count = in.getInt();
      if (count == 0) {
        items.add(item.get());
      } else {
        int from = in.getInt();
        copied += count;
        // Otherwise a few small commits could describe a list that fills the memory.
        require(copied <= before.size(), "An item is copied twice");
        items.addAll(before.subList(from, from + count));
      }
    }
    return items.equals(before) ? before : List.copyOf(items);
  }

  private IndexDefinition index() {
    long id = in.getLong();
    String name = text();
    String type = Names.fold(text());
    IndexDefinition.Role role = IndexDefinition.Role.values()[format1 ? 0 : in.get()];
    require(role == IndexDefinition.Role.PLAIN || type.equals("btree"), "An impossible key");
    int column = in.getInt();
    if (column != CommitWriter.COLUMN_LIST) {
      return new IndexDefinition(id, name, type, List.of(column), Map.of(), role);
    }
    List<Integer> columns = new ArrayList<>();
    for (int left = in.getInt(); left > 0; left--) {
      columns.add(in.getInt());
    }
    Map<String, String> options = new HashMap<>();
    for (int left = in.getInt(); left > 0; left--) {
      options.put(text(), text());
    }
    return new IndexDefinition(id, name, type, List.copyOf(columns), Map.copyOf(options), role);
  }

  private FragmentEntry fragment() {
    StoredFile data = file();
    int rows = in.getInt();
    FragmentEntry.Deletions deletions = null;
    int layers = in.get();
    require(layers <= FragmentEntry.Deletions.MAX_LAYERS, "Too many layers of deletions");
    for (; layers > 0; layers--) {
      deletions = new FragmentEntry.Deletions(file(), in.getInt(), in.getInt(), deletions);
      require(deletions.ownCount() > 0, "An empty layer of deletions");
    }
    require(
        rows > 0
            && rows <= FragmentEntry.MAX_ROWS
            && (deletions == null || (deletions.count() > 0 && deletions.count() < rows)),
        "An impossible fragment");
    Map<Long, StoredFile> indexes = new HashMap<>();
    for (int left = in.getInt(); left > 0; left--) {
      indexes.put(in.getLong(), file());
    }
    return new FragmentEntry(data, rows, deletions, Map.copyOf(indexes));
  }

  private StoredFile file() {
    StoredFile file = new StoredFile(text(), in.getLong(), in.getLong(), in.getInt(), null, null);
    // This also keeps a forged log from naming a file outside the folder.
    require(
        FileName.parse(file.name()) != null && file.trailer() >= 0 && file.trailer() <= file.size(),
        "Not a data file");
    int place = format1 ? CommitWriter.IN_FOLDER : in.get();
    return switch (place) {
      case CommitWriter.IN_FOLDER -> file;
      case CommitWriter.KNOWN -> requireNonNull(known.get(file));
      case CommitWriter.FOLLOWS -> remember(file.withEmbedded(bytes(file.size())));
      case CommitWriter.SUMMARIZED ->
          remember(
              file.withSummary(
                  new StoredFile.Summary(in.getLong(), in.getInt(), bytes(in.getInt()))));
      default -> throw new IllegalArgumentException("Unknown place");
    };
  }

  private StoredFile remember(StoredFile file) {
    known.put(file, file);
    return file;
  }

  private byte[] bytes(long length) {
    require(length <= in.remaining(), "It is cut short");
    byte[] bytes = new byte[(int) length];
    in.get(bytes);
    return bytes;
  }

  private DataType type(int depth) {
    require(depth <= MAX_TYPE_DEPTH, "A type is nested too deeply");
    TypeId id = TypeId.valueOf(text());
    int precision = in.get();
    int scale = in.get();
    int length = in.getInt();
    List<Field> fields = new ArrayList<>();
    for (int left = in.getInt(); left > 0; left--) {
      fields.add(new Field(text(), type(depth + 1)));
    }
    DataType type = new DataType(id, precision, scale, length, List.copyOf(fields));
    require(
        switch (id) {
          case DECIMAL ->
              precision >= 1
                  && precision <= DataType.MAX_DECIMAL_DIGITS
                  && scale >= 0
                  && scale <= precision;
          case LIST, ARRAY -> fields.size() == 1 && length >= 0;
          case MAP -> fields.size() == 1 && type.element().fields().size() == 2;
          default -> true;
        },
        "An impossible type");
    return type;
  }

  private static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new IllegalArgumentException(otherwise);
    }
  }

  private String text() {
    return new String(bytes(in.getInt()), StandardCharsets.UTF_8);
  }

  private boolean flag() {
    return in.get() != 0;
  }
}
