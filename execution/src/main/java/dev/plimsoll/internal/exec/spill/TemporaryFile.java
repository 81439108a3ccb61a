package dev.plimsoll.internal.exec.spill;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Arrays at positions of a file that only the user can read.
 *
 * <p>The file is made at the first write. It loses its name as soon as it is open, so the system
 * takes it back however the process ends.
 */
final class TemporaryFile {
  private static final int BUFFER_BYTES = 1 << 17;

  /** With a heap buffer, the JDK would copy once more, through a buffer like this one. */
  private static final ThreadLocal<ByteBuffer> BUFFER =
      ThreadLocal.withInitial(
          () -> ByteBuffer.allocateDirect(BUFFER_BYTES).order(ByteOrder.nativeOrder()));

  private final Path directory;
  private final AtomicLong end = new AtomicLong();
  private final AtomicInteger writers = new AtomicInteger();
  private volatile @Nullable FileChannel channel;
  private boolean closed;

  TemporaryFile(Path directory) {
    this.directory = directory;
  }

  /** Returns the writer of so many more bytes. */
  Writer append(long bytes) {
    writers.incrementAndGet();
    return new Writer(end.getAndAdd(bytes));
  }

  /** Returns the number of writers that have not finished. */
  int writers() {
    return writers.get();
  }

  /**
   * Writes arrays one after the other. Its thread does nothing else with a file until it has
   * finished.
   */
  final class Writer {
    private final ByteBuffer buffer = BUFFER.get().clear();
    private long flushed;

    private Writer(long position) {
      flushed = position;
    }

    long position() {
      return flushed + buffer.position();
    }

    void put(long[] words, int count) {
      for (int done = 0; done < count; ) {
        int piece = Math.min(count - done, room() / 8);
        buffer.asLongBuffer().put(words, done, piece);
        buffer.position(buffer.position() + 8 * piece);
        done += piece;
      }
    }

    void put(byte[] bytes, int count) {
      for (int done = 0; done < count; ) {
        int piece = Math.min(count - done, room());
        buffer.put(bytes, done, piece);
        done += piece;
      }
    }

    private int room() {
      if (buffer.remaining() < 8) {
        flush();
      }
      return buffer.remaining();
    }

    void finish() {
      flush();
      writers.decrementAndGet();
    }

    private void flush() {
      try {
        for (buffer.flip(); buffer.hasRemaining(); ) {
          flushed += channel().write(buffer, flushed);
        }
        buffer.clear();
      } catch (IOException failure) {
        throw failed("spill rows past the memory limit to", failure);
      }
    }
  }

  long[] read(long position, long[] words, int count) {
    for (int done = 0; done < count; ) {
      int piece = Math.min(count - done, BUFFER_BYTES / 8);
      fetch(position + 8L * done, 8 * piece).asLongBuffer().get(words, done, piece);
      done += piece;
    }
    return words;
  }

  byte[] read(long position, byte[] bytes, int count) {
    for (int done = 0; done < count; ) {
      int piece = Math.min(count - done, BUFFER_BYTES);
      fetch(position + done, piece).get(bytes, done, piece);
      done += piece;
    }
    return bytes;
  }

  private ByteBuffer fetch(long position, int length) {
    ByteBuffer buffer = BUFFER.get().clear().limit(length);
    try {
      while (buffer.hasRemaining()) {
        if (channel().read(buffer, position + buffer.position()) < 0) {
          throw new EOFException("the file ends early");
        }
      }
    } catch (IOException failure) {
      throw failed("read spilled rows back from", failure);
    }
    return buffer.flip();
  }

  synchronized void close() {
    closed = true;
    FileChannel open = channel;
    if (open != null) {
      try {
        open.close();
      } catch (IOException failure) {
        throw failed("close a temporary file in", failure);
      }
    }
  }

  private FileChannel channel() throws IOException {
    FileChannel open = channel;
    return open == null ? open() : open;
  }

  private synchronized FileChannel open() throws IOException {
    if (closed) {
      throw new ClosedChannelException();
    }
    FileChannel open = channel;
    if (open == null) {
      Path path = Files.createTempFile(directory, "plimsoll-", ".spill");
      try {
        open = FileChannel.open(path, READ, WRITE, DELETE_ON_CLOSE);
      } catch (IOException failure) {
        Files.deleteIfExists(path);
        throw failure;
      }
      channel = open;
    }
    return open;
  }

  /** A channel is closed under a reader only by an interrupt or by the end of the query. */
  private PlimsollException failed(String action, IOException failure) {
    return failure instanceof ClosedChannelException
        ? new PlimsollException(ErrorCode.CANCELLED, "The query was cancelled", failure)
        : PlimsollException.io(action, directory, failure);
  }
}
