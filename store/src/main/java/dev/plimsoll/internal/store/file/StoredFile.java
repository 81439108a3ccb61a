package dev.plimsoll.internal.store.file;

/**
 * An immutable file, as a commit names it. The checksum covers the trailer, which holds a checksum
 * for each page before it.
 *
 * @param trailer where the trailer starts
 */
public record StoredFile(String name, long size, long trailer, int checksum) {}
