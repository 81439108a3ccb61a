/** Sorting of row numbers by integer keys. */
@NullMarked
package dev.plimsoll.internal.sort;

import org.jspecify.annotations.NullMarked;
