package dev.iagent;

import dev.iagent.agent.Message;
import dev.iagent.agent.ToolResult;
import dev.iagent.util.Text;
import java.util.List;
import java.util.stream.Stream;

/** One message of a conversation. */
public final class AgentMessage {
  private final String role;
  private final Message message;

  private AgentMessage(String role, Message message) {
    this.role = role;
    this.message = message;
  }

  public static AgentMessage system(String text) {
    return new AgentMessage("system", new Message.User(text));
  }

  public static AgentMessage user(String text) {
    return of(new Message.User(text));
  }

  /** A reply. With no calls, it is the answer. */
  public static AgentMessage assistant(String text, AgentCall... calls) {
    return of(
        new Message.Assistant(text, "", Stream.of(calls).map(AgentCall::internal).toList(), null));
  }

  /** The result of a call. */
  public static AgentMessage tool(AgentCall call, String text) {
    return of(new Message.Result(call.internal(), ToolResult.ok(Text.of("done"), text)));
  }

  static AgentMessage of(Message message) {
    return new AgentMessage(
        message instanceof Message.User
            ? "user"
            : message instanceof Message.Assistant ? "assistant" : "tool",
        message);
  }

  /** "system", "user", "assistant" or "tool". */
  public String role() {
    return role;
  }

  /** The task, the reply or the tool's result. It is empty for a reply that only calls tools. */
  public String text() {
    if (message instanceof Message.User user) {
      return user.prompt();
    }
    return message instanceof Message.Assistant reply
        ? reply.text()
        : ((Message.Result) message).result().text();
  }

  /** The calls that a reply asks for, or the one that a tool's result answers. */
  public List<AgentCall> calls() {
    if (message instanceof Message.Result result) {
      return List.of(new AgentCall(result.call()));
    }
    return message instanceof Message.Assistant reply
        ? reply.calls().stream().map(AgentCall::new).toList()
        : List.of();
  }

  @Override
  public String toString() {
    return role + ": " + text();
  }

  Message internal() {
    return message;
  }
}
