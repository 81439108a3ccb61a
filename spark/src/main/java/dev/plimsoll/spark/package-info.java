/** The Spark connector: a data source, a catalog and exact aggregate functions. */
@NullMarked
package dev.plimsoll.spark;

import org.jspecify.annotations.NullMarked;
