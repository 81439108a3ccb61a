/** Estimates of rows, and the order of inner joins. */
@NullMarked
package dev.plimsoll.internal.optimize.join;

import org.jspecify.annotations.NullMarked;
