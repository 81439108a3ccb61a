package dev.plimsoll.internal.desugar;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_int;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.MethodModel;
import java.lang.classfile.attribute.RuntimeVisibleTypeAnnotationsAttribute;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodType;
import java.lang.reflect.AccessFlag;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A build step, after Android's desugaring. It writes out pattern switches, and the {@code equals}
 * and {@code hashCode} of records, as plain methods. Otherwise the JVM generates hundreds of
 * classes for them at every start, which not even its AOT cache can hold.
 */
public final class Desugar {
  private static final ClassDesc OBJECTS = ClassDesc.of(Objects.class.getName());

  private Desugar() {}

  /** Rewrites the classes under a folder, which must also be on the class path. */
  public static void main(String[] arguments) throws IOException {
    try (Stream<Path> entries = Files.walk(Path.of(arguments[0]))) {
      for (Path entry : entries.filter(path -> path.toString().endsWith(".class")).toList()) {
        ClassModel type = ClassFile.of().parse(Files.readAllBytes(entry));
        if (type.methods().stream().anyMatch(Desugar::hasSugar)) {
          Files.write(entry, rewrite(type));
        }
      }
    }
  }

  /** Makes each call site call a method of its own, which has the site's type. */
  static byte[] rewrite(ClassModel type) {
    ClassDesc self = type.thisClass().asSymbol();
    boolean isInterface = type.flags().has(AccessFlag.INTERFACE);
    List<InvokeDynamicInstruction> sites = new ArrayList<>();
    ClassTransform calls =
        ClassTransform.transformingMethodBodies(
            Desugar::hasSugar,
            (code, element) -> {
              if (element instanceof InvokeDynamicInstruction site && isSugar(site)) {
                code.invokestatic(self, name(sites.size()), site.typeSymbol(), isInterface);
                sites.add(site);
              } else if (!(element instanceof RuntimeVisibleTypeAnnotationsAttribute)) {
                // The annotations of locals would keep their old offsets, which breaks shading.
                code.with(element);
              }
            });
    ClassTransform methods =
        ClassTransform.endHandler(
            builder -> {
              for (int i = 0; i < sites.size(); i++) {
                InvokeDynamicInstruction site = sites.get(i);
                builder.withMethodBody(
                    name(i),
                    site.typeSymbol(),
                    ClassFile.ACC_PRIVATE | ClassFile.ACC_STATIC | ClassFile.ACC_SYNTHETIC,
                    code -> write(site, self, code));
              }
            });
    return ClassFile.of().transformClass(type, calls.andThen(methods));
  }

  private static String name(int site) {
    return "desugared$" + site;
  }

  private static boolean hasSugar(MethodModel method) {
    return method.code().stream()
        .flatMap(code -> code.elementStream())
        .anyMatch(element -> element instanceof InvokeDynamicInstruction site && isSugar(site));
  }

  private static boolean isSugar(InvokeDynamicInstruction site) {
    return switch (site.bootstrapMethod().owner().displayName() + "." + site.name()) {
      case "ObjectMethods.equals", "ObjectMethods.hashCode" -> true;
      case "SwitchBootstraps.typeSwitch" ->
          site.bootstrapArgs().stream().allMatch(ClassDesc.class::isInstance);
      default -> false;
    };
  }

  private static void write(InvokeDynamicInstruction site, ClassDesc self, CodeBuilder code) {
    switch (site.name().stringValue()) {
      case "equals" -> writeEquals(self, fields(site), code);
      case "hashCode" -> writeHashCode(self, fields(site), code);
      default -> writeSwitch(site.bootstrapArgs(), code);
    }
  }

  /** Gives the first label that the value matches, from the second argument on, or -1 for null. */
  private static void writeSwitch(List<ConstantDesc> labels, CodeBuilder code) {
    Label present = code.newLabel();
    code.aload(0).ifnonnull(present).iconst_m1().ireturn().labelBinding(present);
    for (int i = 0; i < labels.size(); i++) {
      Label next = code.newLabel();
      code.aload(0).instanceOf((ClassDesc) labels.get(i)).ifeq(next);
      code.iload(1).loadConstant(i).if_icmpgt(next);
      code.loadConstant(i).ireturn().labelBinding(next);
    }
    code.loadConstant(labels.size()).ireturn();
  }

  /** The getters follow the record's class and the names of its components. */
  private static List<DirectMethodHandleDesc> fields(InvokeDynamicInstruction site) {
    return site.bootstrapArgs().stream().skip(2).map(DirectMethodHandleDesc.class::cast).toList();
  }

  private static void writeEquals(
      ClassDesc self, List<DirectMethodHandleDesc> fields, CodeBuilder code) {
    Label differs = code.newLabel();
    code.aload(0).aload(1);
    Label other = code.newLabel();
    code.if_acmpne(other).iconst_1().ireturn().labelBinding(other);
    code.aload(1).instanceOf(self).ifeq(differs);
    for (DirectMethodHandleDesc field : fields) {
      ClassDesc type = field.invocationType().returnType();
      code.aload(0).getfield(self, field.methodName(), type);
      code.aload(1).checkcast(self).getfield(self, field.methodName(), type);
      if (type.isPrimitive()) {
        code.invokestatic(box(type), "compare", MethodTypeDesc.of(CD_int, type, type));
        code.ifne(differs);
      } else {
        code.invokestatic(OBJECTS, "equals", MethodTypeDesc.of(CD_boolean, CD_Object, CD_Object));
        code.ifeq(differs);
      }
    }
    code.iconst_1().ireturn().labelBinding(differs).iconst_0().ireturn();
  }

  private static void writeHashCode(
      ClassDesc self, List<DirectMethodHandleDesc> fields, CodeBuilder code) {
    code.iconst_0();
    for (DirectMethodHandleDesc field : fields) {
      ClassDesc type = field.invocationType().returnType();
      code.loadConstant(31).imul().aload(0).getfield(self, field.methodName(), type);
      if (type.isPrimitive()) {
        code.invokestatic(box(type), "hashCode", MethodTypeDesc.of(CD_int, type));
      } else {
        code.invokestatic(OBJECTS, "hashCode", MethodTypeDesc.of(CD_int, CD_Object));
      }
      code.iadd();
    }
    code.ireturn();
  }

  private static ClassDesc box(ClassDesc primitive) {
    Class<?> type = Class.forPrimitiveName(primitive.displayName());
    return ClassDesc.of(MethodType.methodType(type).wrap().returnType().getName());
  }
}
