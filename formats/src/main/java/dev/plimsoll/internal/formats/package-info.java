/** What every file format shares: mapping, ordered writing and atomic replacement. */
@NullMarked
package dev.plimsoll.internal.formats;

import org.jspecify.annotations.NullMarked;
