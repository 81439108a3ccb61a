package dev.plimsoll.kernels;

/** The four arithmetic operators. */
public enum Arithmetic {
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE
}
