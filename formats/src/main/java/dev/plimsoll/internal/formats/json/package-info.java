/** Reads and writes JSON Lines. */
@NullMarked
package dev.plimsoll.internal.formats.json;

import org.jspecify.annotations.NullMarked;
