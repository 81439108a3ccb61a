/** Opens and writes files by name: formats, options, globs and partition folders. */
@NullMarked
package dev.plimsoll.internal.formats.files;

import org.jspecify.annotations.NullMarked;
