/** Block compression for the file formats. */
@NullMarked
package dev.plimsoll.internal.formats.codec;

import org.jspecify.annotations.NullMarked;
