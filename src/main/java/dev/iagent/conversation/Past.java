package dev.iagent.conversation;

import dev.iagent.agent.Message;
import dev.iagent.agent.Part;
import dev.iagent.agent.ToolCall;
import dev.iagent.util.Lists;
import dev.iagent.workspace.FullPaths;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A conversation as it stood, with the summaries that had been made of it. It never changes. */
public final class Past {
  private final List<Message> messages;
  private final List<Summaries.Summary> summaries;

  Past(List<Message> messages, List<Summaries.Summary> summaries) {
    this.messages = List.copyOf(messages);
    // A summary refers to its last message by identity, so point it at the new list.
    this.summaries =
        summaries.stream()
            .filter(each -> each.length() <= messages.size())
            .map(
                each ->
                    new Summaries.Summary(
                        each.covers(), each.text(), each.length(), messages.get(each.length() - 1)))
            .toList();
  }

  public List<Message> messages() {
    return messages;
  }

  List<Summaries.Summary> summaries() {
    return summaries;
  }

  public Past upTo(int length) {
    return new Past(messages.subList(0, length), summaries);
  }

  public Past plus(List<? extends Message> more) {
    return new Past(Lists.join(messages, more), summaries);
  }

  /**
   * Adds the further messages of a longer conversation. The first ones stay as they are here, since
   * moving them may have dropped their signed thinking.
   */
  public Past continuedAs(Past longer) {
    return new Past(
        Stream.concat(messages.stream(), longer.messages.stream().skip(messages.size())).toList(),
        longer.summaries);
  }

  /** As if it had taken place in another folder, so that no path in it leads back to the first. */
  public Past moved(Path from, Path to) {
    UnaryOperator<String> move = new FullPaths(from, to)::moveIn;
    return new Past(
        messages.stream().map(message -> moved(message, move)).toList(),
        summaries.stream()
            .map(
                each ->
                    new Summaries.Summary(
                        each.covers(), move.apply(each.text()), each.length(), each.last()))
            .toList());
  }

  static Message moved(Message message, UnaryOperator<String> move) {
    if (message instanceof Message.User user) {
      return new Message.User(
          move.apply(user.prompt()),
          user.attachments().stream()
              .map(
                  part ->
                      part instanceof Part.Text text
                          ? new Part.Text(move.apply(text.text()))
                          : part)
              .toList());
    }
    if (message instanceof Message.Result done) {
      return new Message.Result(
          moved(done.call(), move), done.result().withText(move.apply(done.result().text())));
    }
    var said = (Message.Assistant) message;
    String text = move.apply(said.text());
    List<ToolCall> calls = said.calls().stream().map(call -> moved(call, move)).toList();
    // The provider's own form of it would still have the old path.
    return text.equals(said.text()) && calls.equals(said.calls())
        ? said
        : new Message.Assistant(text, said.thinking(), calls, null);
  }

  private static ToolCall moved(ToolCall call, UnaryOperator<String> move) {
    return new ToolCall(call.id(), call.name(), move.apply(call.arguments()));
  }
}
