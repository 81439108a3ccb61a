package dev.plimsoll;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.*;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.Location;
import com.tngtech.archunit.core.importer.Locations;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final Path ROOT = Path.of(System.getProperty("plimsoll.root"));
  private static final String[] PUBLIC = {
    "dev.plimsoll",
    "dev.plimsoll.error",
    "dev.plimsoll.kernels",
    "dev.plimsoll.jdbc",
    "dev.plimsoll.arrow",
    "dev.plimsoll.spark"
  };

  /** From the bottom up. A layer may use only those before it. */
  private static final List<String> LAYERS =
      List.of(
          "kernels..",
          "error internal.columnar internal.domain internal.memory internal.scan internal.sort internal.text",
          "internal.formats..",
          "internal.s3..",
          "internal.store..",
          "internal.function.. internal.digest..",
          "internal.plan..",
          "internal.sql..",
          "internal.bind.. internal.optimize..",
          "internal.exec..",
          "internal.command.. internal.files..",
          "internal.session..",
          "internal.api..",
          "internal.warmup..",
          ".",
          "internal.frontend.. internal.diff..",
          "jdbc internal.jdbc..",
          "arrow internal.arrow..",
          "internal.cli..",
          "internal.python..",
          "spark internal.spark..");

  /** The JDK's orders tell the zeros apart, and its hashes follow them. */
  private static final Pattern JDK_FLOAT_ORDER =
      Pattern.compile(
          "java\\.lang\\.(Double|Float)\\.(compare|compareTo|equals|hashCode)\\(.*"
              + "|java\\.util\\.Comparator\\.(comparing|thenComparing)Double\\(.*"
              + "|java\\.util\\.Arrays\\.(sort|parallelSort|binarySearch|compare|equals|hashCode|mismatch)\\(\\[[DF].*"
              + "|java\\.util\\.stream\\.DoubleStream\\.(sorted|distinct)\\(.*");

  /** Nothing depends on these two, so their classes are taken from where Maven leaves them. */
  private static final Path SPARK = ROOT.resolve("spark/target/classes");

  private static final Path PYTHON = ROOT.resolve("python/target/classes");

  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(
              location ->
                  !location.matches(Pattern.compile(".*/target/(.*/)?test(-classes)?/.*"))
                      && !location.contains("/dev/plimsoll/bench/"))
          .importLocations(
              Stream.concat(
                      Locations.ofPackage("dev.plimsoll").stream(),
                      Stream.of(Location.of(SPARK), Location.of(PYTHON)))
                  .toList());

  @Test
  void theConnectorIsAmongTheClasses() {
    assumeTrue(Files.isDirectory(SPARK), "The spark module has not been built");
    assertTrue(PRODUCT.contain("dev.plimsoll.spark.PlimsollCatalog"));
  }

  @Test
  void eachLayerUsesOnlyThoseBelowIt() {
    var architecture =
        layeredArchitecture()
            .consideringOnlyDependenciesInLayers()
            .withOptionalLayers(!Files.isDirectory(SPARK))
            .ensureAllClassesAreContainedInArchitecture();
    for (String layer : LAYERS) {
      architecture =
          architecture
              .layer(layer)
              .definedBy(
                  Arrays.stream(layer.split(" "))
                      .map(name -> name.equals(".") ? "dev.plimsoll" : "dev.plimsoll." + name)
                      .toArray(String[]::new));
    }
    architecture = architecture.whereLayer(LAYERS.getFirst()).mayNotAccessAnyLayer();
    for (int i = 1; i < LAYERS.size(); i++) {
      architecture =
          architecture
              .whereLayer(LAYERS.get(i))
              .mayOnlyAccessLayers(LAYERS.subList(0, i).toArray(String[]::new));
    }
    architecture.check(PRODUCT);
  }

  @Test
  void noPackagesFormACycle() {
    slices().matching("dev.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void noPackageHasOverThirtyFiles() throws IOException {
    Map<Path, Long> large =
        sourceFiles().stream()
            .collect(Collectors.groupingBy(Path::getParent, Collectors.counting()));
    large.values().removeIf(files -> files <= 30);
    assertEquals(Map.of(), large);
  }

  @Test
  void everythingElseIsInternal() {
    classes()
        .that()
        .resideOutsideOfPackages(PUBLIC)
        .should()
        .resideInAPackage("..internal..")
        .check(PRODUCT);
  }

  @Test
  void thePublicApiShowsNothingInternal() {
    List<String> leaks =
        PRODUCT.stream()
            .filter(
                type ->
                    List.of(PUBLIC).contains(type.getPackageName())
                        && type.getModifiers().contains(JavaModifier.PUBLIC))
            .flatMap(type -> type.getMembers().stream())
            .filter(
                member ->
                    member.getModifiers().contains(JavaModifier.PUBLIC)
                        && member.getAllInvolvedRawTypes().stream()
                            .anyMatch(resideInAPackage("..internal..")))
            .map(JavaMember::getFullName)
            .toList();
    assertEquals(List.of(), leaks);
  }

  @Test
  void nothingUsesTheJdksOrderOfFloats() {
    noClasses()
        .should()
        .accessTargetWhere(
            DescribedPredicate.describe(
                "the target orders or hashes floats",
                access ->
                    JDK_FLOAT_ORDER.matcher(access.getTarget().getFullName()).matches()
                        // Those are the methods that the JVM would generate for records.
                        && !access.getOrigin().getName().startsWith("desugared$")))
        .check(PRODUCT);
  }

  /** Class files do not keep the type arguments of local variables, so this reads the source. */
  @Test
  void noCollectionHasABoxedFloatKey() throws IOException {
    Pattern key =
        Pattern.compile("(Map|Set|PriorityQueue|Comparator)<\\s*(@Nullable )?(Double|Float)\\b");
    List<Path> offenders = new ArrayList<>();
    for (Path file : sourceFiles()) {
      if (key.matcher(Files.readString(file)).find()) {
        offenders.add(file);
      }
    }
    assertEquals(List.of(), offenders);
  }

  /** Returns the Java files of every module but the benchmarks. */
  private static List<Path> sourceFiles() throws IOException {
    List<Path> all = new ArrayList<>();
    try (DirectoryStream<Path> modules = Files.newDirectoryStream(ROOT)) {
      for (Path module : modules) {
        Path source = module.resolve("src/main/java");
        if (Files.isDirectory(source) && !module.endsWith("bench")) {
          try (Stream<Path> files = Files.walk(source)) {
            files.filter(Files::isRegularFile).forEach(all::add);
          }
        }
      }
    }
    return all;
  }
}
