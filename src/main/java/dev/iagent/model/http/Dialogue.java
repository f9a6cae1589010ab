package dev.iagent.model.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.iagent.agent.Message;
import dev.iagent.agent.Part;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.util.Json;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * A conversation made fit to send: user and model take turns, no turn is empty, call ids are legal
 * and unique, arguments are JSON objects, and raw turns from other sources are gone.
 */
final class Dialogue {
  private static final Pattern USUAL_ID = Pattern.compile("[\\w-]{1,40}");
  private static final Pattern UNFIT_IN_NAME = Pattern.compile("[^\\w-]");
  private static final Pattern STRICT_ID = Pattern.compile("[a-zA-Z0-9]{9}");

  private final Route route;
  private final RequestWriter writer;
  private final Predicate<String> isLegalId;
  private final CallIds ids = new CallIds();
  private final Map<String, Deque<String>> sentIds = new HashMap<>();

  Dialogue(Route route, RequestWriter writer) {
    this.route = route;
    this.writer = writer;
    this.isLegalId = (route.has(Quirk.STRICT_TURNS) ? STRICT_ID : USUAL_ID).asMatchPredicate();
  }

  /** Writes the turns that these messages make, after those of any earlier call. */
  void write(List<Message> messages) {
    List<Message> input = new ArrayList<>();
    for (Message message : messages) {
      if (startsOutput(message)) {
        writeInput(input);
        input.clear();
        writeOutput((Message.Assistant) message);
      } else if (!(message instanceof Message.Assistant)) {
        input.add(message);
      }
    }
    writeInput(input);
  }

  static boolean startsOutput(Message message) {
    return message instanceof Message.Assistant reply
        && !(reply.text().isBlank() && reply.calls().isEmpty());
  }

  static String sentName(ToolCall call) {
    return call.name().isEmpty() ? "unnamed" : UNFIT_IN_NAME.matcher(call.name()).replaceAll("_");
  }

  private void writeInput(List<Message> input) {
    List<Message.Result> results = new ArrayList<>();
    List<Part> parts = new ArrayList<>();
    for (Message message : input) {
      if (message instanceof Message.User user) {
        parts.addAll(user.attachments());
        parts.add(new Part.Text(user.prompt()));
      } else if (message instanceof Message.Result done) {
        results.add(asSent(done.call(), done.result()));
      }
    }
    parts.removeIf(part -> part instanceof Part.Text text && text.text().isBlank());
    if (!input.isEmpty()) {
      writer.addInput(results, parts);
    }
  }

  private Message.Result asSent(ToolCall call, ToolResult result) {
    String id = sentIds.getOrDefault(call.id(), new ArrayDeque<>()).poll();
    return new Message.Result(
        id == null ? call : new ToolCall(id, call.name(), call.arguments()),
        result.text().isBlank() ? result.withText("(no output)") : result);
  }

  private void writeOutput(Message.Assistant reply) {
    Message.Raw raw = reply.raw();
    JsonNode own =
        raw != null && raw.source().equals(route.source()) ? raw.turn() : MissingNode.getInstance();
    List<ToolCall> calls = new ArrayList<>();
    for (ToolCall call : reply.calls()) {
      String id = ids.claim(call.id(), own.isMissingNode() ? isLegalId : anyId -> true);
      sentIds.computeIfAbsent(call.id(), unused -> new ArrayDeque<>()).add(id);
      // Servers parse past calls too, and would refuse every later request over one bad call. Its
      // result has already told the model what was wrong.
      boolean isObject = Json.parseObject(call.arguments()).isPresent();
      calls.add(new ToolCall(id, sentName(call), isObject ? call.arguments() : "{}"));
    }
    writer.addOutput(reply.text(), calls, own);
  }

  /** Hands out call ids that are unique in one conversation. Some servers call every call "0". */
  static final class CallIds {
    private final Set<String> used = new HashSet<>();
    private int invented;

    /** Takes the ids of the calls in these messages as used. */
    void reserve(List<Message> messages) {
      for (Message message : messages) {
        if (message instanceof Message.Assistant assistant) {
          assistant.calls().forEach(call -> used.add(call.id()));
        }
      }
    }

    /**
     * Keeps {@code wanted} if it can. A new id has nine letters and digits, which suits everyone.
     */
    String claim(String wanted, Predicate<String> isLegal) {
      if (!wanted.isBlank() && isLegal.test(wanted) && used.add(wanted)) {
        return wanted;
      }
      String id;
      do {
        id = String.format(Locale.ROOT, "call%05d", ++invented);
      } while (!used.add(id));
      return id;
    }
  }
}
