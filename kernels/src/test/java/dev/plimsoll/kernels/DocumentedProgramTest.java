package dev.plimsoll.kernels;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DocumentedProgramTest {
  @Test
  void theProgramRunsOnTheKernelsAloneWithAndWithoutSimd(@TempDir Path folder) throws Exception {
    String[] pieces =
        Files.readString(Path.of(System.getProperty("plimsoll.root"), "docs", "kernels.md"))
            .split("```\\w*\\R", -1);
    assertEquals(10, pieces[1].lines().count());
    Path program = Files.writeString(folder.resolve("Example.java"), pieces[1]);
    Path kernels =
        Path.of(Kernels.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    for (String module : List.of("jdk.incubator.vector", "java.base")) {
      Path errors = folder.resolve(module);
      Process java =
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-XX:TieredStopAtLevel=1",
                  "--add-modules",
                  module,
                  "-cp",
                  kernels.toString(),
                  program.toString())
              .redirectError(errors.toFile())
              .start();
      assertEquals(
          pieces[5].lines().toList(), java.inputReader(StandardCharsets.UTF_8).lines().toList());
      assertEquals(0, java.waitFor());
      assertEquals(
          module.equals("java.base") ? 1 : 0,
          Files.readAllLines(errors).stream()
              .filter(line -> line.contains("to turn SIMD on"))
              .count());
    }
  }
}
