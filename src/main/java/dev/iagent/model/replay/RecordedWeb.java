package dev.iagent.model.replay;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.CallContext;
import dev.iagent.agent.Tool;
import dev.iagent.agent.ToolResult;
import dev.iagent.util.Credentials;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import okhttp3.HttpUrl;

/**
 * Keeps and serves what code fetches, and what the web tools find. Neither is served the other's
 * pages, since code may have signed in for its own.
 */
public record RecordedWeb(Recordings recordings, Secrets secrets) {
  public boolean isReplaying() {
    return recordings.replay().isPresent();
  }

  /** Whether pages are being kept or served. */
  public boolean isInUse() {
    return isKeeping() || served().isPresent();
  }

  public boolean isKeeping() {
    return recordings.recorder().filter(Recorder::keepsWeb).isPresent();
  }

  /** A web tool's calls are kept, and not its requests, which depend on the user's settings. */
  public Tool around(Tool tool) {
    return tool.around(
        (arguments, context) ->
            isInUse() ? call(tool, arguments, context) : tool.call(arguments, context));
  }

  private ToolResult call(Tool tool, JsonNode arguments, CallContext context) throws IOException {
    String name = tool.spec().name();
    String asked =
        name + " " + Json.mapText(arguments, text -> secrets.mask(Credentials.maskInUrls(text)));
    ObjectNode line =
        Json.object().put("type", "page").put("of", PageRequest.digestOf(asked)).put("tool", name);
    JsonNode recorded = find(List.of(line.path("of").asText())).orElse(null);
    if (recorded != null && recorded.has("error")) {
      throw new IagentException(Text.fromJson(recorded.path("error")), Text.NONE);
    } else if (recorded != null) {
      return ToolResult.ok(Text.fromJson(recorded.path("summary")), recorded.path("text").asText());
    }
    requireLive(Texts.cutEnd(asked, 200), /* isOnline= */ true);
    Optional.ofNullable(HttpUrl.parse(arguments.path("url").asText().strip()))
        .ifPresent(url -> line.put("host", url.host()));
    try {
      ToolResult result = tool.call(arguments, context);
      keep(
          line.put("text", result.text()).set("summary", result.summary().toJson()),
          /* isWorthAdding= */ true);
      return result;
    } catch (IagentException e) {
      context.cancellation().throwIfCancelled();
      keep(line.set("error", e.text().toJson()), /* isWorthAdding= */ false);
      throw e;
    }
  }

  Optional<Replay> served() {
    return recordings.replay().filter(from -> from.recording.hasWeb());
  }

  /** What is played while another file is recorded goes into that file too. */
  Optional<JsonNode> find(List<String> digests) {
    Optional<JsonNode> line =
        served()
            .flatMap(
                from -> digests.stream().flatMap(each -> from.nextPage(each).stream()).findFirst());
    line.ifPresent(found -> keep(found.deepCopy(), /* isWorthAdding= */ false));
    return line;
  }

  void keep(ObjectNode line, boolean isWorthAdding) {
    recordings
        .recorder()
        .filter(to -> to.keepsWeb() && (isWorthAdding || !to.onlyAdds()))
        .ifPresent(to -> recordings.addOfCell(to, line));
  }

  void requireLive(String asked, boolean isOnline) {
    Optional<Replay> only = served().filter(from -> !isOnline || !from.mayGoLive());
    if (only.isPresent()) {
      throw new IagentException(
          "The recording {0} has no page for {1}.",
          "Ask for what was recorded, or record it again with --web.", only.get().name(), asked);
    }
  }
}
