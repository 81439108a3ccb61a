/** The back ends behind the kernels' public API. */
@NullMarked
package dev.plimsoll.kernels.internal;

import org.jspecify.annotations.NullMarked;
