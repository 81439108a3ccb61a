package dev.plimsoll.internal.columnar;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/**
 * Marks a method whose result is only for chaining. Error Prone knows the annotation by its name.
 */
@Target(ElementType.METHOD)
public @interface CanIgnoreReturnValue {}
