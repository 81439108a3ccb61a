package dev.plimsoll.kernels;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.plimsoll.kernels.internal.CodeGroups;
import dev.plimsoll.kernels.internal.PackedDot;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PackedDotTest {
  private static final int COUNT = 3;

  @ParameterizedTest
  @CsvSource({"1, 0", "16, 127", "37, 0", "300, 0", "65536, 127", "65536, -127"})
  void bothLayoutsAndBackEndsGiveThePlainSums(int dimension, int extreme) {
    Random random = new Random(dimension);
    int quads = CodeGroups.quads(dimension);
    int[] expected = new int[COUNT * CodeGroups.ROWS];
    byte[] groups = new byte[COUNT * CodeGroups.bytes(quads)];
    short[] levels = new short[4 * quads];
    long[] firstRow = new long[PackedDot.words(dimension)];
    int[] raised = new int[PackedDot.CODES_PER_WORD * firstRow.length];
    long raisedSum = 0;
    for (int i = 0; i < dimension; i++) {
      levels[i] = (short) (extreme != 0 ? extreme : random.nextInt(-127, 128));
      raised[i] = levels[i] + 128;
      for (int row = 0; row < expected.length; row++) {
        int code = extreme != 0 ? 15 : random.nextInt(16);
        CodeGroups.putCode(groups, quads, row, i, code);
        expected[row] += code * levels[i];
      }
      PackedDot.putCode(firstRow, 0, i, CodeGroups.code(groups, quads, 0, i));
      raisedSum += (long) raised[i] * CodeGroups.code(groups, quads, 0, i);
    }
    for (Kernels kernels : List.of(Kernels.scalar(), Kernels.simd())) {
      int[] out = new int[expected.length];
      kernels.groupDots(groups, COUNT, levels, new short[32 * levels.length], out);
      assertArrayEquals(expected, out, kernels.name());
    }
    long[] packed = new long[4 * firstRow.length];
    PackedDot.packLevels(raised, packed);
    assertEquals(raisedSum, PackedDot.dot(firstRow, 0, firstRow.length, packed));
  }

  @Test
  void bothBackEndsGiveTheSameEstimates() {
    Random random = new Random(1);
    byte[] groups = new byte[COUNT * CodeGroups.bytes(2)];
    int[] dots = random.ints(COUNT * CodeGroups.ROWS, -9999, 9999).toArray();
    float[] expected = new float[dots.length];
    for (int row = 0; row < dots.length; row++) {
      float[] x = new float[4];
      for (CodeGroups.Field field : CodeGroups.Field.values()) {
        x[field.ordinal()] = random.nextFloat();
        CodeGroups.set(groups, 2, row, field, x[field.ordinal()]);
      }
      expected[row] =
          (x[0] * 2 + 3) * x[0]
              + (x[1] * 5 + 7) * x[1]
              + (x[3] * 11 + 13) * x[3]
              + x[2] * (float) (2 * dots[row] - 19) * 17;
    }
    for (Kernels kernels : List.of(Kernels.scalar(), Kernels.simd())) {
      float[] out = new float[dots.length];
      kernels.groupEstimates(groups, 2, COUNT, dots, 19, new float[] {2, 3, 5, 7, 11, 13, 17}, out);
      assertArrayEquals(expected, out, kernels.name());
    }
  }
}
