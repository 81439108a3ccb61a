package dev.plimsoll.kernels.internal.backend;

import static dev.plimsoll.kernels.internal.CodeGroups.FIELD_BYTES;
import static dev.plimsoll.kernels.internal.CodeGroups.HEADER_BYTES;
import static dev.plimsoll.kernels.internal.CodeGroups.QUAD_BYTES;
import static dev.plimsoll.kernels.internal.CodeGroups.ROWS;
import static dev.plimsoll.kernels.internal.backend.SimdBackend.FLOATS;
import static dev.plimsoll.kernels.internal.backend.SimdBackend.INTS;
import static jdk.incubator.vector.VectorOperators.I2F;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;

import dev.plimsoll.kernels.internal.CodeGroups;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.VectorSpecies;

/** The SIMD forms of the kernels in {@link CodeGroups}. */
final class SimdCodeGroups {
  private static final VectorSpecies<Byte> BYTES = INTS.withLanes(byte.class);
  private static final VectorSpecies<Short> SHORTS = INTS.withLanes(short.class);

  private SimdCodeGroups() {}

  /**
   * No code is masked out of its lane. Each shift leaves 16 times the next one on top of its code,
   * and the next factor takes that off again. Two vectors share the factors; an odd last one is
   * done twice.
   */
  static void dots(byte[] groups, int count, short[] levels, short[] factors, int[] out) {
    int lanes = SHORTS.length();
    for (int i = 0; i < levels.length; i++) {
      int factor = (i & 3) == 0 ? levels[i] : levels[i] - 16 * levels[i - 1];
      ShortVector.broadcast(SHORTS, (short) factor).intoArray(factors, i * lanes);
    }
    int quads = levels.length / 4;
    int last = count * QUAD_BYTES - BYTES.length();
    ShortVector bias = ShortVector.broadcast(SHORTS, (short) CodeGroups.BIAS);
    IntVector biases = IntVector.broadcast(INTS, CodeGroups.biases(quads));
    for (int first = 0; first <= last; first += 2 * BYTES.length()) {
      int second = Math.min(first + BYTES.length(), last);
      int at0 = start(first, quads);
      int at1 = start(second, quads);
      int row0 = first / QUAD_BYTES * ROWS + first % QUAD_BYTES / Integer.BYTES;
      int row1 = second / QUAD_BYTES * ROWS + second % QUAD_BYTES / Integer.BYTES;
      ShortVector sum0 = bias;
      ShortVector sum1 = bias;
      IntVector both0 = IntVector.zero(INTS);
      IntVector both1 = both0;
      IntVector late0 = both0;
      IntVector late1 = both0;
      for (int quad = 0; quad < quads; quad++) {
        // Nothing with vectors is a helper: in a method this large, one might not be inlined.
        ShortVector a = ShortVector.fromArray(SHORTS, factors, 4 * quad * lanes);
        ShortVector b = ShortVector.fromArray(SHORTS, factors, (4 * quad + 1) * lanes);
        ShortVector c = ShortVector.fromArray(SHORTS, factors, (4 * quad + 2) * lanes);
        ShortVector d = ShortVector.fromArray(SHORTS, factors, (4 * quad + 3) * lanes);
        ShortVector x =
            ByteVector.fromArray(BYTES, groups, at0 + quad * QUAD_BYTES).reinterpretAsShorts();
        ShortVector y =
            ByteVector.fromArray(BYTES, groups, at1 + quad * QUAD_BYTES).reinterpretAsShorts();
        sum0 =
            sum0.add(x.mul(a))
                .add(x.lanewise(LSHR, 4).mul(b))
                .add(x.lanewise(LSHR, 8).mul(c))
                .add(x.lanewise(LSHR, 12).mul(d));
        sum1 =
            sum1.add(y.mul(a))
                .add(y.lanewise(LSHR, 4).mul(b))
                .add(y.lanewise(LSHR, 8).mul(c))
                .add(y.lanewise(LSHR, 12).mul(d));
        if (CodeGroups.endsSum(quad, quads)) {
          IntVector pairs0 = sum0.reinterpretAsInts();
          IntVector pairs1 = sum1.reinterpretAsInts();
          both0 = both0.add(pairs0);
          both1 = both1.add(pairs1);
          late0 = late0.add(pairs0.lanewise(LSHR, 16));
          late1 = late1.add(pairs1.lanewise(LSHR, 16));
          sum0 = bias;
          sum1 = bias;
        }
      }
      both0.sub(late0.lanewise(LSHL, 16)).sub(biases).intoArray(out, row0);
      both1.sub(late1.lanewise(LSHL, 16)).sub(biases).intoArray(out, row1);
      late0.sub(biases).intoArray(out, row0 + ROWS / 2);
      late1.sub(biases).intoArray(out, row1 + ROWS / 2);
    }
  }

  /** A place counts the bytes of one quad of each group. */
  private static int start(int place, int quads) {
    return place / QUAD_BYTES * CodeGroups.bytes(quads) + HEADER_BYTES + place % QUAD_BYTES;
  }

  static void estimates(
      byte[] groups, int quads, int count, int[] dots, int offset, float[] factors, float[] out) {
    FloatVector f0 = FloatVector.broadcast(FLOATS, factors[0]);
    FloatVector f1 = FloatVector.broadcast(FLOATS, factors[1]);
    FloatVector f2 = FloatVector.broadcast(FLOATS, factors[2]);
    FloatVector f3 = FloatVector.broadcast(FLOATS, factors[3]);
    FloatVector f4 = FloatVector.broadcast(FLOATS, factors[4]);
    FloatVector f5 = FloatVector.broadcast(FLOATS, factors[5]);
    FloatVector f6 = FloatVector.broadcast(FLOATS, factors[6]);
    IntVector offsets = IntVector.broadcast(INTS, offset);
    for (int row = 0; row < count * ROWS; row += FLOATS.length()) {
      int at = row / ROWS * CodeGroups.bytes(quads) + row % ROWS * Float.BYTES;
      FloatVector radius = floats(groups, at);
      FloatVector error = floats(groups, at + FIELD_BYTES);
      FloatVector norm = floats(groups, at + 3 * FIELD_BYTES);
      IntVector dot = IntVector.fromArray(INTS, dots, row);
      FloatVector product = (FloatVector) dot.add(dot).sub(offsets).convert(I2F, 0);
      radius
          .mul(f0)
          .add(f1)
          .mul(radius)
          .add(error.mul(f2).add(f3).mul(error))
          .add(norm.mul(f4).add(f5).mul(norm))
          .add(floats(groups, at + 2 * FIELD_BYTES).mul(product).mul(f6))
          .intoArray(out, row);
    }
  }

  private static FloatVector floats(byte[] groups, int at) {
    return ByteVector.fromArray(BYTES, groups, at).reinterpretAsFloats();
  }
}
