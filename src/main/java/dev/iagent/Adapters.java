package dev.iagent;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.CallContext;
import dev.iagent.agent.Event;
import dev.iagent.agent.Hook;
import dev.iagent.agent.Limits;
import dev.iagent.agent.Listener;
import dev.iagent.agent.Message;
import dev.iagent.agent.Part;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.agent.Span;
import dev.iagent.agent.Tool;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import dev.iagent.agent.Usage;
import dev.iagent.model.api.BareRequest;
import dev.iagent.session.Program;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns what a program gives the public API into what the kernel's own classes take. */
final class Adapters {
  private Adapters() {}

  static Listener listener(AgentListener listener, Function<Text, String> words) {
    return new Listener() {
      @Override
      public synchronized void onEvent(Span.Entry entry) {
        Event event = entry.event();
        if (event instanceof Event.RequestStarted started) {
          listener.onStep(started.step());
        } else if (event instanceof Event.TextDelta delta) {
          listener.onText(delta.text());
        } else if (event instanceof Event.CallStarted started) {
          listener.onCall(started.call().name(), started.call().arguments());
        } else if (event instanceof Event.CallFinished done
            && entry.span().input() instanceof Event.CallStarted started) {
          listener.onResult(started.call().name(), done.result().ok(), done.result().text());
        } else if (event instanceof Event.Notice notice) {
          listener.onNotice(words.apply(notice.text()));
        }
      }
    };
  }

  static Program.OwnModel model(AgentModel model) {
    return new Program.OwnModel(
        model.name(),
        (request, events, cancellation) -> {
          List<AgentMessage> messages = new ArrayList<>();
          if (!request.system().isEmpty()) {
            messages.add(AgentMessage.system(request.system()));
          }
          request.messages().forEach(message -> messages.add(inWords(message)));
          List<AgentTool> tools = request.tools().stream().map(Adapters::described).toList();
          AgentMessage reply = model.reply(List.copyOf(messages), tools);
          if (reply == null || !(reply.internal() instanceof Message.Assistant said)) {
            throw new IagentException(
                "Your model replied with {0}.", "Use AgentMessage.assistant.", reply);
          }
          cancellation.throwIfCancelled();
          events.accept(new Event.TextDelta(said.text()));
          return new Reply(said, Usage.NONE, false, model.name(), Reply.Origin.LIVE);
        });
  }

  private static AgentTool described(ToolSpec spec) {
    ToolResult refusal = ToolResult.failed(Text.of("error"), "This only describes a tool.");
    return new AgentTool(Tool.of(spec, (arguments, context) -> refusal));
  }

  static BareRequest request(List<AgentMessage> messages, List<AgentTool> tools) {
    var system = new StringJoiner("\n\n");
    List<Message> rest = new ArrayList<>();
    for (AgentMessage message : messages) {
      if (message.role().equals("system")) {
        system.add(message.text());
      } else {
        rest.add(message.internal());
      }
    }
    if (rest.isEmpty()) {
      throw new AgentException("There is no message to reply to.");
    }
    List<ToolSpec> specs = tools.stream().map(tool -> tool.internal().spec()).toList();
    return new BareRequest(new Request(system.toString(), rest, specs), Limits.NONE);
  }

  /** Before the call, {@code function} is given an empty text as the result. */
  static Hook hook(String name, BiFunction<AgentCall, String, @Nullable String> function) {
    return new Hook() {
      @Override
      public String name() {
        return name;
      }

      @Override
      public Hook.Verdict run(
          JsonNode arguments, @Nullable ToolResult result, CallContext context) {
        var call =
            new AgentCall(
                new ToolCall(context.call().id(), context.call().name(), arguments.toString()));
        try {
          return new Hook.Verdict(
              function.apply(call, result == null ? "" : result.text()), Json.of(call.arguments()));
        } catch (RuntimeException e) {
          throw new IagentException(Text.verbatim(e.toString()), Text.NONE);
        }
      }
    };
  }

  /** A user's message becomes one text, which includes its attached files. */
  private static AgentMessage inWords(Message message) {
    if (!(message instanceof Message.User user)) {
      return AgentMessage.of(message);
    }
    Stream<String> attached =
        user.attachments().stream()
            .filter(Part.Text.class::isInstance)
            .map(part -> ((Part.Text) part).text());
    return AgentMessage.user(
        Stream.concat(attached, Stream.of(user.prompt()))
            .collect(Collectors.joining("\n\n"))
            .strip());
  }
}
