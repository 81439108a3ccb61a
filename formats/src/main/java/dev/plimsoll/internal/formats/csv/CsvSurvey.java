package dev.plimsoll.internal.formats.csv;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.formats.plain.CellClassifier;
import dev.plimsoll.internal.formats.plain.Clue;
import dev.plimsoll.internal.formats.plain.Evidence;
import dev.plimsoll.internal.formats.plain.Notation;
import dev.plimsoll.internal.formats.plain.Sieve;
import dev.plimsoll.internal.formats.plain.TextFile;
import dev.plimsoll.internal.scan.Workers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A pass over a whole file, in parallel, that checks every row and gathers each column's evidence.
 *
 * <p>A thread starts its chunk at a line end, which may lie inside quotes. That shows when the
 * chunk before it ends elsewhere, and then the chunk is read again from the right place.
 */
final class CsvSurvey {
  private static final int CHUNK_BYTES = 4 << 20;
  private static final int MIN_CHUNK_BYTES = 128 << 10;

  /** Chunks are surveyed this many at a time, so that an error or a wide file costs little. */
  private static final int CHUNKS_PER_ROUND = 64;

  /** Every cell of a chunk's first rows gets a close look, so they are few. */
  private static final int FIRST_ROWS = 64;

  /** A run of whole rows. */
  record Chunk(long start, long end, long rows, long blankRows) {}

  private record Finding(
      Chunk chunk, long firstBlankRow, List<Evidence> columns, @Nullable BadRow failure) {}

  final Path path;
  final CsvLayout layout;
  final List<Chunk> chunks = new ArrayList<>();
  final List<Evidence> columns;
  long firstBlankRow = -1;

  private CsvSurvey(Path path, CsvLayout layout) {
    this.path = path;
    this.layout = layout;
    this.columns = newColumns(layout);
  }

  private static List<Evidence> newColumns(CsvLayout layout) {
    return Stream.generate(Evidence::new).limit(layout.width()).toList();
  }

  static CsvSurvey of(TextFile file, CsvLayout layout, Notation notation, Workers workers) {
    CsvSurvey survey = new CsvSurvey(file.path(), layout);
    long chunkBytes =
        Math.clamp((layout.end() - layout.start()) / 16, MIN_CHUNK_BYTES, CHUNK_BYTES);
    RowBlock[] blocks = new RowBlock[workers.threads()];
    long position = layout.start();
    while (position < layout.end()) {
      long from = position;
      Finding[] findings =
          new Finding
              [(int) Math.min(CHUNKS_PER_ROUND, Math.ceilDiv(layout.end() - from, chunkBytes))];
      workers.forEach(
          findings.length,
          (worker, index) -> {
            if (blocks[worker] == null) {
              blocks[worker] = new RowBlock(file, layout, Batch.DEFAULT_ROWS, 1 << 20, false);
            }
            long until = Math.min(layout.end(), from + (index + 1) * chunkBytes);
            long start = index == 0 ? from : file.nextLine(from + index * chunkBytes, until);
            findings[index] = survey.read(blocks[worker], notation, start, until);
          });
      for (int index = 0; index < findings.length; index++) {
        Finding finding = findings[index];
        if (finding.chunk.start != position || finding.failure != null) {
          workers.checkCancelled();
          RowBlock block =
              new RowBlock(file, layout, Batch.DEFAULT_ROWS, RowSplitter.MAX_ROW_BYTES, false);
          finding =
              survey.read(
                  block,
                  notation,
                  position,
                  Math.min(layout.end(), from + (index + 1) * chunkBytes));
        }
        if (finding.failure != null) {
          throw finding.failure.toError(file);
        }
        survey.add(finding);
        position = finding.chunk.end;
      }
    }
    return survey;
  }

  private void add(Finding finding) {
    chunks.add(finding.chunk);
    if (firstBlankRow < 0 && finding.chunk.blankRows > 0) {
      firstBlankRow = finding.firstBlankRow;
    }
    for (int column = 0; column < columns.size(); column++) {
      columns.get(column).addAll(finding.columns.get(column));
    }
  }

  private Finding read(RowBlock block, Notation notation, long start, long until) {
    List<Evidence> found = newColumns(layout);
    CellClassifier classifier = new CellClassifier(notation);
    long[] scratch = new long[block.stride];
    int[] others = new int[block.stride];
    long rows = 0;
    BadRow failure = null;
    try {
      block.seek(start, until);
      for (int count;
          (count = block.next(rows == 0 ? FIRST_ROWS : Batch.DEFAULT_ROWS, true)) > 0;
          rows += count) {
        for (int column = 0; column < found.size(); column++) {
          Evidence evidence = found.get(column);
          if (!Clue.any(evidence.clues(), Clue.TEXT)) {
            int first = column * block.stride;
            int left =
                Sieve.sift(
                    evidence, block.splitter.window(), block.cells, first, count, scratch, others);
            classify(block, first, others, left, classifier, evidence);
          }
        }
      }
    } catch (BadRow bad) {
      failure = bad;
    }
    return new Finding(
        new Chunk(start, block.splitter.position(), rows, block.blankRows),
        block.firstBlankRow,
        found,
        failure);
  }

  private static void classify(
      RowBlock block,
      int first,
      int[] rows,
      int count,
      CellClassifier classifier,
      Evidence evidence) {
    byte[] window = block.splitter.window();
    int known = evidence.clues();
    for (int i = 0; i < count && !Clue.any(known, Clue.TEXT); i++) {
      long cell = block.splitter.trim(block.cells[first + rows[i]]);
      int clues = classifier.classify(window, Span.offset(cell), RowSplitter.length(cell));
      if (RowSplitter.isQuoted(cell)) {
        clues = clues == Clue.EMPTY ? Clue.QUOTED_EMPTY : clues;
      } else if (clues != Clue.EMPTY) {
        clues |= Clue.BARE;
      }
      if (!Clue.all(known, clues)) {
        evidence.add(
            clues,
            new Evidence.Example(
                block.splitter.positionOf(cell), TextFile.excerpt(block.splitter.text(cell))));
        known = evidence.clues();
      }
    }
    classifier.moveDigitsTo(evidence);
  }

  /** Returns the clues of all columns together, except those that are text. */
  int clues() {
    return columns.stream()
        .mapToInt(Evidence::clues)
        .filter(clues -> !Clue.any(clues, Clue.TEXT))
        .reduce(0, (a, b) -> a | b);
  }
}
