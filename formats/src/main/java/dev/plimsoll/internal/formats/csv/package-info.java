/** Reads CSV as people and programs save it, and writes it so that it reads back the same. */
@NullMarked
package dev.plimsoll.internal.formats.csv;

import org.jspecify.annotations.NullMarked;
