/** Sorting of row numbers by integer keys or by comparison. */
@NullMarked
package dev.plimsoll.internal.sort;

import org.jspecify.annotations.NullMarked;
