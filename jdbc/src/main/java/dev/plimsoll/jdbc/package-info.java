/** The JDBC driver. */
@NullMarked
package dev.plimsoll.jdbc;

import org.jspecify.annotations.NullMarked;
