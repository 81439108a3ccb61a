/** How rows flow: the protocol that files, tables and operators share. */
@NullMarked
package dev.plimsoll.internal.scan;

import org.jspecify.annotations.NullMarked;
