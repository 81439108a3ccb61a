/** The exact aggregates, as Spark functions. */
@NullMarked
package dev.plimsoll.internal.spark.function;

import org.jspecify.annotations.NullMarked;
