package dev.iagent.model.replay;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Event;
import dev.iagent.agent.Person;
import dev.iagent.agent.RunContext;
import dev.iagent.util.Credentials;
import dev.iagent.util.Json;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the user gave to code: their answers to input(), and the names of their keys. */
public final class RecordedInput {
  private static final Pattern ASKS_FOR_KEY =
      Pattern.compile("(?i)(?<![a-z])((api)?key|token|secret|password)(?![a-z])|密钥|密码|令牌|口令");

  private final Recordings recordings;
  private final Secrets secrets;
  private final Queue<Runnable> unwritten = new ConcurrentLinkedQueue<>();

  public RecordedInput(Recordings recordings, Secrets secrets) {
    this.recordings = recordings;
    this.secrets = secrets;
  }

  /**
   * The recorded answer, or else the person's. Empty if there is neither.
   *
   * @param isPrinted whether the code has shown the prompt itself
   */
  public Optional<String> answer(String prompt, boolean isPrinted, RunContext context) {
    String shown = isPrinted ? "" : prompt;
    JsonNode recorded =
        recordings.replay().flatMap(from -> from.nextInput(secrets.mask(prompt))).orElse(null);
    String answer;
    if (context.person().isPresent() && (recorded == null || isAdding())) {
      answer = context.person().askAsWritten(shown, Person.Echo.SHOWN);
      secrets.add(isKey(prompt, answer) ? answer.strip() : "");
    } else if (recorded != null) {
      answer = recorded.path("text").asText().replace(Secrets.MASK, Credentials.STAND_IN);
      context.emit(new Event.Answered(Text.verbatim(shown), answer, /* isRecorded= */ true));
    } else {
      return Optional.empty();
    }
    if (recorded == null || !isAdding()) {
      recordings
          .recorder()
          .ifPresent(to -> unwritten.add(() -> recordings.addOfCell(to, line(prompt, answer))));
    }
    return Optional.of(answer);
  }

  /** The key variables that were set while the recording being played was made. */
  public List<String> keyNames() {
    return recordings
        .replay()
        .filter(any -> !isAdding())
        .map(from -> from.recording.keyNames())
        .orElse(List.of());
  }

  /**
   * Writes the answers once the code has ended, when any that was a key is known to be one.
   *
   * @param variables the names of those that the code had
   */
  public void settle(Supplier<Stream<String>> variables) {
    Stream.generate(unwritten::poll).takeWhile(Objects::nonNull).forEach(Runnable::run);
    for (Recorder to : recordings.recentRecorders()) {
      // These alone are no reason to make a file, or to replace one.
      if (!to.isEmpty()) {
        recordings.addOutsideTurns(
            to, lacking(to, Stream.concat(variables.get(), keyNames().stream())));
      }
    }
  }

  private static List<ObjectNode> lacking(Recorder to, Stream<String> variables) {
    List<ObjectNode> lines = new ArrayList<>();
    if (to.keepsWeb() && !to.recording.hasWeb()) {
      lines.add(Json.object().put("type", "web"));
    }
    variables
        .filter(name -> Recording.isKeyName(name) && !to.recording.keyNames().contains(name))
        .distinct()
        .sorted()
        .forEach(name -> lines.add(Json.object().put("type", "key").put("name", name)));
    return lines;
  }

  // Under --add the user is asked, since new requests need their real answers and keys.
  private boolean isAdding() {
    return recordings.recorder().filter(Recorder::onlyAdds).isPresent();
  }

  private ObjectNode line(String prompt, String answer) {
    String text =
        isKey(prompt, answer) ? Secrets.MASK : Credentials.spelledOutIn(answer).mask(answer);
    return Json.object().put("type", "input").put("prompt", secrets.mask(prompt)).put("text", text);
  }

  /** One word that the prompt calls a key, or that begins with a vendor's mark, as tvly-… does. */
  private static boolean isKey(String prompt, String answer) {
    String word = answer.strip();
    return (ASKS_FOR_KEY.matcher(prompt).find() && word.matches("[!-~]{6,}"))
        || (word.matches("[a-z]{2,6}[-_][\\w-]+") && PageKeys.isRandom(word));
  }
}
