package dev.iagent.cell;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.session.Session;
import dev.iagent.session.settings.Setting;
import dev.iagent.util.Language;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Keeps docs/reference.md equal to the declarations. -Ddocs.write rewrites it. */
class ReferenceTest {
  private static final Path PAGE = Path.of("docs/reference.md");

  @Test
  void theReferenceIsWhatTheDeclarationsSay(@TempDir Path folder) throws IOException {
    String page;
    try (var session = new Session(folder, Map.of("HOME", folder.toString()))) {
      page =
          """
          # Magics, tools and settings

          This is what `%%help` shows. It is generated from the declarations in the code, by
          `mvn test -Dtest=ReferenceTest -Ddocs.write`.

          ## Magics

          %s
          ## Tools

          %s
          ## Settings

          [Settings](settings.md) says where they are read from.

          %s\
          """
              .formatted(
                  new Magics(session)
                      .byName.values().stream()
                          .map(magic -> Help.magic(magic.declaration(), Language.EN))
                          .collect(joining("\n")),
                  session.tools().known().specs().stream()
                      .map(tool -> Help.tool(tool, Language.EN))
                      .collect(joining("\n")),
                  Help.settings(List.of(Setting.values()), Language.EN));
    }
    if (Boolean.getBoolean("docs.write")) {
      Files.writeString(PAGE, page);
    }
    assertThat(Files.readString(PAGE)).isEqualTo(page);
  }
}
