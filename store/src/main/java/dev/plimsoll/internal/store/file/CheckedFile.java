package dev.plimsoll.internal.store.file;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.formats.arrow.ArrowException;
import dev.plimsoll.internal.formats.arrow.ArrowFile;
import dev.plimsoll.internal.formats.io.Input;
import dev.plimsoll.kernels.internal.MappedCopy;
import java.lang.foreign.MemorySegment;
import java.lang.ref.SoftReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** An open {@link StoredFile}. Each page is verified when it is first touched. Threads share it. */
public final class CheckedFile implements Input {
  /** Where an Arrow file's footer keeps the checksums of its pages. */
  public static final String CHECKSUMS_KEY = "plimsoll.checksums";

  static final int PAGE_BYTES = 16 << 10;

  private static final ThreadLocal<byte[]> PAGE =
      ThreadLocal.withInitial(() -> new byte[PAGE_BYTES]);

  private final StoredFile stored;
  private final Input input;
  private final IntBuffer checksums;

  /** Two threads may verify one page at once, which does no harm. */
  private final boolean[] verified;

  private final Map<Integer, SoftReference<Object>> views = new ConcurrentHashMap<>();

  private volatile boolean closed;

  private CheckedFile(StoredFile stored, Input input) {
    this.stored = stored;
    this.input = input;
    long size = input.size();
    if (size != stored.size()) {
      throw damaged("it has " + size + " bytes, not " + stored.size());
    }
    if (input.isRemote()) {
      // What describes a file lies just before its trailer.
      StoredFile.Summary summary = stored.summary();
      long start = summary != null ? summary.outline() : stored.trailer() - (4096 + size / 2048);
      input.prefetch(List.of(new Range(start, size - start)));
    }
    MemorySegment trailer = input.read(stored.trailer(), size - stored.trailer());
    if (checksum(trailer) != stored.checksum()) {
      throw damaged("its trailer fails its checksum");
    }
    byte[] table =
        stored.name().endsWith(".arrow") ? metadata(CHECKSUMS_KEY) : MappedCopy.toBytes(trailer);
    this.checksums = ByteBuffer.wrap(table).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer();
    this.verified = new boolean[(int) Math.ceilDiv(stored.trailer(), PAGE_BYTES)];
    require(checksums.limit() == verified.length, "it does not have a checksum for each page");
  }

  /** Opens a file to be read through, as the store has it now. */
  public static CheckedFile open(Folder folder, StoredFile stored) {
    CheckedFile file = open(folder, stored, folder.objects()::open);
    file.expectSequentialReads();
    return file;
  }

  /** Opens a file for queries, which a cache may serve. */
  static CheckedFile openCached(Folder folder, StoredFile stored) {
    return open(folder, stored, key -> folder.objects().open(key, stored.size()));
  }

  private static CheckedFile open(
      Folder folder, StoredFile stored, Function<String, Input> opener) {
    String key = Folder.DATA + stored.name();
    StoredFile.Embedded embedded = stored.embedded();
    Input input;
    try {
      input =
          embedded == null
              ? opener.apply(key)
              : Input.of(folder.objects().location(Folder.LOG + stored.name()), embedded.bytes());
    } catch (PlimsollException e) {
      throw e.code() == ErrorCode.FILE_NOT_FOUND
          ? Input.damaged(folder.objects().location(key), "it is missing", e)
          : e;
    }
    CheckedFile file = null;
    try {
      file = new CheckedFile(stored, input);
      return file;
    } catch (RuntimeException e) {
      throw ArrowException.explain(input.location(), "its trailer", e);
    } finally {
      if (file == null) {
        input.close();
      }
    }
  }

  public static int checksum(MemorySegment range) {
    CRC32C crc = new CRC32C();
    // The checksum's machine code must not read a mapping: if the file shrank, that would end the
    // process.
    byte[] page = PAGE.get();
    for (long at = 0; at < range.byteSize(); at += PAGE_BYTES) {
      int length = (int) Math.min(PAGE_BYTES, range.byteSize() - at);
      MappedCopy.copy(range, at, page, 0, length);
      crc.update(page, 0, length);
    }
    return (int) crc.getValue();
  }

  @Override
  public String location() {
    return input.location();
  }

  @Override
  public long size() {
    return stored.size();
  }

  @Override
  public String version() {
    return Integer.toHexString(stored.checksum());
  }

  /** Returns a verified range. The trailer was verified when the file was opened. */
  @Override
  public MemorySegment read(long offset, long length) {
    MemorySegment range = input.read(offset, length);
    if (offset < stored.trailer()) {
      verify(offset, Math.min(length, stored.trailer() - offset));
    }
    return range;
  }

  @Override
  public boolean isRemote() {
    return input.isRemote();
  }

  @Override
  public void prefetch(List<Range> ranges) {
    input.prefetch(ranges);
  }

  @Override
  public void expectSequentialReads() {
    input.expectSequentialReads();
  }

  @Override
  public void evict() {
    input.evict();
  }

  /** Returns where the pages end. */
  public long trailer() {
    return stored.trailer();
  }

  /** Returns a binary value from an Arrow file's footer. */
  public byte[] metadata(String key) {
    String text = ArrowFile.metadata(this, key);
    if (text == null) {
      throw damaged("its footer lacks " + key);
    }
    return Base64.getDecoder().decode(text);
  }

  public void verify(long offset, long length) {
    for (int page = (int) (offset / PAGE_BYTES);
        (long) page * PAGE_BYTES < offset + length;
        page++) {
      if (!verified[page]) {
        verifyPage(page);
      }
    }
  }

  private void verifyPage(int page) {
    long start = (long) page * PAGE_BYTES;
    if (checksum(input.read(start, Math.min(PAGE_BYTES, stored.trailer() - start)))
        != checksums.get(page)) {
      throw damaged("the page at byte " + start + " fails its checksum");
    }
    verified[page] = true;
  }

  /**
   * Returns what a numbered part of the file was parsed into, which is kept while the heap has
   * room.
   */
  public <T> T view(int part, Class<T> type, Function<CheckedFile, T> parse) {
    SoftReference<Object> known = views.get(part);
    Object view = known == null ? null : known.get();
    try {
      if (view == null) {
        view = parse.apply(this);
        views.put(part, new SoftReference<>(view));
      }
      return type.cast(view);
    } catch (RuntimeException e) {
      throw explain("its outline", e);
    }
  }

  /** Returns the error for a failure to read a place in the file. */
  public PlimsollException explain(String place, RuntimeException failure) {
    return closed ? FileCache.closed() : ArrowException.explain(location(), place, failure);
  }

  /** Fails with a clause as the reason, unless the file's content passes a test. */
  public void require(boolean condition, String reason) {
    if (!condition) {
      throw damaged(reason);
    }
  }

  /** Runs a reading whose every access is bounds-checked, so that a raw failure means damage. */
  public <T extends @Nullable Object> T reading(String place, Supplier<T> reading) {
    try {
      return reading.get();
    } catch (RuntimeException e) {
      throw explain(place, e);
    }
  }

  private PlimsollException damaged(String reason) {
    input.evict();
    return Input.damaged(location(), reason, null);
  }

  @Override
  public void close() {
    closed = true;
    input.close();
  }
}
