/** Arrow Java's buffers as a source of rows, and results as an Arrow Java reader. */
@NullMarked
package dev.plimsoll.internal.arrow;

import org.jspecify.annotations.NullMarked;
