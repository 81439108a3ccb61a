/** Databases, sessions and the life of a statement, from text to rows. */
@NullMarked
package dev.plimsoll.internal.session;

import org.jspecify.annotations.NullMarked;
