package dev.iagent.cell.render;

import static java.util.stream.Collectors.joining;

import dev.iagent.agent.Message;
import dev.iagent.agent.Part;
import dev.iagent.agent.Request;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * "What the model saw": the part of a request that is new since the step before. The whole request
 * in every step would make a notebook grow with the square of its steps.
 */
final class RequestView {
  private static final int MAX_ENTRIES = 20;
  private static final Html.Tag ROLE = Style.factLabel(8);

  /** How many characters of a prompt, and of any other message, are shown. */
  enum Detail {
    BRIEF(2_000, 500),
    /** For a request from code, whose earlier messages no other output has shown. */
    WITH_PAST(2_000, 500),
    FULL(20_000, 20_000);

    private final int prompt;
    private final int message;

    Detail(int prompt, int message) {
      this.prompt = prompt;
      this.message = message;
    }
  }

  private final Detail detail;
  private final Viewer viewer;
  private final List<Block> entries = new ArrayList<>();

  private RequestView(Detail detail, Viewer viewer) {
    this.detail = detail;
    this.viewer = viewer;
  }

  /** {@code firstStep}: no request has been shown that this one goes on from. */
  static Block draw(Request request, boolean firstStep, Detail detail, Viewer viewer) {
    var seen = new RequestView(detail, viewer);
    List<Message> messages = request.messages();
    int start =
        lastIndexOf(
            firstStep ? RequestView::isTask : Message.Assistant.class::isInstance, messages);
    if (firstStep) {
      seen.addOpening(request, start);
    } else {
      seen.entries.add(
          Block.of(Style.SMALL_PRINT, viewer.say("All that the step before saw, and then:")));
    }
    messages.stream().skip(start).limit(MAX_ENTRIES).forEach(seen::addMessage);
    Block more = Layout.more(messages.size() - start - MAX_ENTRIES, "message");
    return Block.stack(Block.stack(seen.entries), more).inside(Style.INSET);
  }

  private static int lastIndexOf(Predicate<Message> kind, List<Message> messages) {
    int index = messages.size() - 1;
    while (index > 0 && !kind.test(messages.get(index))) {
      index--;
    }
    return Math.max(index, 0);
  }

  private static boolean isTask(Message message) {
    return message instanceof Message.User user && !user.isAside();
  }

  private void addOpening(Request request, int earlierMessages) {
    add("system", request.system(), detail.prompt);
    Stream<ToolSpec> tools = request.tools().stream();
    add(
        "tools",
        detail == Detail.FULL
            ? tools.map(tool -> tool.signature() + ": " + tool.description()).collect(joining("\n"))
            : tools.map(ToolSpec::name).collect(joining(", ")),
        detail.prompt);
    int leftOut =
        detail == Detail.BRIEF ? earlierMessages : Math.max(0, earlierMessages - MAX_ENTRIES);
    if (leftOut > 0) {
      add(
          "history",
          viewer.say(Texts.count(leftOut, "message") + " from earlier turns"),
          detail.message);
    }
    request.messages().subList(leftOut, earlierMessages).forEach(this::addMessage);
  }

  private void addMessage(Message message) {
    if (message instanceof Message.User user) {
      String role = user.isAside() ? "user" : "attached";
      user.attachments().forEach(part -> add(role, describe(part), detail.message));
      add("user", user.prompt(), detail.prompt);
    } else if (message instanceof Message.Assistant said) {
      Stream<String> calls =
          said.calls().stream().map(call -> call.name() + " " + call.arguments());
      add(
          "assistant",
          Stream.concat(Stream.of(said.text()), calls).collect(joining("\n")),
          detail.message);
    } else if (message instanceof Message.Result result) {
      add("result", result.result().text(), detail.message);
      result.result().images().forEach(image -> add("result", describe(image), detail.message));
    }
  }

  private static String describe(Part part) {
    return part instanceof Part.Image image
        ? "[" + image.mediaType() + "]"
        : ((Part.Text) part).text();
  }

  private void add(String role, String text, int limit) {
    if (!text.isBlank()) {
      String shown = Ansi.strip(Texts.cutMiddle(viewer.mask(text).strip(), limit));
      Html fact = Style.FACT.of(ROLE.of(role), Style.FACT_VALUE.of(shown));
      entries.add(new Block(fact, role + ": " + shown));
    }
  }

  /** The words of a request's last message. */
  static String lastText(Request request) {
    Message last = request.messages().get(request.messages().size() - 1);
    if (last instanceof Message.User user) {
      return user.attachments().stream().map(part -> describe(part) + "\n").collect(joining())
          + user.prompt();
    }
    return last instanceof Message.Result result
        ? result.result().text()
        : ((Message.Assistant) last).text();
  }
}
