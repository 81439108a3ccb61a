package dev.plimsoll.internal.scan;

/** When a scan reads an index that can serve its filter. */
public enum IndexUse {
  AUTO,
  ALWAYS,
  NEVER
}
