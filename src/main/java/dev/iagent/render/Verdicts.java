package dev.iagent.render;

import dev.iagent.evals.Verdict;

/** A check's result, as one line. */
public final class Verdicts {
  private Verdicts() {}

  /** A pass, or a failure that the learner has yet to put right. */
  public static Output gently(Verdict verdict) {
    return (verdict.passed() ? draw(verdict) : line(Accent.AMBER, "○ Not yet:", verdict)).output();
  }

  static Block draw(Verdict verdict) {
    return verdict.passed()
        ? line(Accent.GREEN, "✓ Passed:", verdict)
        : line(Accent.RED, "✕ Failed:", verdict);
  }

  private static Block line(Accent accent, String mark, Verdict verdict) {
    String title = verdict.check().title();
    String found = verdict.passed() ? "" : " · " + verdict.found();
    Html claim = accent.text().of(Style.BOLD.of(mark), " ", Style.MONO.of(title));
    return new Block(Style.LINE_OF_TEXT.of(claim, found), mark + " " + title + found);
  }
}
