/** Parquet files, read and written with the format's Thrift structures and our own page coding. */
@NullMarked
package dev.plimsoll.internal.formats.parquet;

import org.jspecify.annotations.NullMarked;
