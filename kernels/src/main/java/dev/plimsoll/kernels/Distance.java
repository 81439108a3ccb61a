package dev.plimsoll.kernels;

/**
 * The measures between two vectors, computed in DOUBLE for every float width.
 *
 * <p>The order of operations is fixed. Element {@code i} goes to partial sum {@code i % 8}, with no
 * fused multiply-add, and the eight are added as {@code ((0 + 1) + (2 + 3)) + ((4 + 5) + (6 + 7))}.
 */
public enum Distance {
  /** The root of the sum of the squared differences. */
  EUCLIDEAN,
  /** One minus the {@link #COSINE_SIMILARITY}: from 0 to 2. */
  COSINE,
  /** The cosine of the angle, from -1 to 1. It is undefined for a zero vector. */
  COSINE_SIMILARITY,
  /** The sum of the products. */
  INNER_PRODUCT,
  /** Minus the inner product, so that the most alike are the nearest. */
  NEGATIVE_INNER_PRODUCT
}
