package dev.iagent.model.replay;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.Message;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.Text;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows one task through the takes that were recorded for the very same requests.
 *
 * <p>Say turn 1 read a file and answered, and the file has changed since. Its first reply is
 * played, and the model is asked for the second. That is kept as turn 2, which branches from turn
 * 1. From then on both are followed, and the file's content decides between them.
 */
final class SameRequest extends Match {
  private final Recording recording;
  private final RequestDigest digest;
  private final ToIntFunction<String> takeNumber;
  private List<RecordedTurn> takes;
  private int root;
  private @Nullable Step latest;

  /** {@code takeNumber} says how often the request of a digest has been made before. */
  SameRequest(
      List<RecordedTurn> takes,
      Recording recording,
      RequestDigest digest,
      ToIntFunction<String> takeNumber) {
    super(List.of(), Reply.Origin.REPLAYED);
    this.takes = takes;
    this.recording = recording;
    this.digest = digest;
    this.takeNumber = takeNumber;
  }

  @Override
  List<RecordedReply> steps() {
    return takes.isEmpty() ? List.of() : takes.get(0).steps();
  }

  @Override
  void follow(Request request, int number, Map<String, String> context) {
    if (latest != null && number <= latest.number) {
      return;
    }
    var step = new Step(number, request, context);
    latest = step;
    List<RecordedTurn> same = step.candidates.stream().filter(step::isAnsweredBy).toList();
    if (number == 0) {
      // A repeated request gets a new reply, since the caller may want another sample.
      int times = takeNumber.applyAsInt(step.asked.toString());
      Stream<RecordedTurn> roots = same.stream().filter(take -> take.branches() == 0);
      root = roots.skip(times).mapToInt(RecordedTurn::number).findFirst().orElse(0);
    }
    List<RecordedTurn> family =
        same.stream()
            .filter(take -> root > 0 && (take.number() == root || take.branches() == root))
            .toList();
    Function<RecordedTurn, JsonNode> said = take -> take.steps().get(number).said();
    takes =
        family.stream().filter(take -> said.apply(take).equals(said.apply(family.get(0)))).toList();
  }

  @Override
  Optional<Text> whyNoMore() {
    return Optional.ofNullable(latest).map(Step::whyUnanswered);
  }

  @Override
  int root() {
    return root;
  }

  /** One request, and the takes that have a reply at its step. */
  private final class Step {
    final int number;
    final Request request;
    final Map<String, String> context;
    final JsonNode asked;
    final List<RecordedTurn> candidates;

    Step(int number, Request request, Map<String, String> context) {
      this.number = number;
      this.request = request;
      this.context = context;
      this.asked = digest.of(request, number == 0);
      this.candidates = takes.stream().filter(take -> number < take.steps().size()).toList();
    }

    boolean isAnsweredBy(RecordedTurn take) {
      RecordedReply reply = take.steps().get(number);
      boolean anyModel = digest.model().isEmpty();
      if (reply.line().has("request")) {
        return reply.line().path("request").equals(asked.path("request"))
            && (anyModel || reply.line().path("settings").equals(asked.path("settings")));
      }
      // A line with no digest is matched by what it does hold.
      return (anyModel || List.of(Reply.SCRIPTED, digest.model()).contains(reply.model()))
          && changedContext(reply).or(() -> changedResult(take)).isEmpty();
    }

    Text whyUnanswered() {
      if (candidates.isEmpty()) {
        return endsAfter(number);
      }
      if (candidates.stream().anyMatch(this::isAnsweredBy)) {
        return Text.of("it is asked more often than it was recorded.");
      }
      RecordedReply reply = candidates.get(0).steps().get(number);
      Text settings = Text.of("the model or its settings differ.");
      return changedResult(candidates.get(0))
          .or(() -> changedTool(reply.line().path("tools")))
          .or(() -> changedContext(reply))
          .or(() -> changedPart(reply.line().path("request")))
          .orElse(ReplayDifference.contrast(settings, reply.model(), digest.settings()));
    }

    private Optional<Text> changedResult(RecordedTurn take) {
      List<Message.Result> results = RecordedForm.lastResults(request);
      for (int i = 0; i < results.size(); i++) {
        String seen =
            number == 0
                ? take.steps().get(0).line().path("saw").path(i).textValue()
                : take.steps().get(number - 1).results().get(i + 1);
        String now = digest.task().form().result(results.get(i).result());
        if (seen != null && !seen.equals(now)) {
          Text what = Text.of("the result of {0} differs.", results.get(i).call().name());
          return Optional.of(ReplayDifference.contrast(what, seen, now));
        }
      }
      return Optional.empty();
    }

    private Optional<Text> changedTool(JsonNode digests) {
      List<JsonNode> recorded =
          digests
              .valueStream()
              .flatMap(each -> recording.lineOf(each.asText()).stream())
              .map(line -> line.path("tool"))
              .toList();
      for (ToolSpec tool : request.tools()) {
        JsonNode now = RequestDigest.toolLine(tool).path("tool");
        JsonNode then =
            recorded.stream()
                .filter(each -> each.path("name").equals(now.path("name")))
                .findFirst()
                .orElse(now);
        if (!then.equals(now)) {
          Text what = Text.of("the tool {0} differs.", now.path("name").asText());
          return Optional.of(ReplayDifference.contrast(what, then.toString(), now.toString()));
        }
      }
      return Optional.empty();
    }

    private Optional<Text> changedContext(RecordedReply reply) {
      Optional<String> name = reply.changedContext(context).filter(digest::counts).findFirst();
      return name.map(changed -> Text.of("`{0}` differs.", changed));
    }

    // Only their digests were kept, so they can be named and not shown.
    private Optional<Text> changedPart(JsonNode then) {
      return then.propertyStream()
          .filter(part -> !part.getValue().equals(asked.path("request").get(part.getKey())))
          .map(part -> inWords(part.getKey()))
          .findFirst();
    }

    private Text inWords(String part) {
      return switch (part) {
        case "tools" -> Text.of("the tools differ.");
        case "messages" ->
            Text.of("an attachment, an earlier result, or the middle of a long one differs.");
        default ->
            Text.of(
                digest.task().isOfCode()
                    ? "it names another model."
                    : "AGENTS.md or the setting system_prompt differs.");
      };
    }
  }
}
