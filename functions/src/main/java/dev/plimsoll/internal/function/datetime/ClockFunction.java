package dev.plimsoll.internal.function.datetime;

import static dev.plimsoll.internal.function.Signature.POSITIONAL;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.function.FunctionDefinition;
import dev.plimsoll.internal.function.Signature;
import dev.plimsoll.internal.function.Signature.Trait;
import dev.plimsoll.internal.function.cast.Casts;
import dev.plimsoll.internal.text.Zone;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/**
 * The functions that read the clock. Each call is a constant: the start of the transaction, or of
 * the statement.
 */
public enum ClockFunction implements FunctionDefinition {
  STATEMENT_TIMESTAMP(POSITIONAL),
  NOW(POSITIONAL.alias("get_current_timestamp", "transaction_timestamp")),
  TODAY(POSITIONAL),
  CURRENT_TIMESTAMP(POSITIONAL.with(Trait.NILADIC)),
  LOCALTIMESTAMP(POSITIONAL.with(Trait.NILADIC)),
  CURRENT_DATE(POSITIONAL.with(Trait.NILADIC)),
  CURRENT_TIME(POSITIONAL.alias("localtime").with(Trait.NILADIC));

  @SuppressWarnings("ImmutableEnumChecker") // Its collections are unmodifiable.
  private final Signature signature;

  ClockFunction(Signature signature) {
    this.signature = signature;
  }

  @Override
  public Signature signature() {
    return signature;
  }

  public Value valueAt(Instant now) {
    return Casts.apply(
        Value.ofRaw(DataType.TIMESTAMPTZ, ChronoUnit.MICROS.between(Instant.EPOCH, now)),
        switch (this) {
          case STATEMENT_TIMESTAMP, NOW, CURRENT_TIMESTAMP -> DataType.TIMESTAMPTZ;
          case LOCALTIMESTAMP -> DataType.TIMESTAMP;
          case TODAY, CURRENT_DATE -> DataType.DATE;
          case CURRENT_TIME -> DataType.TIME;
        },
        false,
        Zone.current());
  }
}
