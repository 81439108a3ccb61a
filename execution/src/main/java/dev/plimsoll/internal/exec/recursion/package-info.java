/** Recursive CTEs. */
@NullMarked
package dev.plimsoll.internal.exec.recursion;

import org.jspecify.annotations.NullMarked;
