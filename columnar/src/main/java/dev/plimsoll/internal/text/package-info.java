/** Values as text and text as values, on UTF-8 bytes. */
@NullMarked
package dev.plimsoll.internal.text;

import org.jspecify.annotations.NullMarked;
