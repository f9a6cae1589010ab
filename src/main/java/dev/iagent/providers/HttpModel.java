package dev.iagent.providers;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.core.Cancellation;
import dev.iagent.core.Event;
import dev.iagent.core.Message;
import dev.iagent.core.Model;
import dev.iagent.core.Reply;
import dev.iagent.core.Request;
import java.io.IOException;
import java.net.ConnectException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/**
 * A model behind an HTTP API: writes the request, posts it, and reads the stream that returns. It
 * serves one run, and so one request at a time.
 */
final class HttpModel implements Model {
  private static final long LONGEST_ERROR_BYTES = 64 * 1024;

  private final Route route;
  private final Failures failures;
  private final OptionalFields optionalFields = new OptionalFields();
  private final TruncationWatch truncation = new TruncationWatch();
  private @Nullable WrittenRequest last;
  private boolean saidNoImages;

  HttpModel(Route route) {
    this.route = route;
    this.failures = new Failures(route);
  }

  @Override
  public Reply reply(Request request, Consumer<Event> events, Cancellation cancellation) {
    try {
      WrittenRequest written = write(fitted(request, events));
      Optional<Reply> reply;
      do {
        reply = new Attempt(written, events, cancellation).post(route.urls());
      } while (reply.isEmpty());
      if (route.has(Quirk.DROPS_OLD_MESSAGES)) {
        truncation.check(request, reply.get().usage()).ifPresent(events);
      }
      return reply.get();
    } catch (IOException e) {
      cancellation.throwIfCancelled();
      throw failures.of(e);
    }
  }

  private Request fitted(Request request, Consumer<Event> events) {
    List<Message> all = request.messages();
    if (!route.has(Quirk.TEXT_ONLY) || !PlainText.hasImages(all)) {
      return request;
    }
    int unanswered = all.size();
    while (unanswered > 0 && !(all.get(unanswered - 1) instanceof Message.Assistant)) {
      unanswered--;
    }
    if (!saidNoImages && PlainText.hasImages(all.subList(unanswered, all.size()))) {
      saidNoImages = true;
      events.accept(new Event.Notice(route.name() + " takes no images, so they are left out."));
    }
    return PlainText.forImages(request);
  }

  private WrittenRequest write(Request request) {
    if (last == null || !last.extendTo(request)) {
      last = new WrittenRequest(route, request);
    }
    return last;
  }

  private final class Attempt {
    private final WrittenRequest request;
    private final ReplyDraft draft;
    private final Consumer<Event> events;
    private final Cancellation cancellation;
    private final ObjectNode fields;
    private final ReplyReader reader;

    Attempt(WrittenRequest request, Consumer<Event> events, Cancellation cancellation) {
      this.request = request;
      this.draft = new ReplyDraft(request.callIds(), events);
      this.events = events;
      this.cancellation = cancellation;
      this.fields = optionalFields.withoutRefused(request.fields());
      this.reader = request.reader(draft);
    }

    /** Empty if the server refused a field that the next attempt can do without. */
    Optional<Reply> post(List<BaseUrl> urls) throws IOException {
      String url = urls.get(0).endpoint(route.protocol());
      Map<String, String> headers = route.protocol().headers(route.key().value());
      try {
        return Http.post(url, headers, request.bytes(fields), cancellation, this::receive);
      } catch (ConnectException e) {
        if (urls.size() == 1) {
          throw e;
        }
        return post(urls.subList(1, urls.size()));
      }
    }

    private Optional<Reply> receive(Response response) throws IOException {
      if (response.isSuccessful()) {
        readStream(new EventStream(response.body().source()));
        return Optional.of(draft.toReply(route, reader.finish()));
      }
      var error = ApiError.of(response.code(), response.peekBody(LONGEST_ERROR_BYTES).string());
      if (!optionalFields.learnFrom(error, fields, events)) {
        throw failures.of(error, RetryAdvice.in(response.headers()));
      }
      return Optional.empty();
    }

    private void readStream(EventStream stream) throws IOException {
      try {
        if (!readToLastEvent(stream) && !reader.hasStopped()) {
          throw failures.cutOff();
        }
      } catch (IOException e) {
        // Once the model has stopped, a broken connection loses only the token counts.
        if (!reader.hasStopped() || cancellation.isCancelled()) {
          throw e;
        }
      }
    }

    /** Returns false if the stream ends first. */
    private boolean readToLastEvent(EventStream stream) throws IOException {
      for (var item = stream.next(); item != null; item = stream.next()) {
        cancellation.throwIfCancelled();
        read(item);
        if (reader.isOver()
            || (route.protocol() == Protocol.CHAT && item.data().equals("[DONE]"))) {
          return true;
        }
      }
      return false;
    }

    private void read(EventStream.Item item) {
      JsonNode event = ApiError.parseLeniently(item.data());
      if (item.name().equals("error") || ApiError.isIn(event)) {
        throw failures.of(ApiError.of(200, item.data()), RetryAdvice.NONE);
      }
      if (event.isMissingNode() && item.data().startsWith("{") && !reader.hasStopped()) {
        throw failures.cutOff();
      }
      reader.read(event);
      if (item.name().equals(EventStream.PLAIN) && !reader.hasStopped()) {
        throw failures.notAReply(ApiError.of(200, item.data()));
      }
    }
  }
}
