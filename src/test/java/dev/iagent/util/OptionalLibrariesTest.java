package dev.iagent.util;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class OptionalLibrariesTest {
  @Test
  void eachIsNamedAsItIsBuiltWithAndAsTheManualHasIt() throws Exception {
    String manual = Files.readString(Path.of("docs/java-api.md"));
    for (var feature :
        List.of(
            OptionalLibraries.DOCUMENTS,
            OptionalLibraries.ENCODINGS,
            OptionalLibraries.RESOLVER,
            OptionalLibraries.ARCHIVES)) {
      feature.require();
      for (var library : feature.classes.entrySet()) {
        String[] parts = library.getKey().split(":", 3);
        assertThat(
                Class.forName(library.getValue())
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .getPath())
            .contains(parts[0].replace('.', '/') + "/" + parts[1] + "/" + parts[2] + "/");
        assertThat(manual).contains(library.getKey());
      }
    }
  }
}
