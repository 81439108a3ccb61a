package dev.plimsoll;

import dev.plimsoll.internal.digest.HashState;
import org.jspecify.annotations.Nullable;

/**
 * What identifies some data: its column names, its types and its rows in any order.
 *
 * <p>The hashes of a table's parts merge into that of the whole, so parts may be hashed anywhere.
 */
public final class ContentHash {
  private final HashState state;

  private ContentHash(HashState state) {
    this.state = state;
  }

  /** Reads what {@link #toBytes} or SQL's {@code content_hash_state} gave, in any release. */
  public static ContentHash fromBytes(byte[] bytes) {
    return new ContentHash(HashState.fromBytes(bytes));
  }

  /** Returns the state, which can still be merged. */
  public byte[] toBytes() {
    return state.toBytes();
  }

  /** Returns the hash of the rows of both, which must have the same columns. */
  public ContentHash merge(ContentHash other) {
    return new ContentHash(state.merge(other.state));
  }

  /** Returns the number of rows that were hashed. */
  public long rows() {
    return state.rows();
  }

  /** Returns the 64 hexadecimal digits that SQL's {@code content_hash} gives. */
  public String digest() {
    return state.digest();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ContentHash hash && state.equals(hash.state);
  }

  @Override
  public int hashCode() {
    return state.hashCode();
  }

  /** Returns the {@link #digest}. */
  @Override
  public String toString() {
    return digest();
  }
}
