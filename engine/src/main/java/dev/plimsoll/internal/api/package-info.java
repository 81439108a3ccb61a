/** What lies between the public API and the engine: Java values in and out. */
@NullMarked
package dev.plimsoll.internal.api;

import org.jspecify.annotations.NullMarked;
