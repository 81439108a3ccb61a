package dev.plimsoll.internal.s3;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.formats.io.ObjectStore;
import dev.plimsoll.internal.formats.io.RoundTrips;
import dev.plimsoll.internal.formats.io.Upload;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.model.CompletedPart;

/** Uploads parts while the next is being written. An object of one part takes a single put. */
final class MultipartUpload implements Upload {
  /** S3 takes 10,000 parts of at least 5 MiB, so parts grow with their number, to 0.8 TB in all. */
  private static final int PART_BYTES = 8 << 20;

  private static final int PARTS_PER_SIZE = 500;
  private static final int PARTS_AT_ONCE = 3;

  private final Bucket bucket;
  private final String key;
  private final String writer = UUID.randomUUID().toString();
  private final List<CompletableFuture<CompletedPart>> parts = new ArrayList<>();
  private byte[] buffer = new byte[0];
  private int filled;
  private @Nullable String uploadId;
  private boolean ended;

  /** Whether a write broke off, so that the content lacks some bytes. */
  private boolean torn;

  MultipartUpload(Bucket bucket, String key) {
    this.bucket = bucket;
    this.key = key;
  }

  @Override
  public OutputStream stream() {
    return new Parts();
  }

  /** Returns a stream whose closing is the commit, for a key that no reader knows yet. */
  OutputStream committingStream() {
    return new Parts() {
      @Override
      public void close() throws IOException {
        try (MultipartUpload _ = MultipartUpload.this) {
          if (!ended) {
            complete();
          }
        } catch (PlimsollException failure) {
          throw new IOException(
              failure.getMessage().replace("Cannot write '" + bucket.url(key) + "': ", ""),
              failure);
        }
      }
    };
  }

  private class Parts extends OutputStream {
    @Override
    public void write(int value) {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      Objects.checkFromIndexSize(offset, length, bytes.length);
      boolean before = torn;
      torn = true;
      for (int done = 0; done < length; ) {
        int partBytes = PART_BYTES * (1 + parts.size() / PARTS_PER_SIZE);
        if (filled == partBytes) {
          sendPart();
          continue;
        }
        int step = Math.min(length - done, partBytes - filled);
        if (filled + step > buffer.length) {
          buffer =
              Arrays.copyOf(
                  buffer, parts.isEmpty() ? Math.min(partBytes, 2 * (filled + step)) : partBytes);
        }
        System.arraycopy(bytes, offset + done, buffer, filled, step);
        filled += step;
        done += step;
      }
      torn = before;
    }
  }

  private void sendPart() {
    if (uploadId == null) {
      uploadId =
          bucket
              .call(
                  "write",
                  key,
                  () ->
                      bucket
                          .client()
                          .createMultipartUpload(
                              create ->
                                  create
                                      .bucket(bucket.name())
                                      .key(key)
                                      .metadata(Map.of(Bucket.WRITER, writer))))
              .uploadId();
    }
    if (parts.size() >= PARTS_AT_ONCE) {
      RoundTrips.join(parts.get(parts.size() - PARTS_AT_ONCE));
    }
    byte[] content = buffer;
    int length = filled;
    int number = parts.size() + 1;
    parts.add(
        CompletableFuture.supplyAsync(
            () -> bucket.call("write", key, () -> upload(number, content, length)),
            Thread::startVirtualThread));
    buffer = new byte[0];
    filled = 0;
  }

  private CompletedPart upload(int number, byte[] content, int length) {
    String etag =
        bucket
            .client()
            .uploadPart(
                part ->
                    part.bucket(bucket.name())
                        .key(key)
                        .uploadId(uploadId)
                        .partNumber(number)
                        .contentMD5(Bucket.md5(content, length)),
                Bucket.body(content, length))
            .eTag();
    return CompletedPart.builder().partNumber(number).eTag(etag).build();
  }

  @Override
  public void prepare() {
    sendPart();
    parts.forEach(RoundTrips::join);
  }

  @Override
  public void commit() {
    List<CompletedPart> all = finishParts();
    try {
      publish(all);
    } catch (PlimsollException failure) {
      throw Bucket.isUndecided(failure) ? ObjectStore.unknownOutcome(failure) : failure;
    }
  }

  private void complete() {
    publish(finishParts());
  }

  private List<CompletedPart> finishParts() {
    if (torn) {
      throw new PlimsollException(
          ErrorCode.IO, "Cannot write '" + bucket.url(key) + "': an earlier write failed");
    }
    if (!parts.isEmpty() && filled > 0) {
      sendPart();
    }
    return parts.stream().map(RoundTrips::join).toList();
  }

  private void publish(List<CompletedPart> all) {
    if (all.isEmpty()) {
      bucket.put(key, buffer, filled);
    } else {
      try {
        bucket.call(
            "write",
            key,
            () ->
                bucket
                    .client()
                    .completeMultipartUpload(
                        complete ->
                            complete
                                .bucket(bucket.name())
                                .key(key)
                                .uploadId(uploadId)
                                .multipartUpload(upload -> upload.parts(all))));
      } catch (PlimsollException failure) {
        // After a lost reply, the repeated request may find the upload gone.
        if (!writer.equals(bucket.writerOf(key))) {
          throw failure;
        }
      }
    }
    ended = true;
  }

  @Override
  public void close() {
    buffer = new byte[0];
    if (!ended && uploadId != null) {
      // A part that is still on its way would outlive the abort.
      CompletableFuture.allOf(parts.toArray(CompletableFuture[]::new))
          .exceptionally(_ -> null)
          .join();
      try {
        bucket.call(
            "write",
            key,
            () ->
                bucket
                    .client()
                    .abortMultipartUpload(
                        abort -> abort.bucket(bucket.name()).key(key).uploadId(uploadId)));
      } catch (PlimsollException _) {
        // No reader sees the parts. A lifecycle rule of the bucket removes them.
      }
    }
    ended = true;
  }
}
