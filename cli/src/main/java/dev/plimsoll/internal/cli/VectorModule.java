package dev.plimsoll.internal.cli;

/**
 * Loads the Vector API without {@code --add-modules}, which prints a warning that nothing silences.
 * This needs the export in the jar's manifest, and is internal to the JDK, so only the command line
 * does it.
 */
final class VectorModule {
  private VectorModule() {}

  static void load() {
    try {
      Class.forName("jdk.internal.module.Modules")
          .getMethod("loadModule", String.class)
          .invoke(null, "jdk.incubator.vector");
    } catch (ReflectiveOperationException _) {
      // The scalar kernels give the same bits, and say how to turn SIMD on.
    }
  }
}
