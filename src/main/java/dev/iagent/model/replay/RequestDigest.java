package dev.iagent.model.replay;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Message;
import dev.iagent.agent.Part;
import dev.iagent.agent.Request;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.Hashes;
import dev.iagent.util.Json;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Tells one request from another by all that a reply may depend on. Left out are the date, the list
 * of files, and the variables that a task does not name. With those, every Run All would pay again.
 *
 * @param model the one that would be asked; empty if none is set
 * @param settings its name, host, temperature and so on
 */
public record RequestDigest(TaskIdentity task, String model, String settings) {
  /** Heads the attachment that lists Python's variables. */
  public static final String VARIABLES = "[Variables that are in Python now]\n";

  /** Whether the task names a variable or an attachment. */
  boolean counts(String name) {
    return Pattern.compile("(?<!\\w)" + Pattern.quote(name) + "(?!\\w)")
            .matcher(task.prompt())
            .find()
        || name.startsWith("@");
  }

  /** What a reply's line holds. After the first step, only what that step adds is in it. */
  ObjectNode of(Request request, boolean isFirst) {
    RecordedForm form = task.form();
    ArrayNode tools = Json.array();
    request.tools().stream()
        .sorted(Comparator.comparing(ToolSpec::name))
        .forEach(
            tool ->
                tools
                    .addArray()
                    .add(tool.name())
                    .add(form.text(tool.description()))
                    .add(tool.schema()));
    ArrayNode parts = Json.array();
    Map<String, String> variables = new TreeMap<>();
    for (Message message : isFirst ? request.messages() : request.sinceLastReply()) {
      ArrayNode entry = parts.addArray();
      if (message instanceof Message.User user) {
        entry.add(form.text(user.prompt()));
        for (Part part : user.attachments()) {
          String text =
              part instanceof Part.Text words ? words.text() : ((Part.Image) part).base64();
          if (text.startsWith(VARIABLES)) {
            text.lines()
                .map(line -> line.split(": ", 2))
                .filter(pair -> pair.length == 2 && counts(pair[0]))
                .forEach(pair -> variables.put(pair[0], pair[1]));
          } else {
            entry.add(form.text(text));
          }
        }
      } else if (message instanceof Message.Result done) {
        entry.add(done.result().ok()).add(form.wholeResult(done.result()));
        done.result().images().forEach(image -> entry.add(image.base64()));
      } else {
        entry.add(form.replyLine((Message.Assistant) message));
      }
    }
    ObjectNode line = Json.object().put("settings", digest(settings));
    line.putObject("request")
        .put("instructions", digest(form.text(task.standing())))
        .put("tools", digest(tools.toString()))
        .put("messages", digest(parts + "" + variables));
    return line;
  }

  /** A tool that code offers is written once in a file, so that a change can be shown. */
  static ObjectNode toolLine(ToolSpec tool) {
    JsonNode declared =
        Json.object()
            .put("name", tool.name())
            .put("description", tool.description())
            .set("parameters", tool.schema());
    return Json.object()
        .put("type", "tool")
        .put("of", digest(declared.toString()))
        .set("tool", declared);
  }

  private static String digest(String text) {
    return Hashes.sha256(text).substring(0, 12);
  }
}
