package dev.iagent.render;

import static java.util.stream.Collectors.joining;

import dev.iagent.core.Message;
import dev.iagent.core.Part;
import dev.iagent.core.Request;
import dev.iagent.core.Secrets;
import dev.iagent.core.Texts;
import dev.iagent.core.ToolSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * "What the model saw": the part of a request that is new since the step before. The whole request
 * in every step would make a notebook grow with the square of its steps.
 */
final class Seen {
  private static final int MAX_PROMPT = 2_000;
  private static final int MAX_MESSAGE = 500;
  private static final int MAX_ENTRIES = 20;

  private final Secrets secrets;
  private final List<Html> entries = new ArrayList<>();

  private Seen(Secrets secrets) {
    this.secrets = secrets;
  }

  static Html draw(Request request, boolean firstStep, Secrets secrets) {
    var seen = new Seen(secrets);
    List<Message> messages = request.messages();
    int start = lastIndexOf(firstStep ? Message.User.class : Message.Assistant.class, messages);
    if (firstStep) {
      seen.addOpening(request, start);
    } else {
      seen.entries.add(Style.SMALL_PRINT.of("All that the step before saw, and then:"));
    }
    messages.stream().skip(start).limit(MAX_ENTRIES).forEach(seen::addMessage);
    Block more = Layout.more(messages.size() - start - MAX_ENTRIES, "message");
    return Style.INSET.of(seen.entries, more.html());
  }

  private static int lastIndexOf(Class<? extends Message> kind, List<Message> messages) {
    int index = messages.size() - 1;
    while (index > 0 && !kind.isInstance(messages.get(index))) {
      index--;
    }
    return Math.max(index, 0);
  }

  private void addOpening(Request request, int earlierMessages) {
    add("system", request.system(), MAX_PROMPT);
    add("tools", request.tools().stream().map(ToolSpec::name).collect(joining(", ")), MAX_PROMPT);
    if (earlierMessages > 0) {
      add("history", Texts.count(earlierMessages, "message") + " from earlier turns", MAX_MESSAGE);
    }
  }

  private void addMessage(Message message) {
    if (message instanceof Message.User user) {
      user.attachments().forEach(part -> add("attached", describe(part), MAX_MESSAGE));
      add("user", user.prompt(), MAX_PROMPT);
    } else if (message instanceof Message.Assistant said) {
      Stream<String> calls =
          said.calls().stream().map(call -> call.name() + " " + call.arguments());
      add(
          "assistant",
          Stream.concat(Stream.of(said.text()), calls).collect(joining("\n")),
          MAX_MESSAGE);
    } else if (message instanceof Message.Result result) {
      add("result", result.result().text(), MAX_MESSAGE);
      result.result().images().forEach(image -> add("result", describe(image), MAX_MESSAGE));
    }
  }

  private static String describe(Part part) {
    return part instanceof Part.Image image
        ? "[" + image.mediaType() + "]"
        : ((Part.Text) part).text();
  }

  private void add(String role, String text, int limit) {
    if (!text.isBlank()) {
      String shown = Ansi.strip(Texts.cutMiddle(secrets.mask(text).strip(), limit));
      entries.add(Style.FACT.of(Style.factLabel(8).of(role), Style.FACT_VALUE.of(shown)));
    }
  }
}
