package dev.plimsoll.arrow;

import dev.plimsoll.Result;
import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.arrow.ResultReader;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;

/**
 * Results as Arrow record batches, with every float's bits kept.
 *
 * {@snippet :
 * try (ArrowReader reader = ArrowResults.reader(database.query("FROM t"), allocator)) {
 *   while (reader.loadNextBatch()) {
 *     System.out.println(reader.getVectorSchemaRoot().getRowCount());
 *   }
 * }
 * }
 */
public final class ArrowResults {
  private static final int DEFAULT_ROWS = 8192;

  private ArrowResults() {}

  /** Returns a reader of a result's remaining rows. Closing the reader closes the result. */
  public static ArrowReader reader(Result result, BufferAllocator allocator) {
    return reader(result, allocator, DEFAULT_ROWS);
  }

  /** Like {@link #reader(Result, BufferAllocator)}, with at most this many rows in a batch. */
  public static ArrowReader reader(Result result, BufferAllocator allocator, int batchRows) {
    if (batchRows < 1) {
      result.close();
      throw new PlimsollException(ErrorCode.INVALID_ARGUMENT, "A batch must have room for a row");
    }
    return new ResultReader(result, allocator, batchRows);
  }
}
