/** The JDBC interfaces, on the Java API. */
@NullMarked
package dev.plimsoll.internal.jdbc;

import org.jspecify.annotations.NullMarked;
