package dev.plimsoll.internal.exec.sort;

import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.exec.spill.Dense;
import java.util.List;

/** Consecutive rows of a chunk, and about how many bytes they take. */
record Slice(Chunk chunk, int from, int count, long bytes) {
  /** Returns rows of a chunk that was just made of these vectors. */
  static Slice of(Chunk chunk, List<Vector> vectors, int from, int count) {
    long bytes = 0;
    for (Vector vector : vectors) {
      bytes += Dense.bytes(vector, from, count);
    }
    return new Slice(chunk, from, count, bytes);
  }

  Slice part(int skipped, int rows) {
    return new Slice(chunk, from + skipped, rows, bytes * rows / count);
  }
}
