package dev.iagent.model.replay;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Message;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.util.Texts;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/**
 * Follows one task through the takes that were recorded for the very same requests.
 *
 * <p>Say turn 1 read a file and answered, and the file has changed since. Its first reply is
 * played, and the model is asked for the second. That is kept as turn 2, which branches from turn
 * 1. From then on both are followed, and the file's content decides between them.
 */
final class SameRequest implements RecordedSteps {
  private final RequestDigest digest;
  private final ToIntFunction<String> takeNumber;
  private List<RecordedTurn> takes;
  private int followed = -1;
  private int root;
  private final Recording recording;
  private Supplier<String> difference = () -> "";

  /** {@code takeNumber} says how often the request of a digest has been made before. */
  SameRequest(
      List<RecordedTurn> takes,
      Recording recording,
      RequestDigest digest,
      ToIntFunction<String> takeNumber) {
    this.takes = takes;
    this.recording = recording;
    this.digest = digest;
    this.takeNumber = takeNumber;
  }

  @Override
  public List<RecordedReply> steps() {
    return takes.isEmpty() ? List.of() : takes.get(0).steps();
  }

  @Override
  public void follow(Request request, int step, Map<String, String> context) {
    if (step <= followed) {
      return;
    }
    followed = step;
    ObjectNode asked = digest.of(request, step == 0);
    List<RecordedTurn> same =
        takes.stream()
            .filter(take -> step < take.steps().size())
            .filter(take -> answers(take, step, asked, request, context))
            .toList();
    List<RecordedTurn> before = takes;
    difference =
        () ->
            !same.isEmpty()
                ? "it is asked more often than it was recorded."
                : before.stream()
                    .filter(take -> step < take.steps().size())
                    .findFirst()
                    .map(take -> difference(take, step, request, asked, context))
                    .orElse("it ends after " + Texts.count(step, "step") + " of this task.");
    if (step == 0) {
      // A request that is made once more gets a reply of its own, as a die is rolled again.
      root =
          same.stream()
              .filter(take -> take.branches() == 0)
              .skip(takeNumber.applyAsInt(asked.toString()))
              .mapToInt(RecordedTurn::number)
              .findFirst()
              .orElse(-1);
    }
    List<RecordedTurn> family =
        same.stream().filter(take -> take.number() == root || take.branches() == root).toList();
    Function<RecordedTurn, JsonNode> said = take -> take.steps().get(step).said();
    takes =
        family.stream().filter(take -> said.apply(take).equals(said.apply(family.get(0)))).toList();
  }

  @Override
  public Optional<String> whyNoMore() {
    return Optional.of(difference.get()).filter(words -> !words.isEmpty());
  }

  @Override
  public Optional<Integer> root() {
    return Optional.of(root).filter(number -> number > 0);
  }

  private boolean answers(
      RecordedTurn take, int step, JsonNode asked, Request request, Map<String, String> context) {
    JsonNode reply = take.steps().get(step).reply();
    boolean anyModel = digest.model().isEmpty();
    if (reply.has("request")) {
      return reply.path("request").equals(asked.path("request"))
          && (anyModel || reply.path("settings").equals(asked.path("settings")));
    }
    // A line with no digest is matched by what it does hold.
    String model = take.steps().get(step).model();
    return (anyModel || model.equals(Reply.SCRIPTED) || model.equals(digest.model()))
        && changedContext(reply, context).or(() -> changedResult(take, step, request)).isEmpty();
  }

  private String difference(
      RecordedTurn take, int step, Request request, JsonNode asked, Map<String, String> context) {
    JsonNode reply = take.steps().get(step).reply();
    return changedResult(take, step, request)
        .or(() -> changedTool(reply, request))
        .or(() -> changedContext(reply, context))
        .or(() -> changedPart(reply.path("request"), asked.path("request")))
        .orElse(
            ReplayDifference.contrast(
                "the model or its settings differ",
                take.steps().get(step).model(),
                digest.settings()));
  }

  // Only their digests were kept, so they can be named and not shown.
  private Optional<String> changedPart(JsonNode then, JsonNode now) {
    return then.propertyStream()
        .filter(part -> !part.getValue().equals(now.get(part.getKey())))
        .findFirst()
        .map(
            part ->
                switch (part.getKey()) {
                  case "tools" -> "the tools differ.";
                  case "messages" ->
                      "an attachment, an earlier result, or the middle of a long one differs.";
                  default ->
                      digest.task().isOfCode()
                          ? "it names another model."
                          : "AGENTS.md or the setting system_prompt differs.";
                });
  }

  private Optional<String> changedResult(RecordedTurn take, int step, Request request) {
    var form = new RecordedForm(digest.task().workspace());
    List<Message.Result> results = RecordedForm.lastResults(request);
    for (int i = 0; i < results.size(); i++) {
      String seen =
          step == 0
              ? take.steps().get(0).reply().path("saw").path(i).textValue()
              : take.steps().get(step - 1).results().get(i + 1);
      String now = form.result(results.get(i).result());
      if (seen != null && !seen.equals(now)) {
        return Optional.of(
            ReplayDifference.contrast(
                "the result of " + results.get(i).call().name() + " differs", seen, now));
      }
    }
    return Optional.empty();
  }

  private Optional<String> changedTool(JsonNode reply, Request request) {
    List<JsonNode> recorded =
        reply
            .path("tools")
            .valueStream()
            .flatMap(of -> recording.tool(of.asText()).stream())
            .toList();
    return IntStream.range(0, Math.min(recorded.size(), request.tools().size()))
        .mapToObj(
            i ->
                List.of(
                    recorded.get(i).path("tool"),
                    RequestDigest.toolLine(request.tools().get(i)).path("tool")))
        .filter(both -> !both.get(0).equals(both.get(1)))
        .findFirst()
        .map(
            both ->
                ReplayDifference.contrast(
                    "the tool " + both.get(1).path("name").asText() + " differs",
                    both.get(0).toString(),
                    both.get(1).toString()));
  }

  private Optional<String> changedContext(JsonNode reply, Map<String, String> context) {
    return reply
        .path("context")
        .propertyStream()
        .filter(then -> digest.counts(then.getKey()))
        .filter(then -> !then.getValue().asText().equals(context.get(then.getKey())))
        .findFirst()
        .map(then -> "`" + then.getKey() + "` differs.");
  }
}
