package dev.plimsoll.internal.store;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.plimsoll.internal.scan.Workers;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Real processes on one database. A commit syncs its data, the data's folder, its own file, and
 * after the link the log's folder.
 */
class ProcessTest {
  private static final int BEFORE_THE_LINK = 2;
  private static final int AFTER_THE_LINK = 3;

  @TempDir Path folder;
  private final List<Process> processes = new ArrayList<>();

  @AfterEach
  void killAll() {
    processes.forEach(Process::destroyForcibly);
  }

  private Process start(long firstId, int count, int pauseAt) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    processes.add(
        new ProcessBuilder(
                java,
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                WriterProcess.class.getName(),
                folder.toString(),
                "" + firstId,
                "" + count,
                "" + pauseAt)
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start());
    return processes.getLast();
  }

  private static List<Long> acknowledged(Process process) throws IOException {
    List<Long> ids = new ArrayList<>();
    BufferedReader lines = process.inputReader();
    for (String line = lines.readLine();
        line != null && !line.equals("paused");
        line = lines.readLine()) {
      ids.add(Long.parseLong(line));
    }
    return ids;
  }

  @Test
  void killedWritersLoseNothingThatWasAcknowledged() throws Exception {
    try (Store store = Rows.unsynced(folder)) {
      Rows.create(store);
      List<Process> writers =
          List.of(start(0, 40, BEFORE_THE_LINK), start(100, 40, AFTER_THE_LINK));
      while (writers.get(0).getInputStream().available() < 60 && writers.get(0).isAlive()) {
        store.vacuum(null, 1, Workers.serial());
        Thread.sleep(20);
      }
      Set<Long> expected = new HashSet<>();
      for (Process writer : writers) {
        expected.addAll(acknowledged(writer));
        writer.destroyForcibly().waitFor();
      }
      assertEquals(78, expected.size());
      store.vacuum(null, 1, Workers.serial());
      List<Long> found = new ArrayList<>(Rows.firstColumn(Rows.read(store)));
      found.remove(Long.valueOf(139));
      assertEquals(expected.stream().sorted().toList(), found.stream().sorted().toList());
      DatabaseCheck check = DatabaseCheck.of(folder);
      assertEquals(List.of(), check.problems());
      assertEquals(check.files(), Rows.files(folder.resolve("data")).size());
    }
  }

  @Test
  void aWriterThatPausesWhileOthersCommitAndVacuumLosesNothing() throws Exception {
    try (Store store = Rows.unsynced(folder)) {
      Rows.create(store);
      Process writer = start(1, 2, BEFORE_THE_LINK);
      assertEquals(List.of(1L), acknowledged(writer));
      Rows.insert(store, 10, 1);
      Rows.edit(store, TableEditor::optimize);
      store.vacuum(null, 1, Workers.serial());
      writer.getOutputStream().write(0);
      writer.getOutputStream().flush();
      assertEquals(List.of(2L), acknowledged(writer));
      assertEquals(0, writer.waitFor());
    }
    try (Store store = Rows.unsynced(folder)) {
      assertEquals(List.of(1L, 10L, 2L), Rows.firstColumn(Rows.read(store)));
    }
  }
}
