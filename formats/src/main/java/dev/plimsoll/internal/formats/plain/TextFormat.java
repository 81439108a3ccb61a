package dev.plimsoll.internal.formats.plain;

import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.scan.RowSource;
import dev.plimsoll.internal.scan.Workers;
import java.util.List;
import java.util.function.Function;

/**
 * A format whose types come from a survey of all its files.
 *
 * @param <S> what the survey of one file finds
 */
public interface TextFormat<S> {
  /**
   * How to read one file.
   *
   * @param fields the columns' types; the source gives text for a type that only a cast can read
   * @param source makes the source, which then owns the file
   */
  record Reader(List<Field> fields, long rows, Function<TextFile, RowSource> source) {}

  S survey(TextFile file, Workers workers);

  /** Returns a reader for each file. Columns of one name have one type in all of them. */
  List<Reader> resolve(List<S> surveys);
}
