/** The files of a database: how they are made durable, checksummed, mapped and pinned. */
@NullMarked
package dev.plimsoll.internal.store.file;

import org.jspecify.annotations.NullMarked;
