package dev.plimsoll.internal.exec.hash;

import dev.plimsoll.internal.scan.Cursor;
import dev.plimsoll.internal.scan.Morsels;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Puts work after the last stage of a stream of morsels. */
public final class Stages {
  private Stages() {}

  /**
   * Returns the stages of {@code first}, and then whatever {@code rest} gives when they are read.
   */
  public static Morsels concat(Morsels first, Supplier<@Nullable Morsels> rest) {
    return map(first, Morsels::newCursor, rest);
  }

  /**
   * Like {@link #concat}, but reads each stage of {@code first} through a cursor of the caller's.
   */
  public static Morsels map(
      Morsels first, Function<Morsels, Cursor> cursors, Supplier<@Nullable Morsels> rest) {
    return new Morsels() {
      @Override
      public int count() {
        return first.count();
      }

      @Override
      public Cursor newCursor() {
        return cursors.apply(first);
      }

      @Override
      public @Nullable Morsels next() {
        Morsels next = first.next();
        return next == null ? rest.get() : map(next, cursors, rest);
      }
    };
  }

  /** Returns one stage, read by cursors from the supplier. */
  public static Morsels of(int count, Supplier<Cursor> cursors) {
    return new Morsels() {
      @Override
      public int count() {
        return count;
      }

      @Override
      public Cursor newCursor() {
        return cursors.get();
      }
    };
  }

  /** Returns the same stages, and runs an action once they have all been read. */
  public static Morsels finallyDo(Morsels morsels, Runnable action) {
    return concat(
        morsels,
        () -> {
          action.run();
          return null;
        });
  }
}
