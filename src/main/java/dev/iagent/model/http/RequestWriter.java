package dev.iagent.model.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Request;
import dev.iagent.agent.ToolSpec;

/** Writes a request in one protocol, adding its conversation to a list, a turn at a time. */
interface RequestWriter {
  /** Returns all the fields but the conversation. It is called once, before any turn is added. */
  ObjectNode begin(Request request);

  void addInput(Dialogue.Input input);

  void addOutput(Dialogue.Output output);

  /** The reader of the answer to the request as it now stands. */
  ReplyDraft.Reader reader(ReplyDraft draft);

  /** Declares a tool. The protocols differ in the name of its schema's field. */
  static void declare(ToolSpec tool, String schemaField, ObjectNode into) {
    into.put("name", tool.name()).put("description", tool.description());
    into.set(schemaField, tool.schema());
  }
}
