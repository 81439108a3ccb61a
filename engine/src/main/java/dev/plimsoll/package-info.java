/** Plimsoll's Java API. Start at {@link dev.plimsoll.Database}. */
@NullMarked
package dev.plimsoll;

import org.jspecify.annotations.NullMarked;
