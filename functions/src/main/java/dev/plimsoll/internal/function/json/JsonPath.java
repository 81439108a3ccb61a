package dev.plimsoll.internal.function.json;

import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.function.jsontext.JsonShape;
import dev.plimsoll.internal.function.jsontext.JsonText;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** A path into JSON: {@code $.a[0]}, a pointer such as {@code /a/0}, or one key. */
final class JsonPath {
  private static final long NO_INDEX = Long.MAX_VALUE;
  private static final long WILDCARD = Long.MIN_VALUE;

  /**
   * A key, an index or either. A wildcard with a key takes all members, and without one all
   * elements.
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Step(byte @Nullable [] key, long index) {}

  private final List<Step> steps = new ArrayList<>();

  // What the first steps reach in the example of a shape, which is -1 if a key is missing.
  private int shapeVersion;
  private int stepsInShape;
  private int exampleValue;
  private int piece;

  JsonPath(long index) {
    steps.add(new Step(null, Math.clamp(index, Integer.MIN_VALUE, Integer.MAX_VALUE)));
  }

  JsonPath(String path) {
    if (path.startsWith("$")) {
      for (int at = 1; at < path.length(); ) {
        at = readStep(path, at);
      }
    } else if (path.startsWith("/")) {
      for (String part : path.substring(1).split("/", -1)) {
        add(
            part.replace("~1", "/").replace("~0", "~"),
            part.matches("0|[1-9][0-9]{0,9}") ? Long.parseLong(part) : NO_INDEX);
      }
    } else if (!path.isEmpty()) {
      add(path, NO_INDEX);
    }
  }

  private void add(String key, long index) {
    steps.add(new Step(key.getBytes(StandardCharsets.UTF_8), index));
  }

  private int readStep(String path, int at) {
    if (path.startsWith(".\"", at) && path.indexOf('"', at + 2) >= 0) {
      int end = path.indexOf('"', at + 2);
      add(path.substring(at + 2, end), NO_INDEX);
      return end + 1;
    }
    int end = at + 1;
    while (end < path.length() && ".[]".indexOf(path.charAt(end)) < 0) {
      end++;
    }
    String word = path.substring(at + 1, end);
    if (path.charAt(at) == '.' && !word.isEmpty() && !word.equals("**") && !word.startsWith("\"")) {
      add(word, word.equals("*") ? WILDCARD : NO_INDEX);
      return end;
    }
    if (path.charAt(at) != '['
        || !path.startsWith("]", end)
        || !word.matches("\\*|(#?-)?[0-9]{1,10}")) {
      throw RowLoops.invalid(
          "The JSON path " + RowLoops.show(path) + " is malformed at character " + (at + 1));
    }
    steps.add(new Step(null, word.equals("*") ? WILDCARD : Long.parseLong(word.replace("#", ""))));
    return end + 1;
  }

  boolean hasWildcard() {
    return steps.stream().anyMatch(step -> step.index == WILDCARD);
  }

  /** Returns where the value starts in the well-formed text that a shape has open, or -1. */
  int find(JsonShape shape, byte[] text, int root, int to) {
    boolean follows = follows(shape);
    int at = follows ? placeIn(shape) : root;
    for (int i = follows ? stepsInShape : 0; i < steps.size() && at >= 0; i++) {
      at = take(steps.get(i), text, at, to);
    }
    return at;
  }

  /** Like {@link #find}, for all values that a path with wildcards reaches. */
  void findAll(JsonShape shape, byte[] text, int root, int to, IntConsumer found) {
    boolean follows = follows(shape);
    findAll(text, follows ? placeIn(shape) : root, to, follows ? stepsInShape : 0, found);
  }

  /** Returns whether the value just found is an object that has the keys of the example's. */
  boolean endsAtObjectOf(JsonShape shape) {
    return shapeVersion == shape.version()
        && shape.followsAll()
        && stepsInShape == steps.size()
        && exampleValue >= 0
        && shape.example()[exampleValue] == '{';
  }

  private boolean follows(JsonShape shape) {
    if (shapeVersion != shape.version()) {
      locate(shape);
    }
    boolean follows = shape.follows(piece);
    if (!follows) {
      shape.noteMiss();
    }
    return follows;
  }

  private int placeIn(JsonShape shape) {
    return exampleValue < 0 ? -1 : shape.placeOf(exampleValue, piece);
  }

  /** Takes the steps through the example's objects, whose keys are part of the shape. */
  private void locate(JsonShape shape) {
    byte[] text = shape.example();
    int at = JsonText.start(text, 0, shape.exampleEnd());
    for (stepsInShape = 0;
        stepsInShape < steps.size()
            && at >= 0
            && text[at] == '{'
            && steps.get(stepsInShape).index != WILDCARD; ) {
      at = take(steps.get(stepsInShape++), text, at, shape.exampleEnd());
    }
    shapeVersion = shape.version();
    exampleValue = at;
    piece = shape.pieceOf(at < 0 ? shape.exampleEnd() : at);
  }

  private static int take(Step step, byte[] text, int at, int to) {
    if (step.index == WILDCARD) {
      throw RowLoops.invalid("A JSON path with a wildcard must be one constant");
    }
    if (text[at] != '[') {
      return step.key == null ? -1 : JsonText.member(text, at, to, step.key);
    }
    long index = step.index < 0 ? step.index + JsonText.length(text, at, to) : step.index;
    int element = index < 0 ? -1 : JsonText.first(text, at, to);
    for (; element >= 0 && index > 0; index--) {
      element = JsonText.next(text, element, to);
    }
    return element;
  }

  /** Passes where each value starts that the steps from one on reach. */
  private void findAll(byte[] text, int start, int to, int firstStep, IntConsumer found) {
    int at = start;
    int next = firstStep;
    for (; at >= 0 && next < steps.size() && steps.get(next).index != WILDCARD; next++) {
      at = take(steps.get(next), text, at, to);
    }
    if (at >= 0 && next == steps.size()) {
      found.accept(at);
    } else if (at >= 0 && text[at] == (steps.get(next).key == null ? '[' : '{')) {
      for (int item = JsonText.first(text, at, to); item >= 0; ) {
        int value = text[at] == '[' ? item : JsonText.valueOf(text, item, to);
        findAll(text, value, to, next + 1, found);
        item = JsonText.next(text, value, to);
      }
    }
  }
}
