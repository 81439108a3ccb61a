/**
 * The exact aggregates, as Spark functions. Spark reads their serialized states with a class loader
 * that does not see a jar given by {@code --jars}, so those hold only the JDK's classes.
 */
@NullMarked
package dev.plimsoll.internal.spark.function;

import org.jspecify.annotations.NullMarked;
