package dev.plimsoll.internal.store.log;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.Names;

/** The kinds of index. */
public enum IndexKind {
  BTREE,
  BITMAP,
  ZONEMAP,
  BLOOM;

  public static IndexKind named(String name) {
    for (IndexKind kind : values()) {
      if (kind.toString().equals(Names.fold(name))) {
        return kind;
      }
    }
    throw new PlimsollException(
        ErrorCode.UNKNOWN_NAME,
        "There is no kind of index named "
            + Names.quote(name)
            + ": the kinds are btree, bitmap, zonemap and bloom");
  }

  /** Returns the name as SQL writes it. */
  @Override
  public String toString() {
    return Names.fold(name());
  }
}
