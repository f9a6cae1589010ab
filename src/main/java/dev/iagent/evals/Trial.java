package dev.iagent.evals;

/**
 * One run in a comparison.
 *
 * @param name the agent's or the model's
 * @param number counts that name's runs from 1
 */
public record Trial(String name, int number) {
  /** The same whenever the comparison is run, so that a recording can tell the runs apart. */
  public String label() {
    return name + "#" + number;
  }
}
