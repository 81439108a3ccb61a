package dev.plimsoll.internal.cli;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParentCommand;

/** {@code plimsoll classpath}. */
@Command(
    name = "classpath",
    description = "Prints the class path for the JDBC driver and the Java API.",
    footer = "  java --add-modules jdk.incubator.vector -cp \"$(plimsoll classpath)\" App.java")
final class ClasspathCommand implements Callable<Integer> {
  /** What only the command line needs. */
  private static final String OWN_JARS = "(plimsoll-cli|picocli|jline).*";

  @ParentCommand private @Nullable Main main;

  @Override
  public Integer call() throws IOException {
    Path jar = Path.of(System.getProperty("java.class.path")).toAbsolutePath().normalize();
    try (JarFile file = new JarFile(jar.toFile())) {
      String libraries =
          file.getManifest().getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
      requireNonNull(main)
          .console()
          .print(
              Arrays.stream(libraries.split(" "))
                  .filter(name -> !name.matches(OWN_JARS))
                  .map(name -> jar.resolveSibling(name).toString())
                  .collect(Collectors.joining(File.pathSeparator, "", "\n")));
    }
    return 0;
  }
}
