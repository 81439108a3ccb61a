package dev.plimsoll.internal.s3;

import static dev.plimsoll.internal.s3.CachedObject.PAGE_BYTES;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.formats.io.Input;
import dev.plimsoll.internal.memory.Daemons;
import dev.plimsoll.kernels.internal.MappedCopy;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.AbortableInputStream;

/**
 * One version of an object, fetched in runs of pages. They go to the disk cache and are read from
 * its mapping. Those for which it has no room stay on the heap for a while.
 */
final class S3Input implements Input {
  private static final int REQUESTS_AT_ONCE = 32;
  private static final long HEAP_BYTES = Runtime.getRuntime().maxMemory() / 8;
  private static final int REQUEST_PAGES =
      Math.clamp(HEAP_BYTES / REQUESTS_AT_ONCE / PAGE_BYTES, 16, 128);
  private static final long READ_AHEAD_BYTES = Math.min(64 << 20, HEAP_BYTES / 4);
  private static final Executor FETCHERS = fetchers(REQUESTS_AT_ONCE);

  /** A lookup makes many requests below this size, which wait for the server and not the wire. */
  private static final int SHORT_PAGES = 16;

  private static final Executor SHORT_FETCHERS =
      fetchers(Math.clamp(HEAP_BYTES / 4 / SHORT_PAGES / PAGE_BYTES, 8, 128));

  /** A reply goes to the disk in pieces that stay in the processor's cache. */
  private static final int PIECE_BYTES = 8 * PAGE_BYTES;

  /** The runs on the heap and their sizes, oldest first. */
  private static final SequencedMap<Run, Integer> ON_HEAP = new LinkedHashMap<>();

  private static long heapBytes;

  private final Bucket bucket;
  private final String key;
  private final long size;
  private final @Nullable String etag;
  private final @Nullable CachedObject cached;

  /** By first page, the runs that are on their way or on the heap. They do not overlap. */
  private final TreeMap<Integer, Run> runs = new TreeMap<>();

  private volatile boolean sequential;

  /** The step of the last read that looked ahead. */
  private volatile long lastStep = -1;

  private volatile boolean closed;

  /** The tag is null for an object that is never replaced. */
  S3Input(Bucket bucket, String key, long size, @Nullable String etag) {
    this.bucket = bucket;
    this.key = key;
    this.size = size;
    this.etag = etag;
    this.cached =
        bucket
            .server()
            .cache
            .acquire(bucket.server().endpoint + " " + version() + " " + location(), size);
  }

