package dev.iagent.model.http;

import dev.iagent.agent.Message;
import dev.iagent.agent.Part;
import dev.iagent.agent.ToolResult;
import dev.iagent.model.api.Parts;
import dev.iagent.util.Text;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Puts text in place of what a model cannot take. The stored conversation keeps the original. */
final class PlainText {
  static final String NO_IMAGE = "[An image is left out here, because you cannot be sent it.]";

  private PlainText() {}

  static Text notice(Route route) {
    return Text.of("{0} takes no images, so they are left out.", route.name());
  }

  static List<Part.Image> imagesIn(List<Message> messages) {
    return messages.stream().flatMap(PlainText::imagesIn).toList();
  }

  static Message forImages(Message message, Predicate<Part.Image> unwanted) {
    if (imagesIn(message).noneMatch(unwanted)) {
      return message;
    }
    if (message instanceof Message.User user) {
      return new Message.User(
          user.prompt(),
          user.attachments().stream()
              .map(p -> p instanceof Part.Image i && unwanted.test(i) ? new Part.Text(NO_IMAGE) : p)
              .toList());
    }
    var seen = (Message.Result) message;
    ToolResult result = seen.result();
    List<Part.Image> kept = result.images().stream().filter(unwanted.negate()).toList();
    String text = result.text() + ("\n" + NO_IMAGE).repeat(result.images().size() - kept.size());
    return new Message.Result(
        seen.call(), new ToolResult(result.ok(), result.summary(), text, kept));
  }

  /** The call is told with its result, so that the model has no such text of its own to imitate. */
  static Message forCalls(Message message) {
    if (message instanceof Message.Assistant reply && !reply.calls().isEmpty()) {
      return new Message.Assistant(reply.text(), reply.thinking(), List.of(), null);
    }
    if (message instanceof Message.Result done) {
      String text =
          "The tool %s was called with %s, and gave:\n%s"
              .formatted(done.call().name(), done.call().arguments(), done.result().text());
      return new Message.User("", Parts.of(text, done.result().images()));
    }
    return message;
  }

  private static Stream<Part.Image> imagesIn(Message message) {
    if (message instanceof Message.User user) {
      return Parts.images(user.attachments()).stream();
    }
    return message instanceof Message.Result done
        ? done.result().images().stream()
        : Stream.empty();
  }
}
