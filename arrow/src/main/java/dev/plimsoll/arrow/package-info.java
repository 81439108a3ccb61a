/**
 * Queries over Arrow Java vectors ({@link dev.plimsoll.arrow.ArrowTable}), and results as Arrow
 * Java vectors ({@link dev.plimsoll.arrow.ArrowResults}).
 */
@NullMarked
package dev.plimsoll.arrow;

import org.jspecify.annotations.NullMarked;
