package dev.plimsoll.internal.exec.group;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.scan.Cursor;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.kernels.internal.OutOfLine;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The same rows, in morsels that join small neighbours. A thread then meets the same dictionaries
 * for longer, and where a key ascends, few of its groups are in another thread too. The stretches
 * shrink towards the end, so that the threads finish together, and the last ones are empty.
 */
final class Stretches implements Morsels {
  private static final int BATCHES = 96;

  /** No stretch has more than a thread's share of the rest, divided by this. */
  private static final int PARTS_OF_A_SHARE = 2;

  private final Morsels input;
  private final int threads;
  private final boolean backwards;

  /** Where the stretches that have been cut end. */
  private final List<Integer> ends = new ArrayList<>(List.of(0));

  private long morselsRead;
  private long batchesRead;

  /** With {@code backwards} the last stretch comes first, though each is still read forwards. */
  Stretches(Morsels input, int threads, boolean backwards) {
    this.backwards = backwards;
    this.input = input;
    this.threads = threads;
  }

  @Override
  public int count() {
    return input.count();
  }

  @Override
  public @Nullable Morsels next() {
    Morsels next = input.next();
    return next == null ? null : new Stretches(next, threads, backwards);
  }

  /** Returns a stretch's first morsel, and cuts those before it that are not cut yet. */
  private synchronized int first(int stretch) {
    while (ends.size() <= stretch && ends.getLast() < input.count()) {
      long left = (long) input.count() - ends.getLast();
      long length = BATCHES * morselsRead / Math.max(1, Math.max(batchesRead, morselsRead));
      long most = Math.ceilDiv(left, (long) PARTS_OF_A_SHARE * threads);
      ends.add(ends.getLast() + (int) Math.clamp(length, 1, most));
    }
    return ends.get(Math.min(stretch, ends.size() - 1));
  }

  private synchronized void noteRead(int morsels, int batches) {
    morselsRead += morsels;
    batchesRead += batches;
  }

  @Override
  public Cursor newCursor() {
    Cursor cursor = input.newCursor();
    return new Cursor() {
      private int first;
      private int morsel;
      private int end;
      private int batches;

      @Override
      public void start(int stretch) {
        first = backwards ? input.count() - first(stretch + 1) : first(stretch);
        end = backwards ? input.count() - first(stretch) : first(stretch + 1);
        morsel = first;
        batches = 0;
        if (morsel < end) {
          cursor.start(morsel);
        }
      }

      @Override
      public @Nullable Batch next() {
        while (morsel < end) {
          Batch batch = OutOfLine.<@Nullable Batch>get(cursor::next);
          if (batch != null) {
            batches++;
            return batch;
          }
          Workers.checkCurrentQuery();
          if (++morsel < end) {
            cursor.start(morsel);
          } else {
            noteRead(end - first, batches);
          }
        }
        return null;
      }
    };
  }
}
