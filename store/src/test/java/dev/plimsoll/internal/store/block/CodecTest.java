package dev.plimsoll.internal.store.block;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.DictionaryColumn;
import dev.plimsoll.internal.columnar.EncodedColumn;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.domain.DomainMatcher;
import dev.plimsoll.internal.domain.Key;
import dev.plimsoll.internal.store.codec.BlockInput;
import dev.plimsoll.internal.store.codec.BlockOutput;
import dev.plimsoll.internal.store.codec.Codec;
import dev.plimsoll.internal.store.codec.CodedStream;
import dev.plimsoll.internal.store.codec.StreamWriter;
import dev.plimsoll.kernels.Comparison;
import dev.plimsoll.kernels.Kernels;
import dev.plimsoll.kernels.LaneFormat;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Magnitudes;
import dev.plimsoll.kernels.Masks;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.IntToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class CodecTest {
  private static final int TRIALS = Integer.getInteger("plimsoll.trials", 400);
  private static final int BLOCK = 1 << 14;
  private static final int[] SIZES = {1, 2, 17, 129, 700, 4096, 4097, 9000};

  private final Workspace workspace = new Workspace(Kernels.best());

  private static Encoded encode(int seed, SplittableRandom random, int sizes) {
    DataType type = Columns.TYPES.get(seed % Columns.TYPES.size());
    int codec = seed / Columns.TYPES.size() % (Codec.values().length + 5);
    List<Vector> blocks = new ArrayList<>();
    for (int left = random.nextInt(3); left >= 0; left--) {
      // Blocks from one seed are alike, and so share dictionaries.
      SplittableRandom source = random.nextBoolean() ? new SplittableRandom(seed) : random.split();
      blocks.add(new Columns(source).next(type, SIZES[random.nextInt(sizes)]));
    }
    return new Encoded(
        codec < Codec.values().length ? Codec.values()[codec] : null,
        random.nextInt(4) == 0 ? 2000 : 1 << 24,
        blocks);
  }

  @Test
  void everyBitComesBackAndFiltersAgreeWithTheOrder() {
    Set<String> used = new TreeSet<>();
    int selections = 0;
    for (int seed = 0; seed < TRIALS; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      Encoded column = encode(seed, random, SIZES.length);
      List<Block> blocks = column.parse();
      for (int i = 0; i < blocks.size(); i++) {
        Vector original = column.originals.get(i);
        used.addAll(List.of(blocks.get(i).describe().split("[(), ]+")));
        for (int read = 0; read < 5; read++) {
          int align = random.nextBoolean() ? -1 : -256;
          int from = read == 4 ? 0 : random.nextInt(original.size()) & align;
          int left = original.size() - from;
          int count =
              read == 4 ? left : read == 0 ? 1 : Math.max(1, random.nextInt(left + 1) & align);
          String place = "seed " + seed + ": " + blocks.get(i).describe();
          workspace.reset();
          long[] wanted = read == 4 ? workspace.mask(count, true) : new Columns(random).mask(count);
          assertRows(
              place, original, from, wanted, blocks.get(i).read(from, count, wanted, workspace));
          EncodedColumn encoded =
              blocks.get(i).encoded(new Block.Slice(from, count, null, e -> e, workspace), wanted);
          if (encoded != null) {
            assertRows(place, original, from, wanted, encoded.decode(wanted, workspace));
            if (encoded.asDictionary() != null) {
              assertRows(place, original, from, wanted, encoded.asDictionary().decode(workspace));
            }
            selections +=
                original.type().isNested()
                    ? 0
                    : assertFilters(place, original, from, wanted, encoded, random);
          }
        }
      }
    }
    Stream.of(Codec.values())
        .forEach(codec -> assertTrue(used.contains(codec.toString()), codec.toString()));
    assertTrue(selections > TRIALS);
  }

  private static void assertRows(
      String place, Vector original, int from, long[] wanted, Vector read) {
    for (int row = 0; row < read.size(); row++) {
      if (Masks.get(wanted, row)) {
        assertEquals(Columns.bits(original, from + row), Columns.bits(read, row), place);
      }
    }
  }

  /** Returns how many filters ran without decoding. */
  private int assertFilters(
      String place,
      Vector original,
      int from,
      long[] wanted,
      EncodedColumn encoded,
      SplittableRandom random) {
    int ran = 0;
    for (int filter = 0; filter < 4; filter++) {
      Key one = Key.of(original, random.nextInt(original.size()));
      Key other = Key.of(original, random.nextInt(original.size()));
      Domain domain =
          filter == 0
              ? Domain.between(one, other)
              : Domain.compare(Comparison.values()[random.nextInt(6)], one)
                  .withNull(random.nextBoolean());
      long[] found = new DomainMatcher(domain).trySelect(encoded, wanted, workspace);
      for (int row = 0; found != null && row < encoded.size(); row++) {
        boolean holds =
            original.isNull(from + row)
                ? domain.hasNull()
                : domain.contains(Key.of(original, from + row));
        assertEquals(holds && Masks.get(wanted, row), Masks.get(found, row), place);
      }
      ran += found != null && domain.hasValues() ? 1 : 0;
    }
    return ran;
  }

  @Test
  void everyWidthUnpacksAndFilters() {
    SplittableRandom random = new SplittableRandom(1);
    for (int width = 1; width <= 64; width++) {
      int shift = 64 - width;
      Vector values = Columns.longs(DataType.BIGINT, 4096 + 70, _ -> random.nextLong() >> shift);
      Encoded column = new Encoded(Codec.PACKED, 0, List.of(values));
      assertEquals(width, column.bitsPerValue(), 0.1);
      Block block = column.parse().getFirst();
      workspace.reset();
      long[] all = workspace.mask(values.size(), true);
      assertRows("width " + width, values, 0, all, block.read(0, values.size(), null, workspace));
      for (int row = 0; row < values.size(); row += 37) {
        assertRows("width " + width, values, row, all, block.read(row, 1, null, workspace));
      }
      long[] longs = ((FixedWidthVector) values).longs();
      long[][] ranges = {
        {longs[0], Math.max(longs[0], longs[1])},
        {longs[2], longs[2]},
        {Long.MIN_VALUE, longs[3]},
        {longs[4], Long.MAX_VALUE}
      };
      int from = 256 * (width % 3);
      EncodedColumn unit =
          block.encoded(new Block.Slice(from, 4096 - from, null, e -> e, workspace), all);
      for (Kernels kernels : List.of(Kernels.scalar(), Kernels.simd())) {
        for (long[] range : ranges) {
          long[] found = random.longs(64).toArray();
          assertEquals(
              width < 64, unit.trySelect(range[0], range[1], found, new Workspace(kernels)));
          for (int row = from; width < 64 && row < 4096; row++) {
            assertEquals(
                longs[row] >= range[0] && longs[row] <= range[1], Masks.get(found, row - from));
          }
        }
      }
    }
  }

  @Test
  void packedCodesComeBackAndOnePastTheLastIsRefused() {
    for (int width = 0; width <= 17; width++) {
      int last = 5 + (1 << width) - 1;
      long[] codes = new SplittableRandom(width).longs(2 * 4096, 5, last + 1).toArray();
      codes[4096 + 64 * (width % 4)] = last;
      StreamWriter writer = new StreamWriter(new BlockOutput());
      writer.writeSmall(codes);
      CodedStream stream =
          new BlockInput(MemorySegment.ofArray(writer.out.toArray()), 1 << 20)
              .readIntegers(codes.length);
      int[] out = new int[4096];
      stream.decodeInts(1024, 4096, 2, last - 2, out, workspace);
      IntStream.range(0, 4096).forEach(i -> assertEquals(codes[1024 + i] - 2, out[i]));
      byte[] table = new byte[2 * Integer.highestOneBit(last)];
      IntStream.range(0, table.length)
          .forEach(code -> table[code] = (byte) (LaneOrder.mix(code) & 1));
      long[] found = new long[64];
      assertEquals(width > 0 && width < 16, stream.tryLookUp(1024, 4096, 2, table, found));
      for (int i = 0; width > 0 && width < 16 && i < 4096; i++) {
        assertEquals(table[out[i]] == 1, Masks.get(found, i));
      }
      assertThrows(
          RuntimeException.class, () -> stream.decodeInts(1024, 4096, 2, last - 3, out, workspace));
    }
  }

  private static void assertChosen(String cascade, double mostBits, Vector... blocks) {
    Encoded column = Encoded.of(blocks);
    assertEquals(cascade, column.parse().getLast().describe());
    assertTrue(column.bitsPerValue() <= mostBits, cascade + " takes " + column.bitsPerValue());
  }

  @Test
  void laterBlocksAreNotMisledByTheFirst() {
    SplittableRandom random = new SplittableRandom(5);
    // The first block's values are tried as plain floats, which is no choice for their codes.
    Vector roots = doubles(_ -> Math.sqrt(random.nextInt(16)));
    assertChosen("dictionary(packed)", 4.1, roots, roots);
    // A NULL repeats the value before it, which does not make values recur.
    long[] present = new long[Masks.words(BLOCK)];
    Arrays.fill(present, 0x7f7f_7f7f_7f7f_7f7fL);
    Vector[] noise = new Vector[2];
    Arrays.setAll(noise, _ -> doubles(_ -> random.nextGaussian()).withPresence(present));
    assertChosen("plain", 65.1, noise);
  }

  private static Vector doubles(IntToDoubleFunction value) {
    return Columns.longs(
        DataType.DOUBLE, BLOCK, row -> Double.doubleToRawLongBits(value.applyAsDouble(row)));
  }

  /** Each bound is what the values' own randomness takes in whole bits, and a little. */
  @Test
  void commonDataTakesLittleMoreThanItsInformation() {
    SplittableRandom random = new SplittableRandom(2);
    assertChosen("alp(packed)", 17.1, doubles(_ -> random.nextInt(100_000) / 100.0));
    assertChosen("alp(packed)", 10.1, doubles(_ -> random.nextInt(1000) * 0.25));
    assertChosen("alp(packed)", 14.1, doubles(_ -> (float) (random.nextInt(10_000) / 100.0)));
    assertChosen(
        "patched(alp(packed), constant)",
        10.3,
        doubles(row -> row % 100 == 7 ? -0.0 : random.nextInt(1000) / 10.0));
    assertChosen(
        "patched(constant, plain)",
        7.5,
        doubles(_ -> random.nextInt(10) > 0 ? Double.NaN : random.nextGaussian()));
    assertChosen(
        "trimmed(packed)", 25.1, doubles(_ -> (float) (0x1p-90 * (1 + random.nextDouble()))));
    assertChosen("plain", 64.1, doubles(_ -> random.nextGaussian()));
    assertChosen("periodic(alp(sequence))", 0.1, doubles(row -> row % 144 * 2.5));
    assertChosen("runs(plain)", 0.3, doubles(row -> Math.sqrt(2 + row / 500)));
    assertChosen("dictionary(packed)", 4.1, doubles(_ -> Math.sqrt(random.nextInt(16))));
    assertChosen(
        "sequence", 0.1, Columns.longs(DataType.TIMESTAMP, BLOCK, row -> row * 1_000_000L));
    long[] time = {0};
    assertChosen(
        "scaled(delta(packed))",
        4.3,
        Columns.longs(DataType.TIMESTAMP, BLOCK, _ -> time[0] += 1_000_000L * random.nextInt(16)));
    assertChosen(
        "patched(packed, packed)",
        4.5,
        Columns.longs(
            DataType.BIGINT,
            BLOCK,
            row -> row % 200 == 5 ? random.nextLong() >>> 8 : random.nextInt(16)));
    assertChosen(
        "tokens(packed)",
        60,
        Columns.strings(
            BLOCK,
            _ -> "https://example.com/orders/" + Integer.toHexString(random.nextInt(1 << 20))));
    assertChosen(
        "hex(plain, packed)",
        124.1,
        Columns.strings(
            BLOCK,
            _ -> new UUID((random.nextLong() & ~0xf000L) | 0x4000, random.nextLong()).toString()));
    assertChosen(
        "plain", 64.1, Columns.longs(DataType.BIGINT, BLOCK, _ -> random.nextLong() >>> 1));
    assertChosen(
        "templates(constant, packed)",
        20.1,
        Columns.strings(BLOCK, _ -> "order-" + random.nextInt(1 << 20)));
    assertChosen(
        "templates(constant, sequence)", 0.1, Columns.strings(BLOCK, "Customer#%09d"::formatted));
  }

  @Test
  void templatesKeepEveryDigitAndEveryLeadingZero() {
    SplittableRandom random = new SplittableRandom(4);
    for (int trial = 0; trial < 2 * TRIALS; trial++) {
      StringBuilder shape = new StringBuilder();
      for (int digits = 0, parts = random.nextInt(5); parts >= 0; parts--) {
        int run = Math.min(random.nextInt(1 << random.nextInt(1, 6)), 18 - digits);
        digits += run;
        shape.append("-é".repeat(random.nextInt(1 << random.nextInt(4)))).append("#".repeat(run));
      }
      String text = shape.substring(0, Math.min(42, shape.length()));
      Vector strings = Columns.strings(40, _ -> withDigits(text, random));
      Block block = new Encoded(Codec.TEMPLATES, 0, List.of(strings)).parse().getFirst();
      assertTrue(block.describe().startsWith("templates"), text);
      workspace.reset();
      assertRows(text, strings, 0, workspace.mask(40, true), block.read(0, 40, null, workspace));
    }
  }

  /** Puts digits in the place of each #, and leaves out some of the first run. */
  private static String withDigits(String shape, SplittableRandom random) {
    String digits = List.of("0123456789", "0", "9", "0001").get(random.nextInt(4));
    return Pattern.compile("#")
        .matcher(shape.replaceFirst("#{1," + random.nextInt(1, 19) + "}", "#"))
        .replaceAll(_ -> String.valueOf(digits.charAt(random.nextInt(digits.length()))));
  }

  @Test
  void decimalsAsADictionaryAreAllValuesOfTheirType() {
    Vector halves =
        Columns.longs(
            DataType.FLOAT16, 4096, row -> Double.doubleToRawLongBits(65_504 - 32 * (row % 1000)));
    EncodedColumn column =
        new Encoded(Codec.ALP, 0, List.of(halves))
            .parse()
            .getFirst()
            .encoded(new Block.Slice(0, 4096, null, e -> e, workspace), workspace.mask(4096, true));
    FixedWidthVector entries = (FixedWidthVector) column.asDictionary().entries();
    assertTrue(Arrays.stream(entries.longs()).allMatch(LaneFormat.FLOAT16::holds));
  }

  @Test
  void aUnitsSumIsExactOrAbsent() {
    int found = 0;
    EncodedColumn.Zone anything =
        new EncodedColumn.Zone() {
          @Override
          public boolean mayHold(long lowKey, long highKey) {
            return true;
          }

          @Override
          public Magnitudes magnitudes() {
            return null;
          }
        };
    for (int seed = 0; seed < 60; seed++) {
      FixedWidthVector values =
          (FixedWidthVector) new Columns(new SplittableRandom(seed)).next(DataType.DOUBLE, 9000);
      workspace.reset();
      Block.Slice second = new Block.Slice(4096, 4096, anything, e -> e, workspace);
      if (Encoded.of(values).parse().getFirst().encoded(second, workspace.mask(4096, true))
              instanceof EncodedColumn.Compressed column
          && column.sumParts() != null) {
        assertEquals(
            exactSum(
                IntStream.range(4096, 8192)
                    .filter(row -> !values.isNull(row))
                    .mapToDouble(values::getDouble)),
            exactSum(DoubleStream.of(column.sumParts())));
        found++;
      }
    }
    assertTrue(found > 10, "found " + found);
  }

  private static BigDecimal exactSum(DoubleStream values) {
    return values
        .mapToObj(BigDecimal::new)
        .reduce(BigDecimal.ZERO, BigDecimal::add)
        .stripTrailingZeros();
  }

  @Test
  void aDictionaryMayHaveMoreThan65536Entries() {
    SplittableRandom random = new SplittableRandom(3);
    Vector[] blocks = new Vector[24];
    Arrays.setAll(blocks, _ -> Columns.strings(BLOCK, _ -> "id" + random.nextInt(100_000)));
    Encoded column = Encoded.of(blocks);
    Block last = column.parse().getLast();
    assertNull(
        DictionaryColumn.of(last.read(5, 1, null, workspace)), "a look-up decodes one entry");
    Vector read = last.read(0, BLOCK, null, workspace);
    assertTrue(DictionaryColumn.of(read).entries().size() > 65_536);
    assertRows("the last block", blocks[23], 0, workspace.mask(BLOCK, true), read);
  }

  /** Checksums find damage first. This is for a file that was made to pass them. */
  @Test
  @Timeout(300)
  void changedBytesGiveAnExceptionOrVectorsThatCanBeWalked() {
    int refused = 0;
    for (int seed = 0; seed < TRIALS; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      Encoded column = encode(seed, random, seed % 10 == 0 ? SIZES.length : 5);
      List<byte[]> chunks = Stream.concat(column.blocks.stream(), column.parts.stream()).toList();
      for (int change = 0; change < 20; change++) {
        byte[] chunk = chunks.get(random.nextInt(chunks.size()));
        int at = random.nextInt(random.nextBoolean() ? chunk.length : Math.min(24, chunk.length));
        byte old = chunk[at];
        chunk[at] = (byte) (random.nextBoolean() ? random.nextInt() : random.nextInt(14));
        List<Vector> read = readOrRefuse(column);
        refused += read.isEmpty() ? 1 : 0;
        read.forEach(Vectors::copy);
        chunk[at] = old;
      }
    }
    assertTrue(refused > TRIALS);
  }

  private List<Vector> readOrRefuse(Encoded column) {
    List<Vector> read = new ArrayList<>();
    workspace.reset();
    try {
      for (Block block : column.parse()) {
        int size = column.originals.get(read.size()).size();
        long[] all = workspace.mask(size, true);
        read.add(block.read(0, size, null, workspace));
        block.read(size / 2, 1, null, workspace);
        EncodedColumn encoded =
            block.encoded(new Block.Slice(0, size, null, e -> e, workspace), all);
        if (encoded != null) {
          encoded.trySelect(-5, 1L << 62, all, workspace);
          if (encoded.asDictionary() != null) {
            encoded.asDictionary().decode(workspace);
          }
        }
      }
      return read;
    } catch (RuntimeException _) {
      return List.of();
    }
  }
}
