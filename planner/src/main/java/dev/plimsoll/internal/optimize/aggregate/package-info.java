/** Rewrites that make aggregates cheaper. */
@NullMarked
package dev.plimsoll.internal.optimize.aggregate;

import org.jspecify.annotations.NullMarked;
