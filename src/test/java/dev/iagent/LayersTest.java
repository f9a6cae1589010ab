package dev.iagent;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Holds the code to the layers of docs/architecture.md. */
class LayersTest {
  private static final Set<String> PARTS =
      Set.of(
          "approval",
          "data",
          "evals",
          "interpreters",
          "knowledge",
          "learner",
          "local",
          "loop",
          "mcp",
          "memory",
          "providers",
          "rails",
          "replay",
          "skills",
          "teams",
          "tools");
  private static final List<Set<String>> FROM_THE_GROUND_UP =
      List.of(
          Set.of("core"),
          Set.of("workspace", "grammar", "net"),
          PARTS,
          Set.of("settings", "runtime", ""),
          Set.of("render", "magics"),
          Set.of("jupyter", "cli", "server"));

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.iagent");

  @Test
  void importsPointDownAndPartsDoNotKnowEachOther() {
    var wrongWay =
        CLASSES.stream()
            .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
            .filter(use -> use.getTargetClass().getPackageName().startsWith("dev.iagent"))
            .filter(use -> !mayUse(area(use.getOriginClass()), area(use.getTargetClass())));
    assertThat(wrongWay).isEmpty();
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("dev.iagent.(*)..").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void theLoopAndTheCoreDoNoInputOrOutput() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.iagent.loop..", "dev.iagent.core..")
        .should()
        .dependOnClassesThat()
        .haveNameMatching("java\\.nio\\.file\\.Files|java\\.io\\.PrintStream|java\\.net\\..*")
        .check(CLASSES);
  }

  private static boolean mayUse(String from, String to) {
    boolean betweenParts = PARTS.contains(from) && PARTS.contains(to) && !from.equals(to);
    return layer(from) >= layer(to) && !betweenParts;
  }

  private static String area(JavaClass type) {
    return type.getPackageName().replaceFirst("dev\\.iagent\\.?([^.]*).*", "$1");
  }

  private static int layer(String area) {
    for (int i = 0; i < FROM_THE_GROUND_UP.size(); i++) {
      if (FROM_THE_GROUND_UP.get(i).contains(area)) {
        return i;
      }
    }
    throw new AssertionError("The package '" + area + "' is in no layer.");
  }
}
