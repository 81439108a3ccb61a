package dev.plimsoll.internal.function.cast;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.function.RawFunction;
import dev.plimsoll.internal.function.cast.CastRule.Run;
import dev.plimsoll.internal.text.CivilDate;
import dev.plimsoll.internal.text.Zone;
import org.jspecify.annotations.Nullable;

/** The casts between dates and timestamps that do more than change the unit. */
final class TimestampCasts {
  private TimestampCasts() {}

  /** Returns null unless the cast crosses between instants and local times, or drops digits. */
  static @Nullable CastRule find(DataType from, DataType to, Zone zone) {
    boolean crosses = !zone.isUtc() && from.isZoned() != to.isZoned();
    if (crosses && to.id() == TypeId.DATE) {
      return total(
          raw ->
              CivilDate.isInfinite(from, raw)
                  ? Long.signum(raw) * CivilDate.INFINITE_DATE
                  : zone.localDay(from, raw));
    }
    if (crosses && from.isZoned()) {
      DataType local = from.withoutZone();
      return chain(moving(raw -> zone.toLocal(from, raw)), local, inUtc(local, to));
    }
    if (crosses) {
      DataType local = to.withoutZone();
      return chain(inUtc(from, local), local, moving(raw -> zone.toInstant(to, raw)));
    }
    if (from.isTimestamp() && from.tick() < to.tick()) {
      // Finer digits are dropped towards 1970. Rounding them first could make a tie.
      long perMicro = from.unitsPerSecond() / to.unitsPerSecond();
      return total(
          raw -> CivilDate.isInfinite(from, raw) ? raw : CivilDate.toTick(to, raw / perMicro));
    }
    return null;
  }

  private static CastRule inUtc(DataType from, DataType to) {
    return requireNonNull(Casts.find(from, to, Zone.UTC));
  }

  private static CastRule chain(CastRule first, DataType via, CastRule second) {
    return new CastRule(
        first.total() && second.total(),
        run ->
            second.apply(
                first.apply(run.input, via, run.rows, run.lenient, run.workspace),
                run.to,
                run.rows,
                run.lenient,
                run.workspace));
  }

  private static CastRule total(RawFunction convert) {
    return new CastRule(true, run -> run.result(run.map(convert)));
  }

  private static CastRule moving(RawFunction move) {
    return new CastRule(
        false,
        run -> {
          try {
            return run.result(run.map(move));
          } catch (ArithmeticException _) {
            return moveEach(run, move);
          }
        });
  }

  private static Vector moveEach(Run run, RawFunction move) {
    long[] in = run.longs();
    long[] out = run.workspace.longs(run.size);
    for (int row = 0; row < run.size; row++) {
      try {
        out[row] = move.apply(in[row]);
      } catch (ArithmeticException _) {
        run.check(row, false);
      }
    }
    return run.result(out);
  }
}
