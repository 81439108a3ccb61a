package dev.plimsoll.internal.formats.files;

import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.scan.RowSource;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One of the files of a table.
 *
 * @param fields its columns, with the types that they are meant to have
 * @param kept its source, if that stays open for as long as the table does
 */
record TableFile(
    Path path,
    List<Field> fields,
    long rows,
    @Nullable RowSource kept,
    Supplier<RowSource> opener) {}
