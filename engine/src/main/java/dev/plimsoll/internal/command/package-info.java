/** Runs the statements that create, change and list tables. */
@NullMarked
package dev.plimsoll.internal.command;

import org.jspecify.annotations.NullMarked;
