package dev.iagent.model.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Event;
import dev.iagent.agent.Message;
import dev.iagent.agent.Model;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.model.api.ClientNeeds;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A model behind an HTTP API: writes the request, posts it, and after a refusal changes it and asks
 * again. It serves one run, and so one request at a time.
 */
final class HttpModel implements Model {
  private final Route route;
  private final ModelClient.Learnt learnt;
  private final Http http;
  private final OllamaContext ollama;
  private @Nullable WrittenRequest last;
  private boolean saidNoImages;

  HttpModel(Route route, ModelClient client) {
    this.route = route;
    this.learnt = client.of(route);
    this.http = new Http(client.network);
    this.ollama = new OllamaContext(learnt, http);
  }

  @Override
  public Reply reply(Request request, Consumer<Event> events, Cancellation cancellation) {
    if (route.has(Quirk.TEXT_ONLY)
        && !saidNoImages
        && !PlainText.imagesIn(request.sinceLastReply()).isEmpty()) {
      saidNoImages = true;
      events.accept(new Event.Notice(PlainText.notice(route)));
    }
    Reply reply = post(request, events, cancellation);
    ToolDemand demand = ToolDemand.of(request);
    if (demand.isMetBy(reply)) {
      return reply;
    }
    Text unheeded = Text.of("{0} did not do as tool_choice says.", route.name());
    if (!learnt.workarounds.demandsInWords(request, route)) {
      events.accept(new Event.Notice(unheeded));
      return reply;
    }
    // Only the prompt asked for the call, so ask once more, in the last message.
    events.accept(new Event.Notice(unheeded.then(Text.of("It is asked again."))));
    var messages = new ArrayList<>(request.messages());
    messages.add(Message.User.aside(demand.words()));
    Reply second = post(request.withMessages(messages), events, cancellation);
    if (!demand.isMetBy(second)) {
      throw new IagentException(
          unheeded, Text.of("Run the cell again, or choose another model with %model."));
    }
    return new Reply(
        second.message(),
        reply.usage().plus(second.usage()),
        second.cutShort(),
        second.model(),
        second.origin(),
        second.stopText());
  }

  private Reply post(Request request, Consumer<Event> events, Cancellation cancellation) {
    Workarounds tried = learnt.workarounds;
    var notices = new ArrayList<Text>();
    IagentException before = null;
    while (true) {
      Route to = tried.applyTo(route, request);
      Request sent = tried.applyTo(request, to);
      WrittenRequest written = write(to, sent);
      ObjectNode fields = tried.applyTo(ollama.withSampling(to, written.fields(), cancellation));
      sayWhatIsLeftOut(request, to, written.fields(), events);
      var failures = new Failures(to, request, http.network);
      var attempt = new Attempt(to, written, failures, events, cancellation);
      try {
        Reply reply = attempt.post(http, fields, keeping(tried, notices, events));
        if (attempt.metOllama()) {
          ollama.check(to, sent, reply.usage().input(), events, cancellation);
        }
        return reply;
      } catch (Attempt.Refused refused) {
        // If a guessed address or protocol is missing too, report the first failure.
        IagentException failure =
            refused.error.isWrongPath() && before != null ? before : refused.failure;
        Integer limit = to.options().maxTokens();
        Integer clientsLimit = Objects.equals(limit, route.options().maxTokens()) ? null : limit;
        Optional<Refusals.Guess> guess =
            new Refusals(refused.error, to, sent, clientsLimit, fields).guess();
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

  /** Names what code has sent and the model is known not to take, once in a session. */
  private void sayWhatIsLeftOut(
      Request request, Route to, JsonNode fields, Consumer<Event> events) {
    boolean lacksTemperature =
        ClientNeeds.of(request).isPresent()
            && to.options().temperature() != null
            && !fields.has("temperature");
    List<String> names =
        Stream.concat(
                request.options().keySet().stream().filter(name -> !to.takes(name)),
                Stream.ofNullable(lacksTemperature ? "temperature" : null))
            .filter(learnt.saidToBeLeftOut::add)
            .toList();
    if (!names.isEmpty()) {
      events.accept(
          new Event.Notice(Text.of("The model is not sent {0}.", String.join(", ", names))));
    }
  }

  private Runnable keeping(Workarounds accepted, List<Text> notices, Consumer<Event> events) {
    return () -> {
      if (!notices.isEmpty()) {
        learnt.workarounds = accepted;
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
