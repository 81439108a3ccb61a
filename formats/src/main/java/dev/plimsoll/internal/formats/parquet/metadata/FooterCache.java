package dev.plimsoll.internal.formats.parquet.metadata;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.kernels.internal.MappedCopy;
import java.lang.foreign.MemorySegment;
import java.lang.ref.SoftReference;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import org.apache.parquet.format.FileMetaData;
import org.jspecify.annotations.Nullable;

/**
 * Parses footers, and remembers the latest: parsing is the one step of a scan that threads cannot
 * share. An entry is used only while the file has the very same bytes, so it is never stale.
 */
final class FooterCache {
  private static final int MAX_FOOTER_BYTES = 4 << 20;

  /** A parsed footer takes about ten times its stored bytes. */
  private static final long MAX_BYTES =
      Math.clamp(Runtime.getRuntime().maxMemory() / 128, MAX_FOOTER_BYTES, 16 << 20);

  /** The least recently used first. It is also the lock. */
  private static final SequencedMap<String, Slot> RECENT = new LinkedHashMap<>(16, 0.75f, true);

  private static long heldBytes;

  /** A footer that threads share, and must not modify. */
  record Footer(FileMetaData metadata, ParquetSchema schema) {}

  private record Entry(byte[] bytes, Footer footer) {}

  private record Slot(SoftReference<Entry> entry, int bytes) {}

  private FooterCache() {}

  static Footer parse(String location, MemorySegment stored) {
    if (stored.byteSize() > MAX_FOOTER_BYTES) {
      return parse(stored);
    }
    byte[] bytes = MappedCopy.toBytes(stored);
    Entry entry = find(location);
    if (entry == null || !Arrays.equals(entry.bytes, bytes)) {
      entry = new Entry(bytes, parse(MemorySegment.ofArray(bytes)));
      keep(location, entry);
    }
    return entry.footer;
  }

  private static Footer parse(MemorySegment bytes) {
    FileMetaData metadata = Thrift.read(bytes, "the footer", new FileMetaData()).value();
    return new Footer(metadata, ParquetSchema.of(requireNonNull(metadata.getSchema())));
  }

  private static @Nullable Entry find(String location) {
    synchronized (RECENT) {
      Slot slot = RECENT.get(location);
      return slot == null ? null : slot.entry.get();
    }
  }

  private static void keep(String location, Entry entry) {
    synchronized (RECENT) {
      Slot old = RECENT.put(location, new Slot(new SoftReference<>(entry), entry.bytes.length));
      heldBytes += entry.bytes.length - (old == null ? 0 : old.bytes);
      while (heldBytes > MAX_BYTES) {
        heldBytes -= RECENT.pollFirstEntry().getValue().bytes;
      }
    }
  }
}
