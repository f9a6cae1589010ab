package dev.iagent.model.replay;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Message;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.model.replay.Recording.RecordedTurn;
import dev.iagent.model.replay.Recording.RecordedTurn.RecordedReply;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/**
 * Follows one task through the takes that were recorded for the very same requests.
 *
 * <p>Say turn 1 read a file and answered, and the file has changed since. Its first reply is
 * played, and the model is asked for the second. That is kept as turn 2, which branches from turn
 * 1. From then on both are followed, and the file's content decides between them.
 */
final class SameRequest implements Playback.Source {
  private final RequestDigest digest;
  private final ToIntFunction<String> takeNumber;
  private List<RecordedTurn> takes;
  private int followed = -1;
  private int root;

  /** {@code takeNumber} says how often the request of a digest has been made before. */
  SameRequest(List<RecordedTurn> takes, RequestDigest digest, ToIntFunction<String> takeNumber) {
    this.takes = takes;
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
    takes =
        family.stream().filter(take -> said(take, step).equals(said(family.get(0), step))).toList();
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
        && reply
            .path("context")
            .propertyStream()
            .allMatch(then -> then.getValue().asText().equals(context.get(then.getKey())))
        && hasSameResults(take, step, request);
  }

  private boolean hasSameResults(RecordedTurn take, int step, Request request) {
    var form = new RecordedForm(digest.task().workspace());
    List<Message.Result> results = RecordedForm.lastResults(request);
    return IntStream.range(0, results.size())
        .allMatch(
            i -> {
              String seen =
                  step == 0
                      ? take.steps().get(0).reply().path("saw").path(i).textValue()
                      : take.steps().get(step - 1).results().get(i + 1);
              return seen == null || seen.equals(form.result(results.get(i).result()));
            });
  }

  private static JsonNode said(RecordedTurn take, int step) {
    JsonNode reply = take.steps().get(step).reply();
    return RecordedForm.replyLine(reply.path("text").asText(), reply.path("calls"));
  }
}
