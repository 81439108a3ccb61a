/**
 * Versioned tables in a folder, read and changed through transactions. docs/format.md describes the
 * files.
 */
@NullMarked
package dev.plimsoll.internal.store;

import org.jspecify.annotations.NullMarked;
