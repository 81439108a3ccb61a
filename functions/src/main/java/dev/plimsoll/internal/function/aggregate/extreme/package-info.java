/** What arg_min and arg_max keep of the best rows so far. */
@NullMarked
package dev.plimsoll.internal.function.aggregate.extreme;

import org.jspecify.annotations.NullMarked;
