package dev.iagent.model.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.ToolCall;
import dev.iagent.model.api.ChatMessages;
import dev.iagent.util.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Joins the fragments of streamed calls. The index that should tell calls apart may be missing or
 * always 0, and ids and names may be missing or repeated in every fragment.
 */
final class ChatCalls {
  private static final class Call {
    String id = "";
    String name = "";
    final StringBuilder arguments = new StringBuilder();
    final ObjectNode extras = Json.object();
  }

  private final List<Call> calls = new ArrayList<>();
  private final Map<Integer, Call> byIndex = new HashMap<>();

  void read(JsonNode fragments) {
    for (JsonNode fragment : fragments) {
      ToolCall piece = ChatMessages.readCall(fragment, "");
      Call call = continued(fragment, piece.id());
      if (call == null || startsAnother(call, piece, fragment.hasNonNull("index"))) {
        call = new Call();
        calls.add(call);
      }
      if (fragment.hasNonNull("index")) {
        byIndex.put(fragment.path("index").asInt(), call);
      }
      call.id = call.id.isEmpty() ? piece.id() : call.id;
      call.name = call.name.isEmpty() ? piece.name() : call.name;
      call.arguments.append(piece.arguments());
      if (fragment.hasNonNull("extra_content")) {
        call.extras.set("extra_content", fragment.get("extra_content"));
      }
    }
  }

  /** Adds the calls to the draft, and returns what must go back with each: Gemini's signature. */
  ArrayNode finish(ReplyDraft draft) {
    ArrayNode extras = Json.array();
    for (Call call : calls) {
      if (!call.name.isEmpty() || !call.arguments.isEmpty()) {
        draft.addCall(call.id, call.name, call.arguments.toString());
        extras.add(call.extras);
      }
    }
    return extras;
  }

  private @Nullable Call continued(JsonNode fragment, String id) {
    boolean onlySignature = fragment.has("extra_content") && !fragment.has("function");
    if (fragment.hasNonNull("index")) {
      Call indexed = byIndex.get(fragment.path("index").asInt());
      if (indexed != null || !onlySignature) {
        return indexed;
      }
    }
    for (int i = calls.size() - 1; i >= 0; i--) {
      if (id.isEmpty() || calls.get(i).id.equals(id)) {
        return calls.get(i);
      }
    }
    return null;
  }

  private static boolean startsAnother(Call call, ToolCall piece, boolean indexed) {
    if (differ(piece.id(), call.id)) {
      return !piece.name().isEmpty() || isWhole(call);
    }
    if (piece.name().isEmpty() || call.name.isEmpty()) {
      return false;
    }
    // With no new id to go by, a call must be whole before another of its name can begin.
    boolean isBare = piece.arguments().isEmpty() && piece.id().isEmpty() && !indexed;
    return differ(piece.name(), call.name)
        || ((isBare || piece.arguments().startsWith("{")) && isWhole(call));
  }

  private static boolean differ(String a, String b) {
    return !a.isEmpty() && !b.isEmpty() && !a.equals(b);
  }

  private static boolean isWhole(Call call) {
    // Most fragments leave an open end, which spares parsing long arguments again and again.
    return !call.arguments.isEmpty()
        && call.arguments.charAt(call.arguments.length() - 1) == '}'
        && Json.parseObject(call.arguments.toString()).isPresent();
  }
}
