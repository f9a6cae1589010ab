package dev.iagent.model.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Event;
import dev.iagent.agent.Model;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A model behind an HTTP API: writes the request, posts it, and after a refusal changes it and asks
 * again. It serves one run, and so one request at a time.
 */
final class HttpModel implements Model {
  private final Route route;
  private final ModelClient client;
  private final Http http;
  private final OllamaContext ollama;
  private @Nullable WrittenRequest last;
  private boolean saidNoImages;

  HttpModel(Route route, ModelClient client) {
    this.route = route;
    this.client = client;
    this.http = new Http(client.network());
    this.ollama = new OllamaContext(route, client, http);
  }

  @Override
  public Reply reply(Request request, Consumer<Event> events, Cancellation cancellation) {
    if (route.has(Quirk.TEXT_ONLY)
        && !saidNoImages
        && !PlainText.imagesIn(request.sinceLastReply()).isEmpty()) {
      saidNoImages = true;
      events.accept(new Event.Notice(PlainText.notice(route)));
    }
    Workarounds tried = client.workarounds(route);
    var notices = new ArrayList<String>();
    IagentException before = null;
    while (true) {
      Route to = tried.applyTo(route);
      Request sent = tried.applyTo(request);
      WrittenRequest written = write(to, sent);
      ObjectNode fields = tried.applyTo(written.fields());
      var failures = new Failures(to, sent, client.network());
      var attempt = new Attempt(to, written, failures, events, cancellation);
      try {
        Reply reply = attempt.post(http, fields, keeping(tried, notices, events));
        if (attempt.metOllama()) {
          ollama.check(to, sent, reply.usage(), events, cancellation);
        }
        return reply;
      } catch (Attempt.Refused refused) {
        // That a guessed address or protocol is not there either says nothing new.
        IagentException failure =
            refused.error.isWrongPath() && before != null ? before : refused.failure;
        Optional<Refusals.Guess> guess = new Refusals(refused.error, to, sent, fields).guess();
        if (guess.isEmpty() || tried.changes().containsAll(guess.get().changes())) {
          throw failure;
        }
        before = failure;
        tried = tried.with(guess.get().changes());
        notices.add(guess.get().notice());
      } catch (IOException e) {
        cancellation.throwIfCancelled();
        throw failures.of(e);
      }
    }
  }

  private Runnable keeping(Workarounds accepted, List<String> notices, Consumer<Event> events) {
    return () -> {
      if (!notices.isEmpty()) {
        client.keep(route, accepted);
        notices.stream().filter(text -> !text.isEmpty()).map(Event.Notice::new).forEach(events);
      }
    };
  }

  private WrittenRequest write(Route to, Request request) {
    if (last == null || !last.extendTo(to, request)) {
      last = new WrittenRequest(to, request);
    }
    return last;
  }
}
