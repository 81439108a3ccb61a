/** The audit: what a file's float columns hold, and where other engines may misread them. */
@NullMarked
package dev.plimsoll.internal.formats.audit;

import org.jspecify.annotations.NullMarked;
