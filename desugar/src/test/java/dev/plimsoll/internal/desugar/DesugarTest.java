package dev.plimsoll.internal.desugar;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** A rewritten class behaves as the JVM's own linking makes the original behave. */
class DesugarTest {
  public record Sample(String name, double real, long whole, boolean flag, char letter)
      implements Function<Object, Integer> {
    @Override
    public Integer apply(Object value) {
      return switch (value) {
        case null -> 0;
        case String text when text.isEmpty() -> 1;
        case Integer number when number > 0 -> 2;
        case CharSequence _ -> 3;
        case Number _, int[] _ -> 4;
        default -> 5;
      };
    }
  }

  private static final Object[][] COMPONENTS = {
    {"a", 0.0, 1L, true, 'x'},
    {"a", 0.0, 1L, true, 'x'},
    {null, 0.0, 1L, true, 'x'},
    {"a", -0.0, 1L, true, 'x'},
    {"a", Double.NaN, 1L, true, 'x'},
    {"a", Double.NaN, 1L, true, 'x'},
    {"a", 0.0, 1L << 40, true, 'x'},
    {"a", 0.0, 1L, false, 'x'},
    {"a", 0.0, 1L, true, 'y'}
  };

  @Test
  void switchesAndRecordsKeepTheirMeaning() throws Exception {
    byte[] bytes;
    try (InputStream in = Sample.class.getResourceAsStream("DesugarTest$Sample.class")) {
      bytes = Desugar.rewrite(ClassFile.of().parse(in.readAllBytes()));
    }
    assertEquals(
        List.of("toString"),
        ClassFile.of().parse(bytes).methods().stream()
            .flatMap(method -> method.code().orElseThrow().elementStream())
            .filter(InvokeDynamicInstruction.class::isInstance)
            .map(site -> ((InvokeDynamicInstruction) site).name().stringValue())
            .toList());
    Class<?> rewritten =
        new ClassLoader() {
          Class<?> define() {
            return defineClass(null, bytes, 0, bytes.length);
          }
        }.define();
    assertEquals(observations(Sample.class), observations(rewritten));
  }

  @SuppressWarnings("unchecked")
  private static List<Object> observations(Class<?> type) throws ReflectiveOperationException {
    Constructor<?> constructor = type.getConstructors()[0];
    List<Object> seen = new ArrayList<>();
    for (Object[] components : COMPONENTS) {
      var one = (Function<Object, Integer>) constructor.newInstance(components);
      seen.add(one.hashCode());
      for (Object[] others : COMPONENTS) {
        seen.add(one.equals(constructor.newInstance(others)));
      }
      for (Object value : Arrays.asList(null, "", "a", 1, -1, 2.5, new int[0], one)) {
        seen.add(one.apply(value));
        seen.add(one.equals(value));
      }
    }
    return seen;
  }
}
