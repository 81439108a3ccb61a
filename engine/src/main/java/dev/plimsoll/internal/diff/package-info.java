/** Finds the rows in which two sources differ, and by how much. */
@NullMarked
package dev.plimsoll.internal.diff;

import org.jspecify.annotations.NullMarked;
