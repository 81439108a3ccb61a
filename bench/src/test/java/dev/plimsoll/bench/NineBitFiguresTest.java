package dev.plimsoll.bench;

import static dev.plimsoll.bench.NineBitFigures.GATE;
import static dev.plimsoll.bench.NineBitFigures.errors;
import static dev.plimsoll.bench.NineBitFigures.share;
import static dev.plimsoll.bench.NineBitFigures.table;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.kernels.OddTable;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class NineBitFiguresTest {
  @Test
  void onlyTheFullNineBitTablePassesTheGate() {
    OddTable full = table(255);
    assertTrue(share(full) >= GATE);
    assertEquals(0.952, share(table(127)), 0.002);
    assertTrue(
        share(
                OddTable.of(
                    IntStream.rangeClosed(0, 255).map(code -> full.apply(code) & ~1).toArray()))
            < GATE);
  }

  @Test
  void theFiguresAreThoseSpecified() {
    assertEquals("0.003937, 0.002242", errors(NineBitFigures.outputOnly(127)).toString());
    assertEquals("0.001961, 0.001157", errors(NineBitFigures.outputOnly(255)).toString());
    assertEquals("0.018558, 0.004270", errors(NineBitFigures.through(table(127))).toString());
    assertEquals("0.009314, 0.002172", errors(NineBitFigures.through(table(255))).toString());
    assertEquals(3.114, NineBitFigures.largestBelowTop(127), 0.0005);
    assertEquals(3.463, NineBitFigures.largestBelowTop(255), 0.0005);
  }
}
