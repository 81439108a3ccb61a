/** The command line and the shell. */
@NullMarked
package dev.plimsoll.internal.cli;

import org.jspecify.annotations.NullMarked;
