package dev.iagent.cell;

import dev.iagent.agent.Event;
import dev.iagent.grammar.Invocation;
import dev.iagent.session.settings.Settings;
import dev.iagent.tool.interpreters.PomText;
import dev.iagent.util.Text;
import dev.iagent.util.TextFiles;
import java.util.List;

/** {@code %%loadFromPOM}, as in jjava. */
record PomMagic(JavaLibraries libraries, Settings settings) implements Magic {
  private static final int MAX_BYTES = 2_000_000;

  @Override
  public Declaration declaration() {
    return new Declaration(
        "%loadFromPOM [FILE]",
        "Adds the libraries of a POM to Java cells. With `%%`, the cell holds the POM, or only its `<dependency>` and `<repository>` elements.",
        Takes.WORDS_AND_BODY,
        List.of(),
        "%loadFromPOM pom.xml");
  }

  @Override
  public void run(Invocation call, RunningCell cell) {
    boolean isTyped = !call.text().isBlank();
    if (call.words().size() != (isTyped ? 0 : 1)) {
      throw misuse("%loadFromPOM needs either one file or a body.");
    }
    String name = call.word().orElse("");
    var pom =
        new PomText(isTyped ? call.text() : TextFiles.read(settings.file(name), name, MAX_BYTES));
    // The reader sees an address in a cell, and not one in a file.
    if (!isTyped && pom.dropRepositories()) {
      cell.warn(
          "The repositories in `{0}` are left out. Add those that you trust with %mavenRepo.",
          name);
    }
    cell.context()
        .emit(
            new Event.Progress(
                Text.of("Looking for {0}…", Text.of("the POM's libraries")), /* over= */ false));
    libraries.fetch((maven, needs) -> maven.add(needs, pom, cell.context().cancellation()), cell);
  }

  @Override
  public List<String> suggest(Typing typing) {
    return typing.files();
  }
}
