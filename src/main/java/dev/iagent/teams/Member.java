package dev.iagent.teams;

import dev.iagent.core.Texts;

/** A named agent, as its team-mates know it. */
public record Member(String name, String instructions) {

  /** The start of its instructions, which is all that says what it is good for. */
  String gist() {
    return Texts.cutEnd(instructions.replaceAll("\\s+", " "), 300);
  }
}
