package dev.iagent.cell;

import dev.iagent.agent.Event;
import dev.iagent.grammar.Invocation;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.util.List;

/** {@code %maven}. */
record MavenMagic(JavaLibraries libraries) implements Magic {
  @Override
  public Declaration declaration() {
    return new Declaration(
        "%maven GROUP:ARTIFACT[:VERSION] …",
        "Adds libraries to Java cells, with all that they need. It follows your own Maven settings.",
        Takes.WORDS,
        List.of(),
        "%maven org.apache.commons:commons-text:1.13.0");
  }

  @Override
  public void run(Invocation call, RunningCell cell) {
    if (call.words().isEmpty()) {
      throw misuse("%maven needs a library.");
    }
    for (String word : call.words()) {
      if (!word.matches("[\\w.-]+(:[\\w.-]+){1,3}(:[\\w.+,\\[\\]()-]+)?") || word.contains("..")) {
        throw misuse("'{0}' is not of the form group:artifact:version.", Texts.cutEnd(word, 80));
      }
    }
    cell.context()
        .emit(
            new Event.Progress(
                Text.of("Looking for {0}…", String.join(", ", call.words())), /* over= */ false));
    libraries.fetch(
        (maven, needs) -> maven.add(needs, call.words(), cell.context().cancellation()), cell);
  }
}
