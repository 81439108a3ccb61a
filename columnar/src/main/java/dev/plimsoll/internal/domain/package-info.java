/** The predicate domain that all pruning asks: zone maps, indexes, and Parquet's statistics. */
@NullMarked
package dev.plimsoll.internal.domain;

import org.jspecify.annotations.NullMarked;
