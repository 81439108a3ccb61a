/** A build step. No other module depends on it. */
@NullMarked
package dev.plimsoll.internal.desugar;

import org.jspecify.annotations.NullMarked;
