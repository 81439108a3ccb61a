/** Types, vectors and batches. */
@NullMarked
package dev.plimsoll.internal.columnar;

import org.jspecify.annotations.NullMarked;
