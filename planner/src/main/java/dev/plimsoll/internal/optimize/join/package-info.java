/** Estimates of rows, the order of inner joins, and which conditions make a join inner. */
@NullMarked
package dev.plimsoll.internal.optimize.join;

import org.jspecify.annotations.NullMarked;
