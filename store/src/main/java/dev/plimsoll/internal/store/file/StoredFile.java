package dev.plimsoll.internal.store.file;

import org.jspecify.annotations.Nullable;

/**
 * An immutable file, as a commit names it. The checksum covers the trailer, which holds a checksum
 * for each page before it.
 *
 * @param trailer where the trailer starts
 * @param embedded the bytes of a small file, which is in the log and not in the data folder
 * @param summary what the log knows of a fragment in the data folder
 */
public record StoredFile(
    String name,
    long size,
    long trailer,
    int checksum,
    @Nullable Embedded embedded,
    @Nullable Summary summary) {
  /**
   * What spares a query from opening a fragment.
   *
   * @param outline where the outline starts
   * @param zones for some columns, an id, a length and one zone for all blocks
   */
  @SuppressWarnings("ArrayRecordComponent") // Files are compared without it.
  public record Summary(long outline, int blocks, byte[] zones) {}

  public StoredFile withEmbedded(byte[] bytes) {
    return new StoredFile(name, size, trailer, checksum, new Embedded(bytes), null);
  }

  public StoredFile withSummary(Summary known) {
    return new StoredFile(name, size, trailer, checksum, null, known);
  }

  /** The content of an embedded file. What is parsed from it lives as long as it does. */
  public static final class Embedded {
    private final byte[] bytes;
    volatile @Nullable CheckedFile opened;

    public Embedded(byte[] bytes) {
      this.bytes = bytes;
    }

    public byte[] bytes() {
      return bytes;
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof StoredFile file
        && name.equals(file.name)
        && size == file.size
        && trailer == file.trailer
        && checksum == file.checksum;
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }
}
