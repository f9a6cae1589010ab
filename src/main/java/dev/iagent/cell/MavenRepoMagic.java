package dev.iagent.cell;

import dev.iagent.grammar.Invocation;
import java.util.List;

/** {@code %mavenRepo}, as in jjava. */
record MavenRepoMagic(JavaLibraries libraries) implements Magic {
  @Override
  public Declaration declaration() {
    return new Declaration(
        "%mavenRepo ID URL",
        "Adds a repository in which `%maven` looks, after the usual ones.",
        Takes.WORDS,
        List.of(),
        "%mavenRepo jitpack https://jitpack.io");
  }

  @Override
  public void run(Invocation call, RunningCell cell) {
    List<String> words = call.words();
    // Maven puts the id into the names of files.
    if (words.size() != 2
        || !words.get(0).matches("[\\w.-]+")
        || !words.get(1).matches("(https?://|file:).+")) {
      throw misuse("%mavenRepo needs a name and an address.");
    }
    libraries.addRepository(words.get(0), words.get(1));
  }
}
