package dev.plimsoll.internal.function.regex;

import dev.plimsoll.internal.columnar.LruCache;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.safere.Pattern;

/** Tests characters against a class, and remembers the answers. */
final class CharacterClass {
  private static final int SLOTS = 512;

  /** The same few classes, such as the dot, are in most expressions. */
  private static final Map<String, Pattern> COMPILED = LruCache.create(32);

  private final Node members;
  private @Nullable Pattern pattern;

  /** Each slot has a character, shifted left, and a bit that says whether it is a member. */
  private final int[] known = new int[SLOTS];

  CharacterClass(Node members) {
    this.members = members;
    Arrays.fill(known, -1);
  }

  boolean contains(int character) {
    int entry = known[character & (SLOTS - 1)];
    return entry >> 1 == character ? (entry & 1) != 0 : learn(character);
  }

  private boolean learn(int character) {
    if (pattern == null) {
      pattern = COMPILED.computeIfAbsent(members.inJava(false), Automata::compile);
    }
    boolean isMember = pattern.matcher(Character.toString(character)).matches();
    known[character & (SLOTS - 1)] = character << 1 | (isMember ? 1 : 0);
    return isMember;
  }
}
