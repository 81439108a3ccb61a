/**
 * The kinds of index. Each fragment has its own part of an index, so a part never changes and is
 * never stale.
 */
@NullMarked
package dev.plimsoll.internal.store.index;

import org.jspecify.annotations.NullMarked;
