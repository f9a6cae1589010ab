package dev.iagent.model.replay;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.Message;
import dev.iagent.agent.Part;
import dev.iagent.agent.Request;
import dev.iagent.util.Hashes;
import dev.iagent.util.Json;
import dev.iagent.util.Lists;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The start of a task, which is what a recorded turn is found by.
 *
 * @param agent whose task it is; empty for the notebook's own agent
 * @param instructions those that the notebook gave
 * @param standing those of the user's settings and AGENTS.md, which other readers lack; for a
 *     request from code, the model that its client named
 * @param past the conversation so far
 * @param cellId tells a cell that runs again from another that asks the same; null if unknown
 */
public record TaskIdentity(
    String agent,
    String instructions,
    String standing,
    List<Message> past,
    String prompt,
    @Nullable String cellId,
    Path workspace) {
  // No agent can have this name.
  private static final String CODE = "(code)";

  /** The start of a fork's agent name in a recording. */
  public static final String FORK = "(fork)";

  // In the settings, which are the last line of the instructions.
  private static final Pattern TOOL_NAMES = Pattern.compile("(?<=\"tools\":\\[)[^]\\n]+(?=].*\\z)");

  /** An identity as a recording holds it. */
  record Key(String agent, String instructions, List<JsonNode> past, String prompt) {
    // Java frameworks find tools by reflection, in an order that changes from run to run.
    Key {
      if (agent.equals(CODE)) {
        instructions =
            TOOL_NAMES
                .matcher(instructions)
                .replaceAll(
                    names ->
                        Matcher.quoteReplacement(
                            Stream.of(names.group().split(","))
                                .sorted()
                                .collect(Collectors.joining(","))));
      }
    }

    boolean isOfCode() {
      return agent.equals(CODE);
    }

    /**
     * Whether a similar task's replies may be played for it. A fork's may not, since it is made to
     * see what differs.
     */
    boolean isPlainTask() {
      return !isOfCode() && !agent.startsWith(FORK);
    }

    /** The same without spaces at the ends of lines, which nobody can see. */
    Key trimmed() {
      return new Key(
          agent,
          instructions.replaceAll("(?m)(?<!\\h)\\h++$", ""),
          past,
          prompt.replaceAll("(?m)(?<!\\h)\\h++$", ""));
    }

    Key withoutTimes() {
      Key plain = trimmed();
      UnaryOperator<String> steady = Unsteady::withoutTimesAndIds;
      // Code may quote how long a tool took. In a task, "2.5 s" is part of the question.
      UnaryOperator<String> words = isOfCode() ? steady : Unsteady::withoutDatesAndIds;
      return new Key(
          agent,
          words.apply(plain.instructions),
          past.stream().map(line -> Json.mapText(line, steady)).toList(),
          words.apply(plain.prompt));
    }

    /** All its prompts and replies. A request that ends with results has no prompt of its own. */
    List<JsonNode> script() {
      return prompt.isEmpty() && isOfCode()
          ? past
          : Lists.plus(past, RecordedForm.promptLine(prompt));
    }
  }

  /** An identity as one cell gives it, however often that cell is run. */
  record InCell(String cellId, Key key) {}

  /** The identity of a request from code. {@code settings} is the request without its messages. */
  public static TaskIdentity ofRequest(
      Request request,
      JsonNode settings,
      String askedFor,
      @Nullable String cellId,
      Path workspace) {
    var messages = new ArrayList<>(request.messages().stream().map(TaskIdentity::inWords).toList());
    String prompt = "";
    if (messages.get(messages.size() - 1) instanceof Message.User last) {
      prompt = last.prompt();
      messages.remove(messages.size() - 1);
    }
    String instructions =
        (request.system() + "\n\n" + (settings.isEmpty() ? "" : settings)).strip();
    return new TaskIdentity(CODE, instructions, askedFor, messages, prompt, cellId, workspace);
  }

  /** The second time that a cell asks the same, its id is "ID#2", and so it has its own take. */
  public TaskIdentity numbered(Map<Object, Integer> timesAsked) {
    int times = cellId == null ? 1 : timesAsked.merge(key(), 1, Integer::sum);
    return times == 1
        ? this
        : new TaskIdentity(
            agent, instructions, standing, past, prompt, cellId + "#" + times, workspace);
  }

  TaskIdentity withPrompt(String other) {
    return new TaskIdentity(agent, instructions, standing, past, other, cellId, workspace);
  }

  boolean isOfCode() {
    return agent.equals(CODE);
  }

  private static Message inWords(Message message) {
    if (!(message instanceof Message.User user) || user.attachments().isEmpty()) {
      return message;
    }
    Stream<String> parts =
        user.attachments().stream()
            .map(
                part ->
                    part instanceof Part.Image image
                        ? "[image " + Hashes.sha256(image.base64()).substring(0, 12) + "]"
                        : ((Part.Text) part).text());
    return new Message.User(
        Stream.concat(parts, Stream.of(user.prompt())).collect(Collectors.joining("\n")).strip());
  }

  RecordedForm form() {
    return new RecordedForm(workspace);
  }

  Key key() {
    RecordedForm form = form();
    return new Key(agent, form.text(instructions), form.script(past), form.text(prompt));
  }

  Optional<InCell> inCell() {
    return Optional.ofNullable(cellId).map(id -> new InCell(id, key()));
  }
}
