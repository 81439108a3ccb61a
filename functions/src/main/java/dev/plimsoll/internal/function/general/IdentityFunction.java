package dev.plimsoll.internal.function.general;

import static dev.plimsoll.internal.columnar.DataType.UBIGINT;
import static dev.plimsoll.internal.function.Signature.POSITIONAL;
import static dev.plimsoll.internal.function.Signature.args;

import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.function.Row;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.function.ScalarFunction;
import dev.plimsoll.internal.function.ScalarFunction.Body;
import dev.plimsoll.internal.function.Signature;
import dev.plimsoll.internal.function.scalar.Call;
import dev.plimsoll.internal.function.scalar.ScalarDefinition;
import dev.plimsoll.internal.text.UuidText;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.random.RandomGenerator;
import java.util.random.RandomGeneratorFactory;

/** Hashes and UUIDs. */
public enum IdentityFunction implements ScalarDefinition {
  HASH(POSITIONAL),
  UUID(POSITIONAL.alias("uuidv4", "gen_random_uuid")),
  UUIDV7(POSITIONAL),
  UUID_EXTRACT_VERSION(args("uuid")),
  UUID_EXTRACT_TIMESTAMP(args("uuid"));

  @SuppressWarnings("ImmutableEnumChecker") // Its collections are unmodifiable.
  private final Signature signature;

  IdentityFunction(Signature signature) {
    this.signature = signature;
  }

  @Override
  public Signature signature() {
    return signature;
  }

  @Override
  public ScalarFunction resolve(Call call) {
    return switch (this) {
      case HASH ->
          call.require(call.count() > 0, "one or more values")
              .calledOnNull()
              .total()
              .batch(UBIGINT, StableHash::of);
      case UUID, UUIDV7 ->
          call.takes()
              .withBehavior(ScalarFunction.Behavior.VOLATILE)
              .perThread(DataType.UUID, () -> generator(this == UUIDV7));
      case UUID_EXTRACT_VERSION ->
          ofUuid(call).total().rows(DataType.UINTEGER, row -> row.put(version(row)));
      case UUID_EXTRACT_TIMESTAMP ->
          ofUuid(call)
              .rows(
                  DataType.TIMESTAMPTZ,
                  row -> {
                    if (version(row) != 7) {
                      throw RowLoops.invalid(
                          "The UUID " + row.string(0) + " has no time: its version is not 7");
                    }
                    row.put(
                        (java.util.UUID.fromString(row.string(0)).getMostSignificantBits() >>> 16)
                            * 1000);
                  });
    };
  }

  private static Call ofUuid(Call call) {
    return call.count() == 1 && call.type(0).id() == TypeId.VARCHAR
        ? call.casting(DataType.UUID)
        : call.takes(DataType.UUID);
  }

  private static int version(Row row) {
    return HexFormat.fromHexDigit(row.heap(0)[row.start(0) + 14]);
  }

  /** The generator has 256 bits of state, seeded by the system. It is not meant for secrets. */
  private static Body generator(boolean timed) {
    RandomGenerator random = RandomGeneratorFactory.of("Xoshiro256PlusPlus").create(seed());
    return (_, size, _, workspace) -> {
      byte[] text = workspace.bytes(size * UuidText.LENGTH);
      long[] spans = workspace.longs(size);
      long time = System.currentTimeMillis() << 16;
      for (int row = 0; row < size; row++) {
        long high =
            timed
                ? time | 0x7000 | (random.nextLong() & 0xfff)
                : (random.nextLong() & ~0xf000L) | 0x4000;
        UuidText.write(
            high, (random.nextLong() >>> 2) | Long.MIN_VALUE, text, row * UuidText.LENGTH);
        spans[row] = Span.of(row * UuidText.LENGTH, UuidText.LENGTH);
      }
      return new BytesVector(DataType.UUID, size, null, spans, text);
    };
  }

  private static byte[] seed() {
    byte[] seed = new byte[32];
    new SecureRandom().nextBytes(seed);
    return seed;
  }
}
