/** Float-safe kernels over arrays and memory segments, usable without the engine. */
@NullMarked
package dev.plimsoll.kernels;

import org.jspecify.annotations.NullMarked;
