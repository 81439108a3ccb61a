/** What the plain-text formats share: their bytes, and how cells get types and values. */
@NullMarked
package dev.plimsoll.internal.formats.plain;

import org.jspecify.annotations.NullMarked;
