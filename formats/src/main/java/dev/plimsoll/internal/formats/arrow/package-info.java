/** Arrow IPC files and streams, and the way between Arrow's buffers and vectors. */
@NullMarked
package dev.plimsoll.internal.formats.arrow;

import org.jspecify.annotations.NullMarked;
