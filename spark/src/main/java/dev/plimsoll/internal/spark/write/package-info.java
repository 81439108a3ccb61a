/** Distributed writes: tasks write fragments, and the driver commits them. */
@NullMarked
package dev.plimsoll.internal.spark.write;

import org.jspecify.annotations.NullMarked;