  private static Executor fetchers(int threads) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            threads,
            threads,
            10,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Daemons.builder().name("plimsoll-s3-", 1).factory());
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  /** Consecutive pages that one request fetches. */
  private final class Run {
    final int first;
    final int end;

    /** Gives no bytes if they went to the cache. */
    final FutureTask<byte[]> task = new FutureTask<>(this::fetch);

    /** The thread that made the request. */
    volatile @Nullable Thread fetcher;

    Run(int first, int end) {
      this.first = first;
      this.end = end;
    }

    long offset() {
      return (long) first * PAGE_BYTES;
    }

    int length() {
      return (int) (Math.min(size, (long) end * PAGE_BYTES) - offset());
    }

    void start() {
      (end - first < SHORT_PAGES ? SHORT_FETCHERS : FETCHERS).execute(task);
    }

    private byte[] fetch() {
      fetcher = Thread.currentThread();
      boolean kept = false;
      try {
        if (fetchToCache() || closed) {
          return new byte[0];
        }
        byte[] bytes = get(body -> Bucket.readFully(body, length()));
        kept = !closed;
        if (kept) {
          keepOnHeap(this, bytes.length);
        }
        return bytes;
      } finally {
        if (!kept) {
          forget();
        }
      }
    }

    private <T> T get(Function<AbortableInputStream, T> reader) {
      return bucket.get(key, size, etag, new Range(offset(), length()), reader);
    }

    private boolean fetchToCache() {
      return cached != null
          && bucket.server().cache.add(end - first, () -> get(body -> copy(body, cached)));
    }

    private boolean copy(AbortableInputStream body, CachedObject target) {
      byte[] piece = new byte[Math.min(length(), PIECE_BYTES)];
      for (int at = 0; at < length(); at += piece.length) {
        int count = Math.min(piece.length, length() - at);
        Bucket.readFully(body, piece, count);
        if (!target.write(first + at / PAGE_BYTES, piece, count)) {
          body.abort();
          return false;
        }
      }
      return true;
    }

    void forget() {
      synchronized (runs) {
        runs.remove(first, this);
      }
    }

    /** Returns no bytes if they are in the cache, or if another thread's request failed. */
    byte[] await() {
      // A run that is still in the queue is fetched by the thread that needs it.
      task.run();
      try {
        return task.get();
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
        throw new PlimsollException(ErrorCode.CANCELLED, "The thread was interrupted");
      } catch (CancellationException _) {
        return new byte[0];
      } catch (ExecutionException failure) {
        if (failure.getCause() instanceof PlimsollException cause) {
          if (cause.code() == ErrorCode.CANCELLED && !Thread.currentThread().equals(fetcher)) {
            return new byte[0];
          }
          throw cause;
        }
        if (failure.getCause() instanceof Error error) {
          throw error;
        }
        throw new IllegalStateException(failure);
      }
    }
  }

  private static void keepOnHeap(Run run, int length) {
    synchronized (ON_HEAP) {
      ON_HEAP.put(run, length);
      for (heapBytes += length; heapBytes > HEAP_BYTES; ) {
        Map.Entry<Run, Integer> oldest = ON_HEAP.pollFirstEntry();
        heapBytes -= oldest.getValue();
        oldest.getKey().forget();
      }
    }
  }

  @Override
  public String location() {
    return bucket.url(key);
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public String version() {
    return version(size, etag);
  }

  static String version(long size, @Nullable String etag) {
    return size + " " + (etag == null ? "" : etag.replace("\"", ""));
  }

  @Override
  public MemorySegment read(long offset, long length) {
    Objects.checkFromIndexSize(offset, length, size);
    if (sequential) {
      readAhead(offset);
    }
    int end = CachedObject.pages(offset + length);
    int page = (int) (offset / PAGE_BYTES);
    if (cached != null) {
      while (page < end && cached.holds(page)) {
        page++;
      }
      if (page == end || length == 0) {
        return cached.slice(offset, length);
      }
    }
    return length == 0 ? MemorySegment.NULL : fetchAndRead(offset, length, page, end);
  }

  private MemorySegment fetchAndRead(long offset, long length, int firstMissing, int end) {
    record Piece(long offset, byte[] bytes) {}
    List<Piece> onHeap = new ArrayList<>();
    for (int page = firstMissing; page < end; ) {
      if (closed) {
        throw new PlimsollException(ErrorCode.CLOSED, "The file '" + location() + "' is closed");
      }
      if (cached != null && cached.holds(page)) {
        page++;
        continue;
      }
      Run run;
      List<Run> added;
      synchronized (runs) {
        added = addRuns(page, Math.min(end, page + REQUEST_PAGES * REQUESTS_AT_ONCE / 2));
        run = runAt(page);
      }
      added.stream().filter(other -> !other.equals(run)).forEach(Run::start);
      byte[] bytes = run == null ? new byte[0] : run.await();
      if (run != null && bytes.length > 0) {
        if (run.offset() <= offset && end <= run.end) {
          return MemorySegment.ofArray(bytes).asSlice(offset - run.offset(), length);
        }
        onHeap.add(new Piece(run.offset(), bytes));
        page = run.end;
      }
    }
    if (cached != null && onHeap.isEmpty()) {
      return cached.slice(offset, length);
    }
    byte[] joined = new byte[Math.toIntExact(length)];
    long at = offset;
    for (Piece piece : onHeap) {
      long from = Math.max(at, piece.offset);
      long to = Math.min(offset + length, piece.offset + piece.bytes.length);
      copyCached(at, from, joined, offset);
      System.arraycopy(
          piece.bytes,
          (int) (from - piece.offset),
          joined,
          (int) (from - offset),
          (int) (to - from));
      at = to;
    }
    copyCached(at, offset + length, joined, offset);
    return MemorySegment.ofArray(joined);
  }

  private void copyCached(long from, long to, byte[] target, long targetOffset) {
    if (from < to) {
      MappedCopy.copy(
          Objects.requireNonNull(cached).slice(from, to - from),
          0,
          target,
          (int) (from - targetOffset),
          (int) (to - from));
    }
  }

  private void readAhead(long offset) {
    long step = READ_AHEAD_BYTES / 4;
    if (offset / step != lastStep) {
      lastStep = offset / step;
      prefetch(List.of(new Range(offset / step * step, READ_AHEAD_BYTES)));
    }
  }

  private @Nullable Run runAt(int page) {
    Map.Entry<Integer, Run> before = runs.floorEntry(page);
    return before != null && page < before.getValue().end ? before.getValue() : null;
  }

  /** Covers the pages that are neither here nor on their way. */
  private List<Run> addRuns(int first, int end) {
    List<Run> added = new ArrayList<>();
    for (int page = first; page < end; ) {
      int start = page;
      while (page < end && page - start < REQUEST_PAGES && isMissing(page)) {
        page++;
      }
      if (page == start) {
        page++;
      } else {
        added.add(new Run(start, page));
        runs.put(start, added.getLast());
      }
    }
    return added;
  }

  private boolean isMissing(int page) {
    return (cached == null || !cached.lists(page)) && runAt(page) == null;
  }

  @Override
  public void prefetch(List<Range> ranges) {
    BitSet pages = new BitSet();
    for (Range range : ranges) {
      long from = Math.clamp(range.offset(), 0, size);
      long to = Math.clamp(range.offset() + range.length(), from, size);
      if (from < to) {
        pages.set((int) (from / PAGE_BYTES), CachedObject.pages(to));
      }
    }
    synchronized (runs) {
      for (int first = pages.nextSetBit(0), end;
          first >= 0 && !closed;
          first = pages.nextSetBit(end)) {
        end = pages.nextClearBit(first);
        addRuns(first, end).forEach(Run::start);
      }
    }
  }

  @Override
  public boolean isRemote() {
    return true;
  }

  @Override
  public void expectSequentialReads() {
    sequential = true;
  }

  @Override
  public void evict() {
    if (cached != null) {
      bucket.server().cache.evict(cached);
    }
  }

  @Override
  public void close() {
    List<Run> left;
    synchronized (runs) {
      if (closed) {
        return;
      }
      closed = true;
      left = List.copyOf(runs.values());
      runs.clear();
    }
    left.forEach(run -> run.task.cancel(false));
    synchronized (ON_HEAP) {
      left.forEach(run -> heapBytes -= Objects.requireNonNullElse(ON_HEAP.remove(run), 0));
    }
    if (cached != null) {
      bucket.server().cache.release(cached);
    }
  }
}
