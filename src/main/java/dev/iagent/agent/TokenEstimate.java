package dev.iagent.agent;

import java.util.List;

/**
 * Guesses token counts with no tokenizer: four ASCII characters to a token, and one of any other.
 */
public final class TokenEstimate {
  private static final int IMAGE = 1_000;
  private static final int MESSAGE_FRAME = 4;

  private TokenEstimate() {}

  public static long of(Request request) {
    return of(request.system()) + ofTools(request.tools()) + of(request.messages());
  }

  public static long ofTools(List<ToolSpec> tools) {
    return tools.stream()
        .mapToLong(tool -> of(tool.name() + tool.description() + tool.schema()))
        .sum();
  }

  public static long of(List<Message> messages) {
    return messages.stream().mapToLong(TokenEstimate::of).sum();
  }

  public static long of(Message message) {
    if (message instanceof Message.User user) {
      return MESSAGE_FRAME + of(user.prompt()) + ofParts(user.attachments());
    }
    if (message instanceof Message.Assistant reply) {
      long calls =
          reply.calls().stream().mapToLong(call -> of(call.name()) + of(call.arguments())).sum();
      return MESSAGE_FRAME + of(reply.text()) + calls;
    }
    ToolResult result = ((Message.Result) message).result();
    return MESSAGE_FRAME + of(result.text()) + ofParts(result.images());
  }

  public static long of(String text) {
    long quarters = 0;
    for (int i = 0; i < text.length(); i++) {
      quarters += text.charAt(i) < 128 ? 1 : 4;
    }
    return (quarters + 3) / 4;
  }

  private static long ofParts(List<? extends Part> parts) {
    return parts.stream()
        .mapToLong(part -> part instanceof Part.Text text ? of(text.text()) : IMAGE)
        .sum();
  }

  /**
   * For the requests of one task, each of which mostly adds to the last. Only what is new is
   * counted.
   */
  public static final class Running {
    private Request last = new Request("", List.of(), List.of());
    private long tokens;

    public long of(Request request) {
      List<Message> messages = request.messages();
      int known = last.messages().size();
      boolean goesOn =
          request.messagesSharedWith(last) == known
              && request.system().equals(last.system())
              && request.tools().equals(last.tools());
      tokens =
          goesOn
              ? tokens + TokenEstimate.of(messages.subList(known, messages.size()))
              : TokenEstimate.of(request);
      last = request;
      return tokens;
    }
  }
}
