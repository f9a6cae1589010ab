package dev.iagent.conversation;

import static java.util.stream.Collectors.joining;

import dev.iagent.agent.ContextOverflowException;
import dev.iagent.agent.Event;
import dev.iagent.agent.Message;
import dev.iagent.agent.Model;
import dev.iagent.agent.Part;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.agent.TokenEstimate;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Texts;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.stream.Stream;

/**
 * Summarises old messages when a request nears the context limit, or when the provider says that it
 * is past it.
 */
public final class CompactingModel implements Model {
  private static final double FULL = 0.8;
  private static final int MAX_SUMMARIES = 3;

  private final Model model;
  private final ContextWindow window;
  private final IntSupplier tokens;
  private final TokenEstimate.Running estimate = new TokenEstimate.Running();

  /** {@code tokens} gives the limit, or 0 while it is not known. */
  public CompactingModel(Model model, ContextWindow window, IntSupplier tokens) {
    this.model = model;
    this.window = window;
    this.tokens = tokens;
  }

  @Override
  public Reply reply(Request request, Consumer<Event> events, Cancellation cancellation) {
    long limit = tokens.getAsInt();
    Summaries summaries = window.summaries();
    Request next = request;
    long correction = summaries.correction(request.messages());
    if (limit > 0 && estimate.of(request) + correction > FULL * limit) {
      // A summary of next to nothing would free no room, and be paid for at every step.
      next = compact(request, limit / 10 - correction, events, cancellation).orElse(request);
    }
    for (int made = 0; ; made++) {
      try {
        Reply reply = model.reply(next, events, cancellation);
        if (tokens.getAsInt() > 0) {
          summaries.corrected(reply.message(), reply.usage().input() - estimate.of(next));
        }
        return reply;
      } catch (ContextOverflowException e) {
        Optional<Request> shorter =
            made < MAX_SUMMARIES ? compact(next, 0, events, cancellation) : Optional.empty();
        next = shorter.orElseThrow(() -> e);
      }
    }
  }

  /** The request again with a summary, if there are at least {@code worth} tokens to summarise. */
  private Optional<Request> compact(
      Request request, long worth, Consumer<Event> events, Cancellation cancellation) {
    long limit = tokens.getAsInt();

    long sent = TokenEstimate.of(request.messages());
    OptionalInt cut = window.cutKeeping((limit > 0 ? Math.min(limit, sent) : sent) / 4);
    if (cut.isEmpty() || TokenEstimate.of(window.sentBefore(cut.getAsInt())) < worth) {
      return Optional.empty();
    }
    Reply summary =
        new Summariser(model).summarise(window.sentBefore(cut.getAsInt()), events, cancellation);
    window.adopt(cut.getAsInt(), summary.message().text());
    events.accept(new Event.Summarised(cut.getAsInt(), summary));
    return Optional.of(request.withMessages(window.messages()));
  }

  /**
   * Has a model summarise messages. They are sent as plain text, so no provider can refuse them.
   */
  public record Summariser(Model model) {
    private static final int RESULT_CHARACTERS = 1_500;
    private static final int TRIES = 4;
    private static final String SYSTEM =
        "Summarise this conversation for the agent that will continue it, in under 300 words and in"
            + " the user's language. Keep the user's requests, facts, file names, decisions and what"
            + " is left to do. Reply with only the summary.";

    public Reply summarise(
        List<Message> messages, Consumer<Event> events, Cancellation cancellation) {
      String text = messages.stream().map(Summariser::plain).collect(joining("\n"));
      Consumer<Event> onlyNotices =
          event -> Optional.of(event).filter(Event.Notice.class::isInstance).ifPresent(events);
      for (int tried = 1; ; tried++) {
        try {
          var request = new Request(SYSTEM, List.of(new Message.User(text)), List.of());
          return nonEmpty(model.reply(request, onlyNotices, cancellation));
        } catch (ContextOverflowException e) {
          if (tried == TRIES) {
            throw e;
          }
          text = Texts.cutMiddle(text, text.length() / 2);
        }
      }
    }

    private static Reply nonEmpty(Reply reply) {
      if (reply.message().text().isBlank()) {
        throw new IagentException(
            "The model gave no summary of the conversation.",
            "Try again, or start anew with %reset.");
      }
      return reply;
    }

    private static String plain(Message message) {
      if (message instanceof Message.User user) {
        Stream<String> attached =
            user.attachments().stream()
                .map(part -> part instanceof Part.Text text ? text.text() : "[an image]")
                .map(text -> user.isAside() ? text : Texts.cutMiddle(text, RESULT_CHARACTERS));
        return Stream.concat(attached, Stream.of(user.prompt()))
            .collect(joining("\n", "User: ", ""));
      }
      if (message instanceof Message.Assistant reply) {
        return "Agent: " + reply.text();
      }
      var done = (Message.Result) message;
      return "Call: %s %s\nResult: %s"
          .formatted(
              done.call().name(),
              Texts.cutMiddle(done.call().arguments(), RESULT_CHARACTERS),
              Texts.cutMiddle(done.result().text(), RESULT_CHARACTERS));
    }
  }
}
