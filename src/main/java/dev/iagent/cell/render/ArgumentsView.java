package dev.iagent.cell.render;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.Json;
import dev.iagent.util.Texts;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A call's arguments, for reading.
 *
 * @param subject the one that says most, on one line
 * @param rest all that the subject does not show in full
 */
record ArgumentsView(String subject, Block rest) {

  private static final int MAX_SUBJECT = 160;
  // A longer subject may not fit its line, so a model's is repeated in the body.
  private static final int SURELY_VISIBLE = 50;
  private static final int MAX_VALUE = 4_000;
  private static final int MAX_ARGUMENTS = 30;

  static ArgumentsView read(ToolCall call, @Nullable ToolSpec tool, Caller caller, Viewer viewer) {
    Map<String, String> values = values(viewer.mask(call.arguments()));
    String main = tool == null ? "" : tool.mainParameter();
    // A command is short, and reads better as a line than as a listing.
    if (tool == null
        || Set.of("", "bash").contains(tool.language())
        || !values.keySet().equals(Set.of(main))) {
      return of(values, main, caller, viewer);
    }
    // The user's own code is in the cell, just above the card.
    String code = caller == Caller.USER ? "" : values.getOrDefault(main, "");
    String subject = Plain.oneLine(code, MAX_SUBJECT);
    return new ArgumentsView(
        subject,
        showsAll(subject, code) ? Block.NONE : Listing.draw(code, tool.language(), viewer));
  }

  private static boolean showsAll(String subject, String whole) {
    return subject.equals(whole) && Plain.width(whole) <= SURELY_VISIBLE;
  }

  private static ArgumentsView of(
      Map<String, String> values, String main, Caller caller, Viewer viewer) {
    Optional<String> name =
        Stream.concat(Stream.of(main).filter(values::containsKey), values.keySet().stream())
            .findFirst();
    String whole = name.map(values::get).orElse("");
    String subject = Plain.oneLine(whole, MAX_SUBJECT);
    if (caller == Caller.USER || showsAll(subject, whole)) {
      name.ifPresent(values::remove);
    }
    List<Block> lines =
        values.entrySet().stream()
            .limit(MAX_ARGUMENTS)
            .map(e -> line(e.getKey(), e.getValue()))
            .toList();
    Block more = Layout.more(values.size() - MAX_ARGUMENTS, "… {#0} more argument(s)", viewer);
    return new ArgumentsView(subject, Block.stack(Block.stack(lines).inside(Style.TEXT), more));
  }

  static Map<String, String> values(String json) {
    var values = new LinkedHashMap<String, String>();
    JsonNode parsed = Json.parseOrMissing(json);
    if (parsed.isObject()) {
      parsed.forEachEntry(
          (name, value) -> values.put(name, value.isTextual() ? value.asText() : value.toString()));
    } else if (!json.isBlank()) {
      values.put("arguments", json);
    }
    return values;
  }

  private static Block line(String name, String value) {
    String label = Plain.oneLine(name, MAX_SUBJECT) + ":";
    String cut = Texts.cutMiddle(value, MAX_VALUE).stripTrailing();
    String shown = cut.contains("\n") ? "\n" + Plain.indent(cut) : " " + cut;
    return new Block(Style.DIV.of(Style.QUIET.of(label), shown), label + shown);
  }
}
