package dev.iagent.model.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Event;
import dev.iagent.agent.Reply;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import java.io.IOException;
import java.util.function.Consumer;
import okhttp3.Headers;
import okhttp3.Response;

/** Posts one request, and reads the stream that returns. */
final class Attempt {
  private static final long MAX_ERROR_BYTES = 64 * 1024;

  private final Route route;
  private final WrittenRequest request;
  private final Failures failures;
  private final Cancellation cancellation;
  private final ReplyDraft draft;
  private final ReplyDraft.Reader reader;
  private boolean accepted;
  private boolean metOllama;

  /** An error that came before any of the reply, so that a changed request can still be sent. */
  static final class Refused extends RuntimeException {
    final transient ApiError error;

    /** What to tell the user if no change helps. */
    final IagentException failure;

    Refused(ApiError error, IagentException failure) {
      this.error = error;
      this.failure = failure;
    }
  }

  Attempt(
      Route route,
      WrittenRequest request,
      Failures failures,
      Consumer<Event> events,
      Cancellation cancellation) {
    this.route = route;
    this.request = request;
    this.failures = failures;
    this.cancellation = cancellation;
    this.draft = new ReplyDraft(request::claimId, events);
    this.reader = request.reader(draft);
    this.metOllama = route.has(Quirk.DROPS_OLD_MESSAGES);
  }

  Reply post(Http http, ObjectNode fields, Runnable onAccepted) throws IOException {
    return http.send(
        route.url().endpoint(route.protocol()),
        route.headers(),
        request.bytes(fields),
        cancellation,
        response -> receive(response, onAccepted));
  }

  /**
   * Whether the server is an Ollama that iagent did not start, and whose context size it did not
   * set.
   */
  boolean metOllama() {
    return metOllama && !route.vendor().equals(Preset.OWN_SERVER);
  }

  private Reply receive(Response response, Runnable onAccepted) throws IOException {
    if (!response.isSuccessful()) {
      String body = response.peekBody(MAX_ERROR_BYTES).string();
      var error = ApiError.of(response.code(), body);
      throw refusal(error, failures.of(error, response.headers(), body));
    }
    try {
      var stream = new EventStream(response.body().source());
      EventStream.Item item;
      while (!draft.isOver() && (item = stream.next()) != null) {
        cancellation.throwIfCancelled();
        read(item, onAccepted);
      }
    } catch (IOException e) {
      // Once the model has stopped, a broken connection loses only the token counts.
      if (!draft.hasStopped() || cancellation.isCancelled()) {
        throw e;
      }
    }
    if (!draft.hasStopped()) {
      throw failures.cutOff();
    }
    return draft.toReply(route, reader.finish());
  }

  private void read(EventStream.Item item, Runnable onAccepted) {
    // This last event is not JSON, and so means nothing to a reader.
    boolean isDone = item.data().equals("[DONE]");
    JsonNode event = isDone ? MissingNode.getInstance() : Json.parseOrMissing(item.data());
    if (item.name().equals("error") || ApiError.isIn(event)) {
      var error = ApiError.of(200, item.data());
      throw refusal(error, failures.of(error, Headers.of(), ""));
    }
    if (event.isMissingNode() && item.data().startsWith("{") && !draft.hasStopped()) {
      throw failures.cutOff();
    }
    boolean plain = item.name().equals(EventStream.PLAIN);
    // A server that does not stream sends its whole reply as plain JSON.
    boolean isReply = !plain || event.has("choices") || event.has("output") || event.has("content");
    if (!accepted && isReply) {
      accepted = true;
      onAccepted.run();
    }
    metOllama |= event.path("system_fingerprint").asText().equals("fp_ollama");
    reader.read(event);
    if (plain && !draft.hasStopped()) {
      // Treat a web page in place of the API as a 404.
      throw refusal(
          new ApiError(404, "", "", ""), failures.notAReply(ApiError.of(200, item.data())));
    }
    if (route.protocol() == Protocol.CHAT && isDone) {
      draft.end();
    }
  }

  private RuntimeException refusal(ApiError error, IagentException failure) {
    return accepted ? failure : new Refused(error, failure);
  }
}
