/** The one exception that Plimsoll throws, and its codes. */
@NullMarked
package dev.plimsoll.error;

import org.jspecify.annotations.NullMarked;
