package dev.iagent.evals;

/**
 * How a check came out.
 *
 * @param found for a failure, a sentence on what was found instead
 */
public record Verdict(Check check, boolean passed, String found) {
  static Verdict pass(Check check) {
    return new Verdict(check, true, "");
  }

  static Verdict fail(Check check, String found) {
    return new Verdict(check, false, found);
  }
}
