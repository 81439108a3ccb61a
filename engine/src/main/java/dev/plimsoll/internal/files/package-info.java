/** Files as SQL sees them: the reading functions and COPY. */
@NullMarked
package dev.plimsoll.internal.files;

import org.jspecify.annotations.NullMarked;
