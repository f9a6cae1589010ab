package dev.iagent.model.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Message;
import dev.iagent.agent.Request;
import dev.iagent.model.http.Dialogue.CallIds;
import dev.iagent.util.Json;
import java.util.List;
import okio.Buffer;
import okio.ByteString;

/**
 * A request as JSON. A run's next request is nearly always this one and two messages more, so it is
 * kept and extended: each message is written once, however long the run.
 */
final class WrittenRequest {
  private final Protocol protocol;
  private final Dialogue history;
  private final CallIds callIds = new CallIds();
  private final ArrayNode entries = Json.array();
  private final Buffer entryBytes = new Buffer();
  private final RequestWriter writer;
  private final ObjectNode fields;
  private Request request;
  private int entriesInBytes;
  private ObjectNode headFields = Json.object();
  private ByteString head = ByteString.EMPTY;

  WrittenRequest(Route route, Request request) {
    this.protocol = route.protocol();
    this.writer =
        switch (protocol) {
          case CHAT -> new ChatWriter(route, entries);
          case RESPONSES -> new ResponsesWriter(route, entries);
          case MESSAGES -> new MessagesWriter(route, entries);
        };
    this.history = new Dialogue(route, writer);
    this.fields = writer.begin(request);
    this.request = request;
    add(request.messages());
  }

  /** Becomes {@code next}, if that only adds a reply and what followed it. Else returns false. */
  boolean extendTo(Route to, Request next) {
    int known = request.messages().size();
    List<Message> messages = next.messages();
    boolean continues =
        to.protocol() == protocol
            && messages.size() > known
            && Dialogue.startsOutput(messages.get(known))
            && messages.subList(0, known).equals(request.messages())
            && next.system().equals(request.system())
            && next.tools().equals(request.tools())
            // As text, since equal trees may differ in their order, which the reply follows.
            && String.valueOf(next.replySchema()).equals(String.valueOf(request.replySchema()))
            && !next.tools().isEmpty(); // With none, the fields may depend on past calls.
    if (continues) {
      add(messages.subList(known, messages.size()));
      request = next;
    }
    return continues;
  }

  /** A copy of all the fields but the conversation, for the caller to trim. */
  ObjectNode fields() {
    return Json.object().setAll(fields);
  }

  /** The body to send: the given fields, then the conversation. */
  Buffer bytes(ObjectNode sentFields) {
    if (!sentFields.equals(headFields)) {
      String whole = sentFields.toString();
      String open = whole.substring(0, whole.length() - "}".length());
      head = ByteString.encodeUtf8(open + ",\"" + protocol.conversationField() + "\":[");
      headFields = sentFields;
    }
    Buffer body = new Buffer().write(head);
    entryBytes.copyTo(body, 0, entryBytes.size()); // Shares the bytes, and copies none.
    return body.writeUtf8("]}");
  }

  JsonNode tree() {
    return fields().set(protocol.conversationField(), entries);
  }

  /** The id for a call of the reply: its own, unless that is taken. */
  String claimId(String wanted) {
    return callIds.claim(wanted, anyId -> true);
  }

  ReplyDraft.Reader reader(ReplyDraft draft) {
    return writer.reader(draft);
  }

  private void add(List<Message> messages) {
    callIds.reserve(messages);
    history.write(messages);
    for (; entriesInBytes < entries.size(); entriesInBytes++) {
      entryBytes.writeUtf8(entriesInBytes == 0 ? "" : ",");
      entryBytes.writeUtf8(entries.get(entriesInBytes).toString());
    }
  }
}
