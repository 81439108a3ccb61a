package dev.plimsoll.internal.store.codec;

import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The codecs. A file names one by its position here, so a new one goes last. */
public enum Codec {
  PLAIN,
  SEQUENCE,
  PACKED,
  SCALED,
  DELTA,
  RUNS,
  PERIODIC,
  PATCHED,
  ALP,
  TRIMMED,
  ALP_RD,
  DICTIONARY,
  TOKENS,
  TEMPLATES,
  HEX;

  private static final Codec[] ALL = values();

  public static Codec read(BlockInput in) {
    return ALL[in.readByte()];
  }

  /** Returns null if no codec has this name. */
  public static @Nullable Codec named(String name) {
    return Stream.of(ALL).filter(codec -> codec.toString().equals(name)).findAny().orElse(null);
  }

  /** Returns the name that users see. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
