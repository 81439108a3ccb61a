package dev.plimsoll.internal.exec.hash;

/** How many rows a quick lookup found. */
enum Found {
  ALL,
  /** The others have the id -1. */
  SOME,
  /** The lookup does not suit these vectors, and the ids are undefined. */
  DECLINED;

  /** Takes the bits of all ids together. */
  static Found of(int ids) {
    return ids < 0 ? SOME : ALL;
  }
}
