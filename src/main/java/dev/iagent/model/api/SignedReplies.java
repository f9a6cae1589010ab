package dev.iagent.model.api;

import dev.iagent.agent.Message;
import dev.iagent.util.Hashes;
import dev.iagent.util.Json;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the signed reasoning of recent replies, since clients drop fields that they do not know.
 */
final class SignedReplies {

  private static final Pattern SIGNED = Pattern.compile("signature|encrypted|reasoning|thinking");

  private final Recent<Message.Raw> turns = new Recent<>();

  void keep(Message.Assistant reply) {
    Optional.ofNullable(signedTurn(reply)).ifPresent(turn -> turns.put(digest(reply), turn));
  }

  Message restore(Message message) {
    return !turns.isEmpty() && message instanceof Message.Assistant reply
        ? with(reply, turns.get(digest(reply)).orElse(null))
        : message;
  }

  static Message.@Nullable Raw signedTurn(Message.Assistant reply) {
    Message.Raw raw = reply.raw();
    return raw != null && SIGNED.matcher(raw.turn().toString()).find() ? raw : null;
  }

  static Message.Assistant with(Message.Assistant reply, Message.@Nullable Raw turn) {
    return new Message.Assistant(reply.text(), reply.thinking(), reply.calls(), turn);
  }

  /** A hash of a reply's text and calls. It changes if code edits the reply. */
  static String digest(Message.Assistant reply) {
    var said = new StringBuilder(reply.text());
    reply
        .calls()
        .forEach(call -> said.append(call.id()).append(Json.parseOrMissing(call.arguments())));
    return Hashes.sha256(said.toString()).substring(0, 16);
  }
}
