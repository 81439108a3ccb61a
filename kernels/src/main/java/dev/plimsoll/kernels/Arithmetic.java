package dev.plimsoll.kernels;

/** The four arithmetic operators. */
public enum Arithmetic {
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE;

  /** Applies the operator by IEEE 754. */
  public double apply(double left, double right) {
    if (this == ADD) {
      return left + right;
    }
    if (this == SUBTRACT) {
      return left - right;
    }
    return this == MULTIPLY ? left * right : left / right;
  }
}
