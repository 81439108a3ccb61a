package dev.plimsoll.internal.formats.io;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Asks for the ranges of a scan's next morsels before its threads reach them. It asks for many at a
 * time, so that neighbours become one request.
 */
public final class Prefetcher {
  /** The window starts small, since a LIMIT may end the scan, and doubles. */
  private static final long FIRST_WINDOW_BYTES = 32 << 20;

  private static final long MAX_WINDOW_BYTES =
      Math.min(128 << 20, Runtime.getRuntime().maxMemory() / 32);

  /** Each morsel counts for at least so much, which bounds the morsels in a window. */
  private static final int MIN_MORSEL_BYTES = 16 << 10;

  private static final int SMALL_FILE_BYTES = 16 << 20;

  /** Collects the ranges that will be read. */
  @FunctionalInterface
  public interface Sink {
    void add(Input input, long offset, long length);
  }

  /** Knows what a morsel reads. */
  @FunctionalInterface
  public interface Planner {
    void plan(int morsel, Sink sink);
  }

  private static final long UNPLANNED = -1;

  private final Planner planner;
  private final long[] bytes;
  private long window = Math.min(FIRST_WINDOW_BYTES, MAX_WINDOW_BYTES);

  public Prefetcher(int morsels, Planner planner) {
    this.planner = planner;
    this.bytes = new long[morsels];
    Arrays.fill(bytes, UNPLANNED);
  }

  /** Returns the prefetcher for a file's scan. */
  public static Prefetcher ofFile(Input file, int morsels, Planner planner) {
    Prefetcher prefetcher = new Prefetcher(morsels, planner);
    // A small file is likely one of many, which must not wait for each other.
    if (file.size() <= SMALL_FILE_BYTES) {
      prefetcher.startEarly();
    }
    return prefetcher;
  }

  /** Notes that a morsel is about to be read, and refills the window if it is half empty. */
  public synchronized void reach(int morsel) {
    int next = morsel;
    long ahead = 0;
    while (next < bytes.length && bytes[next] != UNPLANNED && ahead < window / 2) {
      ahead += bytes[next++];
    }
    if (ahead < window / 2) {
      Map<Input, List<Input.Range>> ranges = new LinkedHashMap<>();
      while (next < bytes.length && ahead < window) {
        ahead += plan(next++, ranges);
      }
      ranges.forEach(Input::prefetch);
    }
    window = morsel == 0 ? window : Math.min(2 * window, MAX_WINDOW_BYTES);
  }

  private void startEarly() {
    Thread.startVirtualThread(
        () -> {
          try {
            reach(0);
          } catch (RuntimeException | OutOfMemoryError _) {
            // The scan has ended, or will meet this itself.
          }
        });
  }

  private long plan(int morsel, Map<Input, List<Input.Range>> ranges) {
    if (bytes[morsel] == UNPLANNED) {
      bytes[morsel] = MIN_MORSEL_BYTES;
      planner.plan(
          morsel,
          (input, offset, length) -> {
            // The reader reports a range that lies outside.
            if (input.contains(offset, length)) {
              long taken = Math.min(length, MAX_WINDOW_BYTES);
              bytes[morsel] += taken;
              ranges
                  .computeIfAbsent(input, _ -> new ArrayList<>())
                  .add(new Input.Range(offset, taken));
            }
          });
    }
    return bytes[morsel];
  }
}
