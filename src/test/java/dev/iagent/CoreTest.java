package dev.iagent;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.iagent.agent.ScriptedModel;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The core is the loop, the providers, recordings and the gateway. */
class CoreTest {
  private static final String[] CORE = {
    "dev.iagent.agent",
    "dev.iagent.model.http",
    "dev.iagent.model.replay",
    "dev.iagent.model.api",
    "dev.iagent.model.proxy"
  };

  @Test
  void itImportsNothingFromAbove() {
    noClasses()
        .that()
        .resideInAnyPackage(CORE)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "dev.iagent",
            "..workspace..",
            "..conversation..",
            "..grammar..",
            "dev.iagent.tool..",
            "..session..",
            "..cell..",
            "..front..",
            "..rails",
            "..model.local")
        .check(
            new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .importPackages(CORE));
  }

  @Test
  @SuppressWarnings("unchecked")
  void itRunsWithOnlyJacksonAndOkHttp(@TempDir Path folder) throws Exception {
    List<URL> jars = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (!entry.endsWith(".jar")
          || entry.matches(
              ".*(jackson-(core|databind|annotations)|okhttp-jvm|okio-jvm|kotlin-stdlib)-[\\d.]+jar")) {
        jars.add(Path.of(entry).toUri().toURL());
      }
    }
    try (var model =
            new ScriptedModel().will(ScriptedModel.calls("price", "{}"), ScriptedModel.says("3."));
        var bare =
            new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      var program =
          (BiFunction<String, Path, List<String>>)
              bare.loadClass(CoreProgram.class.getName()).getConstructor().newInstance();

      assertThat(
              program.apply(model.serve(folder).get("IAGENT_BASE_URL"), folder.resolve("r.jsonl")))
          .containsExactly("3.", "3.");
      assertThat(model.sent()).hasSize(2);
    }
  }
}
