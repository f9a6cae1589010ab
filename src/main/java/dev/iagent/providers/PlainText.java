package dev.iagent.providers;

import dev.iagent.core.Message;
import dev.iagent.core.Part;
import dev.iagent.core.Request;
import dev.iagent.core.ToolResult;
import java.util.List;

/** Puts text in place of what a model cannot take. The stored conversation keeps the original. */
final class PlainText {
  static final String NO_IMAGE = "[An image is left out here, because you cannot see images.]";

  private PlainText() {}

  static boolean hasImages(List<Message> messages) {
    return messages.stream().anyMatch(PlainText::hasImage);
  }

  static Request forImages(Request request) {
    return request.withMessages(request.messages().stream().map(PlainText::forImages).toList());
  }

  private static boolean hasImage(Message message) {
    return message instanceof Message.User user
        ? user.attachments().stream().anyMatch(Part.Image.class::isInstance)
        : message instanceof Message.Result result && !result.result().images().isEmpty();
  }

  private static Message forImages(Message message) {
    if (!hasImage(message)) {
      return message;
    }
    if (message instanceof Message.User user) {
      return new Message.User(
          user.prompt(),
          user.attachments().stream()
              .map(part -> part instanceof Part.Image ? new Part.Text(NO_IMAGE) : part)
              .toList());
    }
    var seen = (Message.Result) message;
    ToolResult result = seen.result();
    String text = result.text() + ("\n" + NO_IMAGE).repeat(result.images().size());
    return new Message.Result(
        seen.call(), new ToolResult(result.ok(), result.summary(), text, List.of()));
  }
}
