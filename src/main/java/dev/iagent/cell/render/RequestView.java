package dev.iagent.cell.render;

import static java.util.stream.Collectors.joining;

import dev.iagent.agent.Event;
import dev.iagent.agent.Message;
import dev.iagent.agent.Part;
import dev.iagent.agent.Request;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.Text;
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
  private static final int MAX_ENTRIES_OF_CODE = 500;
  private static final int ROOM = 300_000;
  private static final Html.Tag ROLE = Style.factLabel(8);

  private static final int LONGEST = 20_000;
  private static final int SHORTEST = 500;

  enum Detail {
    /**
     * For a task's step, whose replies and results are drawn beside it, and so are cut short here.
     */
    BRIEF,
    /** For a request from code, whose messages no other output has shown. */
    OF_CODE,
    /** For a person who plays the model. */
    FULL
  }

  private final Detail detail;
  private final Viewer viewer;
  private final List<Block> entries = new ArrayList<>();

  private final int longest;

  private RequestView(Detail detail, int messages, Viewer viewer) {
    this.detail = detail;
    this.longest = Math.max(SHORTEST, Math.min(LONGEST, ROOM / Math.max(1, messages)));
    this.viewer = viewer;
  }

  /** {@code firstStep}: no request has been shown that this one goes on from. */
  static Block draw(
      Request request, boolean firstStep, boolean isSummarised, Detail detail, Viewer viewer) {
    List<Message> messages = request.messages();
    int start =
        lastIndexOf(
            firstStep ? RequestView::isTask : Message.Assistant.class::isInstance, messages);
    // Earlier turns are in the outputs of their own cells, but whoever plays the model needs them
    // here.
    int from = firstStep && detail == Detail.FULL ? Math.max(0, start - MAX_ENTRIES) : start;
    var seen = new RequestView(detail, messages.size() - from, viewer);
    if (firstStep) {
      seen.addOpening(
          request, from == 0 ? Text.NONE : Text.of("{#0} message(s) from earlier turns", from));
    } else {
      seen.entries.add(
          Block.of(
              Style.SMALL_PRINT,
              viewer.say(
                  isSummarised
                      ? "A summary of the earlier messages, the latest ones, and then:"
                      : "All that the step before saw, and then:")));
    }
    return seen.with(
        messages.subList(from, messages.size()),
        detail == Detail.FULL ? MAX_ENTRIES_OF_CODE : start - from + MAX_ENTRIES);
  }

  /** A request from code: every message but those that an earlier one of the cell began with. */
  static Block drawBare(Event.RequestStarted start, Viewer viewer) {
    List<Message> news = start.news().messages();
    var seen = new RequestView(Detail.OF_CODE, news.size(), viewer);
    seen.addOpening(
        start.news(),
        start.kept() == 0
            ? Text.NONE
            : Text.of("the first {#0} message(s) of an earlier request", start.kept()));
    return seen.with(news, MAX_ENTRIES_OF_CODE);
  }

  private Block with(List<Message> messages, int most) {
    messages.stream().limit(most).forEach(this::addMessage);
    Block more = Layout.more(messages.size() - most, "… {#0} more message(s)", viewer);
    return Block.stack(Block.stack(entries), more).inside(Style.INSET);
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

  private void addOpening(Request request, Text leftOut) {
    add("system", request.system(), LONGEST);
    Stream<ToolSpec> tools = request.tools().stream();
    add(
        "tools",
        detail != Detail.BRIEF
            ? tools.map(tool -> tool.signature() + ": " + tool.description()).collect(joining("\n"))
            : tools.map(ToolSpec::name).collect(joining(", ")),
        LONGEST);
    add("history", viewer.say(leftOut), longest);
  }

  private void addMessage(Message message) {
    int repeated = detail == Detail.BRIEF ? SHORTEST : longest;
    if (message instanceof Message.User user) {
      String role = user.isAside() ? "user" : "attached";
      user.attachments().forEach(part -> add(role, describe(part), longest));
      add("user", user.prompt(), longest);
    } else if (message instanceof Message.Assistant said) {
      Stream<String> calls =
          said.calls().stream().map(call -> call.name() + " " + call.arguments());
      add(
          "assistant",
          Stream.concat(Stream.of(said.text()), calls).collect(joining("\n")),
          repeated);
    } else if (message instanceof Message.Result result) {
      add("result", result.result().text(), repeated);
      result.result().images().forEach(image -> add("result", describe(image), longest));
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
