package dev.plimsoll.kernels.internal;

/**
 * The commonest comparisons, on stored values where they lie. Unlike a copy followed by a loop over
 * lanes, they compute while they wait for memory.
 */
public enum InPlaceLoop {
  DOUBLES_UP_TO,
  DOUBLES_BETWEEN,
  DOUBLES_LESS,
  /** Takes the span in place of the upper bound, as {@link Loops#integersBetween} does. */
  INTS_BETWEEN
}
