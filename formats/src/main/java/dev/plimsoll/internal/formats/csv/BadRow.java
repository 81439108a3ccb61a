package dev.plimsoll.internal.formats.csv;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.formats.plain.TextFile;

/** A row that cannot be read. It becomes an error only once its line is known to start a row. */
final class BadRow extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final long position;
  private final String reason;

  BadRow(long position, String reason) {
    super(reason, null, false, false);
    this.position = position;
    this.reason = reason;
  }

  PlimsollException toError(TextFile file) {
    return file.error(ErrorCode.FILE_DAMAGED, position, reason);
  }
}
