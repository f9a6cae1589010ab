package dev.iagent.agent;

import dev.iagent.util.Answers;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import java.util.Optional;

/** Whoever is running the cell. Under nbclient or papermill there is nobody. */
public interface Person {
  Person NOBODY =
      new Person() {
        @Override
        public boolean isPresent() {
          return false;
        }

        @Override
        public String ask(Text prompt, Echo echo) {
          throw new IagentException(
              "Nobody can answer a question here, because this client has allow_stdin off.",
              "Run the cell in JupyterLab.");
        }
      };

  /** Whether what is typed may be seen. */
  enum Echo {
    SHOWN,
    HIDDEN
  }

  /** The answers that a question can have. */
  interface Choices {
    /** The choice that was meant, as it is recorded; empty if the answer is not understood. */
    Optional<String> standardForm(String answer);
  }

  boolean isPresent();

  /**
   * Asks a one-line question and waits for the answer.
   *
   * @throws CancelledException if the cell is interrupted first
   */
  String ask(Text prompt, Echo echo);

  /** The same for the user's own code, whose question is neither translated nor traced. */
  default String askAsWritten(String prompt, Echo echo) {
    return ask(Text.verbatim(prompt), echo);
  }

  /** Asks until the answer is understood, and returns its standard form. */
  default String choose(Text prompt, Choices choices) {
    Optional<String> choice = choices.standardForm(ask(prompt, Echo.SHOWN));
    while (choice.isEmpty()) {
      choice =
          choices.standardForm(
              ask(Text.of("That is not one of the choices.").then(prompt), Echo.SHOWN));
    }
    return choice.get();
  }

  /** Asks until the answer is yes or no. An empty one is no. */
  default boolean agrees(Text prompt) {
    Choices yesOrNo =
        answer ->
            Optional.of(answer)
                .filter(typed -> typed.isBlank() || Answers.isYes(typed) || Answers.isNo(typed))
                .map(typed -> Answers.isYes(typed) ? "yes" : "no");
    return choose(prompt, yesOrNo).equals("yes");
  }
}
