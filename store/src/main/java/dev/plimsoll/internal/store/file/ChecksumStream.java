package dev.plimsoll.internal.store.file;

import dev.plimsoll.internal.formats.GrowableBytes;
import dev.plimsoll.kernels.LaneFormat;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.zip.CRC32C;

/** Writes a {@link StoredFile}: pages, each with a checksum, and then the trailer. */
public final class ChecksumStream extends OutputStream {
  private final String name;
  private final String location;
  private final int embeddedBytes;
  private final Supplier<OutputStream> creator;

  /** Holds the content for as long as it is small enough to embed. */
  private final ByteArrayOutputStream start = new ByteArrayOutputStream();

  private OutputStream out = start;
  private final Consumer<StoredFile> onFinish;
  private final GrowableBytes checksums = new GrowableBytes();
  private final CRC32C crc = new CRC32C();
  private long position;
  private long trailer = -1;

  ChecksumStream(
      String name,
      String location,
      int embeddedBytes,
      Supplier<OutputStream> creator,
      Consumer<StoredFile> onFinish) {
    this.name = name;
    this.location = location;
    this.embeddedBytes = embeddedBytes;
    this.creator = creator;
    this.onFinish = onFinish;
  }

  public String location() {
    return location;
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    if (position <= embeddedBytes && position + length > embeddedBytes) {
      out = creator.get();
      start.writeTo(out);
    }
    out.write(bytes, offset, length);
    for (int done = 0; done < length; ) {
      int step =
          Math.min(
              length - done, CheckedFile.PAGE_BYTES - (int) (position % CheckedFile.PAGE_BYTES));
      crc.update(bytes, offset + done, step);
      done += step;
      position += step;
      if (trailer < 0 && position % CheckedFile.PAGE_BYTES == 0) {
        endPage();
      }
    }
  }

  /** Ends the pages and returns their checksums, which the caller puts in the trailer. */
  public byte[] startTrailer() {
    if (position % CheckedFile.PAGE_BYTES != 0) {
      endPage();
    }
    trailer = position;
    return checksums.toArray();
  }

  public StoredFile finish() throws IOException {
    close();
    StoredFile file = new StoredFile(name, position, trailer, (int) crc.getValue(), null, null);
    file = position <= embeddedBytes ? file.withEmbedded(start.toByteArray()) : file;
    onFinish.accept(file);
    return file;
  }

  @Override
  public void close() throws IOException {
    out.close();
  }

  private void endPage() {
    checksums.put(LaneFormat.UINT32, crc.getValue());
    crc.reset();
  }
}
