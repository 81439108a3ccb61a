/** Scans: pushdown on the driver, and columnar batches on the executors. */
@NullMarked
package dev.plimsoll.internal.spark.read;

import org.jspecify.annotations.NullMarked;
