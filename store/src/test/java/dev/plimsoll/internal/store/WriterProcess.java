package dev.plimsoll.internal.store;

import dev.plimsoll.internal.store.file.FileOperations;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;

/** A writer for tests to pause and kill. It prints each id once its commit is acknowledged. */
final class WriterProcess implements FileOperations {
  private final FileOperations real = FileOperations.system(false);
  private int stepsLeft = Integer.MAX_VALUE;

  /**
   * Takes the folder, the first id, the number of inserts, and which step of the last one to pause
   * before.
   */
  public static void main(String[] arguments) {
    WriterProcess disk = new WriterProcess();
    long first = Long.parseLong(arguments[1]);
    long end = first + Long.parseLong(arguments[2]);
    try (Store store = Store.open(Path.of(arguments[0]), disk)) {
      for (long id = first; id < end; id++) {
        if (id == end - 1) {
          disk.stepsLeft = Integer.parseInt(arguments[3]);
        }
        Rows.insert(store, id, 1);
        System.out.println(id);
      }
    }
  }

  private void step() throws IOException {
    if (stepsLeft-- == 0) {
      System.out.println("paused");
      if (System.in.read() < 0) {
        throw new IOException("The test has ended");
      }
    }
  }

  @Override
  public void createFolder(Path folder) throws IOException {
    real.createFolder(folder);
  }

  @Override
  public OutputStream create(Path file) throws IOException {
    return real.create(file);
  }

  @Override
  public void link(Path name, Path file) throws IOException {
    real.link(name, file);
  }

  @Override
  public void delete(Path file) throws IOException {
    real.delete(file);
  }

  @Override
  public void syncFile(Path file) throws IOException {
    step();
  }

  @Override
  public void syncFolder(Path folder) throws IOException {
    step();
  }
}
