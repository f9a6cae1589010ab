package dev.iagent.model.rails;

import static java.util.stream.Collectors.joining;

import dev.iagent.agent.ToolSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The moves that the model has said it will make, and has not made yet. It plans well, and then
 * forgets: left alone, it answers before it has run what it wrote.
 */
record Plan(List<String> ahead) {
  static final Plan NONE = new Plan(List.of());
  static final String COMMA = ", ";

  /** What starts the line of a reply's thinking in which its plan is kept. */
  static final String LABEL = "Plan: ";

  private record Example(String task, List<String> tools) {
    Example(String task, String... tools) {
      this(task, List.of(tools));
    }
  }

  private static final List<Example> EXAMPLES =
      List.of(
          new Example("Translate story.txt and save it as fr.txt", "read_file", "write_file"),
          new Example("add Alien to my films", Moves.APPEND),
          new Example("who wrote Hamlet"),
          new Example("Write dice.py and tell me what it prints", "write_file", "bash"),
          new Example("我们班谁最高", "read_file"),
          new Example("my game is broken", "read_file", "bash", "edit_file", "bash"),
          new Example("what do my bills come to", "read_file", "calculator"),
          new Example("编一个谜语，存起来", "write_file"),
          new Example("Which file mentions Oslo", "grep"),
          new Example("把标题改成“春游”", "read_file", "edit_file"),
          new Example("月亮为什么会发光"),
          new Example("Reverse the lines in a.txt and save them to b.txt", "read_file", "bash"),
          new Example("Remember that I am left-handed", "record_note"),
          new Example("what did I say my name was", "recall_notes"),
          new Example("Move a.txt into old/", "bash"));

  /** Those that need only these moves, a line to each. */
  static String examples(Moves moves) {
    return EXAMPLES.stream()
        .filter(example -> example.tools().stream().allMatch(tool -> moves.named(tool).isPresent()))
        .map(
            example ->
                Stream.concat(example.tools().stream(), Stream.of(moves.answer()))
                    .collect(
                        joining(
                            COMMA,
                            "%s → {\"%s\": \"".formatted(example.task(), moves.plan()),
                            "\"")))
        .collect(joining("\n"));
  }

  /** An edit before a write is what the model means to do in its head. */
  static Plan of(String written) {
    return new Plan(
        List.of(written.replace("edit_file, write_file", "write_file").split(COMMA, -1)));
  }

  Optional<String> next() {
    return ahead.stream().findFirst();
  }

  boolean isNext(String move) {
    return next().equals(Optional.of(move));
  }

  boolean changesNext(Moves moves) {
    return next().filter(move -> writes(move, moves)).isPresent();
  }

  /** Whether a failure fits the plan, which was to see what goes wrong and then to mend it. */
  boolean hasChange(Moves moves) {
    return ahead.stream().anyMatch(move -> writes(move, moves));
  }

  /** One way of changing a file does for another. */
  Plan after(String move, Moves moves) {
    List<String> rest = new ArrayList<>(ahead);
    ahead.stream()
        .filter(planned -> planned.equals(move) || (writes(planned, moves) && writes(move, moves)))
        .findFirst()
        .ifPresent(rest::remove);
    return new Plan(rest);
  }

  private static boolean writes(String move, Moves moves) {
    return moves.named(move).filter(spec -> spec.risk() == ToolSpec.Risk.WRITES_FILE).isPresent();
  }
}
