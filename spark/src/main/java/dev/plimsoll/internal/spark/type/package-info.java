/** The translation of types and values between Plimsoll and Spark. */
@NullMarked
package dev.plimsoll.internal.spark.type;

import org.jspecify.annotations.NullMarked;
