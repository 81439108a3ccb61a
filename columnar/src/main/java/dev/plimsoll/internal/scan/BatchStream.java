package dev.plimsoll.internal.scan;

import dev.plimsoll.internal.columnar.Batch;
import org.jspecify.annotations.Nullable;

/** Batches in row order, for one thread. Each is valid until the next call. */
public interface BatchStream extends AutoCloseable {
  /** Returns the next batch, or null at the end. */
  @Nullable Batch next();

  /** Stops any work that is running ahead. */
  @Override
  default void close() {}

  /** Reads morsels in order on the calling thread. */
  static BatchStream serial(Morsels morsels) {
    return new BatchStream() {
      private @Nullable Morsels stage = morsels;
      private @Nullable Cursor cursor;
      private int nextMorsel;

      @Override
      public @Nullable Batch next() {
        while (stage != null) {
          Batch batch = cursor == null ? null : cursor.next();
          if (batch != null) {
            return batch;
          }
          if (nextMorsel < stage.count()) {
            cursor = cursor == null ? stage.newCursor() : cursor;
            cursor.start(nextMorsel++);
          } else {
            stage = stage.next();
            cursor = null;
            nextMorsel = 0;
          }
        }
        return null;
      }
    };
  }

  /** Returns this stream as a single morsel. */
  default Morsels asMorsel() {
    BatchStream stream = this;
    return new Morsels() {
      @Override
      public int count() {
        return 1;
      }

      @Override
      public Cursor newCursor() {
        return new Cursor() {
          @Override
          public void start(int morsel) {}

          @Override
          public @Nullable Batch next() {
            return stream.next();
          }
        };
      }
    };
  }
}
