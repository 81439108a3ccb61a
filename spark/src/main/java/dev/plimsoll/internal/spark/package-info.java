/** Tables and files as Spark's driver sees them, and the translation of types. */
@NullMarked
package dev.plimsoll.internal.spark;

import org.jspecify.annotations.NullMarked;
