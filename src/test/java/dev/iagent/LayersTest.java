package dev.iagent;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Holds the code to the layers and rules of docs/architecture.md. */
class LayersTest {
  // Packages of one layer do not know each other. "" is the public API.
  private static final List<Set<String>> FROM_THE_GROUND_UP =
      List.of(
          Set.of("util"),
          Set.of("agent"),
          Set.of("workspace", "grammar"),
          Set.of("conversation"),
          Set.of("model", "tool"),
          Set.of("session"),
          Set.of("cell", ""),
          Set.of("front"));

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.iagent");

  @Test
  void thereAreTenPackagesAndImportsPointDown() {
    assertThat(CLASSES.stream().map(LayersTest::area).filter(name -> !name.isEmpty()).distinct())
        .hasSizeLessThanOrEqualTo(10);
    var wrongWay =
        CLASSES.stream()
            .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
            .filter(use -> use.getTargetClass().getPackageName().startsWith("dev.iagent"))
            .filter(use -> !mayUse(area(use.getOriginClass()), area(use.getTargetClass())));
    assertThat(wrongWay).isEmpty();
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("dev.iagent.(**)").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void classesHaveNoCycles() {
    var files =
        new SliceAssignment() {
          @Override
          public SliceIdentifier getIdentifierOf(JavaClass type) {
            return SliceIdentifier.of(type.getName().replaceFirst("\\$.*", ""));
          }

          @Override
          public String getDescription() {
            return "all files";
          }
        };
    slices().assignedFrom(files).should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void noStaticFieldCanBeSet() {
    // A snippet can be given no object, so the process that runs Java cells is let off.
    fields()
        .that()
        .areStatic()
        .and()
        .areDeclaredInClassesThat()
        .resideOutsideOfPackage("..jshell")
        .should()
        .beFinal()
        .check(CLASSES);
  }

  @Test
  void theAgentDoesNoInputOrOutput() {
    noClasses()
        .that()
        .resideInAPackage("dev.iagent.agent..")
        .should()
        .dependOnClassesThat()
        .haveNameMatching("java\\.nio\\.file\\.Files|java\\.io\\.PrintStream|java\\.net\\..*")
        .check(CLASSES);
  }

  private static boolean mayUse(String from, String to) {
    return from.equals(to) || layer(from) > layer(to);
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

  @Test
  void theProgramOfJavaCellsNeedsOnlyTheJdk() {
    String inCellsJar = "dev\\.iagent\\.(.*\\.jshell\\..*|util\\.(Threads|Utf8Sink))";
    classes()
        .that()
        .haveNameMatching(inCellsJar)
        .should()
        .onlyDependOnClassesThat()
        .haveNameMatching(inCellsJar + "|(javax?|jdk|org\\.jspecify)\\..*|\\[.*|[a-z]+")
        .check(CLASSES);
  }
}
