/** What a database holds after each commit, and the log that records it. */
@NullMarked
package dev.plimsoll.internal.store.log;

import org.jspecify.annotations.NullMarked;
