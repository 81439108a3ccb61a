package dev.plimsoll.internal.store.block;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.CompressedText;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.store.codec.Codec;
import dev.plimsoll.kernels.Kernels;
import dev.plimsoll.kernels.Masks;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CompressedTextTest {
  private static final int TRIALS = Integer.getInteger("plimsoll.trials", 60);
  private static final List<String> PIECES =
      List.of(
          "",
          "a",
          "aa",
          "ab",
          "/",
          ":",
          "\0",
          "é",
          "𝛑",
          "a rather long piece of text",
          "#",
          "##",
          "-#",
          "######");

  private final Workspace workspace = new Workspace(Kernels.best());

  @Test
  void templatesAnswerAsTheirStringsDo() {
    check(Codec.TEMPLATES);
  }

  @Test
  void tokensAnswerAsTheirStringsDo() {
    check(Codec.TOKENS);
  }

  @Test
  void hexadecimalNumbersAnswerAsTheirStringsDo() {
    check(Codec.HEX);
  }

  private void check(Codec codec) {
    int checked = 0;
    for (int seed = 0; seed < TRIALS; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      String tail = codec == Codec.TOKENS && seed % 10 == 0 ? "#".repeat(500) : "";
      List<String> forms =
          Stream.generate(() -> form(random) + tail).limit(codec == Codec.TOKENS ? 40 : 3).toList();
      String digits = List.of("0123456789abcdef", "09AF", "0f", "ffffffe").get(seed % 4);
      String pattern =
          (forms.getFirst() + "#".repeat(1 + seed % 37) + forms.getLast()).replace("\0", "");
      List<String> all =
          Stream.generate(
                  () ->
                      codec == Codec.HEX
                          ? withDigits(pattern, digits, random)
                          : fill(forms.get(random.nextInt(forms.size())), random))
              .limit(600)
              .toList();
      Block block =
          new Encoded(codec, 1 << 24, List.of(Columns.strings(all.size(), all::get)))
              .parse()
              .getFirst();
      int from = random.nextInt(100);
      List<String> rows = all.subList(from, all.size() - random.nextInt(100));
      workspace.reset();
      Block.Slice slice = new Block.Slice(from, rows.size(), null, e -> e, workspace);
      if (block.describe().startsWith(codec.toString())) {
        CompressedText text =
            (CompressedText) block.encoded(slice, workspace.mask(rows.size(), true));
        assertSearches(rows, text, near(rows, random), random);
        assertMeasures(rows, text);
        for (int search = 0; search < 30; search++) {
          assertSearches(rows, text, near(rows, random), random);
        }
        checked++;
      }
    }
    assertTrue(checked > TRIALS / 2, "checked " + checked);
  }

  private static String form(SplittableRandom random) {
    return random
        .ints(random.nextInt(6), 0, PIECES.size())
        .mapToObj(PIECES::get)
        .collect(Collectors.joining());
  }

  /** Puts digits for each #. The first few may be left out. */
  private static String fill(String form, SplittableRandom random) {
    String digits = List.of("0123456789", "09", "9", "01").get(random.nextInt(4));
    return withDigits(form.replaceFirst("#{1," + random.nextInt(1, 7) + "}", "#"), digits, random);
  }

  private static String withDigits(String form, String digits, SplittableRandom random) {
    return Pattern.compile("#")
        .matcher(form)
        .replaceAll(_ -> String.valueOf(digits.charAt(random.nextInt(digits.length()))));
  }

  /** Returns the bytes of a row or two, perhaps cut short, and perhaps with one byte off by one. */
  private static byte[] near(List<String> rows, SplittableRandom random) {
    int row = random.nextInt(rows.size() - 1);
    byte[] bytes =
        (rows.get(row) + (random.nextInt(4) == 0 ? rows.get(row + 1) : "")).getBytes(UTF_8);
    bytes =
        Arrays.copyOf(
            bytes, random.nextBoolean() ? bytes.length : random.nextInt(bytes.length + 2));
    if (bytes.length > 0) {
      bytes[random.nextInt(bytes.length)] += (byte) random.nextInt(-1, 2);
    }
    return bytes;
  }

  private void assertMeasures(List<String> rows, CompressedText text) {
    long[] bytes = text.lengths(true, workspace);
    long[] codePoints = text.lengths(false, workspace);
    BytesVector shapes =
        text.shapes() == null ? null : (BytesVector) text.shapes().decode(workspace);
    for (int row = 0; row < rows.size(); row++) {
      String own = rows.get(row);
      if (shapes == null) {
        assertEquals(own.getBytes(UTF_8).length, bytes[row], own);
        assertEquals(own.codePoints().count(), codePoints[row], own);
      } else {
        long span = shapes.spans()[row];
        String shape = new String(shapes.heap(), Span.offset(span), Span.length(span), UTF_8);
        assertEquals(own.replaceAll("\\d", "0"), shape.replaceAll("\\d", "0"));
      }
    }
  }

  private void assertSearches(
      List<String> rows, CompressedText text, byte[] key, SplittableRandom random) {
    byte[] part = Arrays.copyOfRange(key, random.nextInt(key.length + 1), key.length);
    long[] below = text.below(key, workspace);
    long[] containing = text.containing(part, workspace);
    for (int row = 0; row < rows.size(); row++) {
      byte[] own = rows.get(row).getBytes(UTF_8);
      assertEquals(Arrays.compareUnsigned(own, key) < 0, Masks.get(below, row), rows.get(row));
      if (containing != null) {
        assertEquals(
            new String(own, ISO_8859_1).contains(new String(part, ISO_8859_1)),
            Masks.get(containing, row),
            rows.get(row));
      }
    }
  }
}
