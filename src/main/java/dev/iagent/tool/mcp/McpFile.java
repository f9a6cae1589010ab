package dev.iagent.tool.mcp;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Text;
import dev.iagent.util.TextFiles;
import dev.iagent.util.Texts;
import dev.iagent.workspace.FileNames;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A list of servers, as any of the common clients writes it.
 *
 * @param remarks the settings outside its entries that are ignored
 */
record McpFile(List<ServerEntry> entries, List<Text> remarks) {
  static final McpFile NONE = new McpFile(List.of(), List.of());
  static final long MAX_BYTES = 1_000_000;

  private static final int MAX_SERVERS = 100;
  // Those of most clients, VS Code, Zed, VS Code's settings and opencode.
  private static final List<String> LISTS =
      List.of("/mcpServers", "/servers", "/context_servers", "/mcp/servers", "/mcp");
  // Those of Claude Code and Gemini CLI.
  private static final List<String> NAMES_OF_DISABLED =
      List.of("/disabledMcpjsonServers", "/disabledMcpServers", "/mcp/excluded");
  private static final String NAMES_OF_ENABLED = "/mcp/allowed";
  private static final Set<String> OTHER_KEYS = Set.of("/$schema", "/inputs", "/mcp/inputs");

  /** A file that does not exist lists nothing. */
  static McpFile read(Path file) {
    JsonNode root = parse(file);
    if (root.isMissingNode() || (root.isObject() && root.isEmpty())) {
      return NONE;
    }
    String name = FileNames.name(file);
    if (LISTS.stream().noneMatch(list -> root.at(list).isObject())) {
      throw new IagentException(
          "{0} has no \"mcpServers\" object.",
          "Its form is {\"mcpServers\": {\"NAME\": {\"command\": \"PROGRAM\"}}}.", name);
    }
    List<String> unused = new ArrayList<>(unusedKeys(root));
    Map<String, JsonNode> servers = servers(root, unused);
    if (servers.size() > MAX_SERVERS) {
      throw new IagentException(
          "{0} lists more than {1} servers.", "Remove some.", name, MAX_SERVERS);
    }
    List<JsonNode> settings = Stream.concat(Stream.of(root), claudeSettings(file)).toList();
    JsonNode inputs = root.has("inputs") ? root.path("inputs") : root.at("/mcp/inputs");
    List<ServerEntry> entries = new ArrayList<>();
    for (var server : servers.entrySet()) {
      boolean isOff = settings.stream().anyMatch(each -> switchesOff(each, server.getKey()));
      entries.add(
          new ServerEntry(
              server.getKey(), server.getValue(), isOff, toolsSwitchedOff(root), inputs));
    }
    return new McpFile(
        entries,
        unused.isEmpty()
            ? List.of()
            : List.of(Text.of("In {0}, iagent does not use {1}.", name, Text.someOf(unused, 10))));
  }

  private static Map<String, JsonNode> servers(JsonNode root, List<String> unused) {
    Map<String, JsonNode> servers = new LinkedHashMap<>();
    for (String list : LISTS) {
      for (Map.Entry<String, JsonNode> server : root.at(list).properties()) {
        String place = list + "/" + server.getKey();
        // Other clients keep settings where opencode keeps its servers.
        boolean isServer = !list.equals("/mcp") || server.getValue().isObject();
        if (!isKnown(place)
            && (!isServer || servers.putIfAbsent(server.getKey(), server.getValue()) != null)) {
          unused.add(quoted(place));
        }
      }
    }
    return servers;
  }

  private static List<String> unusedKeys(JsonNode root) {
    boolean onlySwitches = root.path("tools").valueStream().allMatch(JsonNode::isBoolean);
    return root.propertyStream()
        .map(field -> "/" + field.getKey())
        .filter(place -> !isKnown(place) && !(place.equals("/tools") && onlySwitches))
        .map(McpFile::quoted)
        .toList();
  }

  private static boolean isKnown(String place) {
    return LISTS.contains(place)
        || NAMES_OF_DISABLED.contains(place)
        || NAMES_OF_ENABLED.equals(place)
        || OTHER_KEYS.contains(place);
  }

  private static String quoted(String place) {
    return "\"" + Texts.cutEnd(place.substring(1).replace('/', '.'), 60) + "\"";
  }

  private static boolean switchesOff(JsonNode settings, String server) {
    JsonNode enabled = settings.at(NAMES_OF_ENABLED);
    return (enabled.isArray() && !names(enabled, server))
        || NAMES_OF_DISABLED.stream().anyMatch(list -> names(settings.at(list), server));
  }

  private static boolean names(JsonNode list, String server) {
    return list.valueStream().anyMatch(name -> name.asText().equals(server));
  }

  /** opencode's patterns, as in "tools": {"files_*": false}. */
  private static List<String> toolsSwitchedOff(JsonNode root) {
    return root.path("tools")
        .propertyStream()
        .filter(tool -> tool.getValue().isBoolean() && !tool.getValue().asBoolean())
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Claude Code switches off the servers of .mcp.json in other files. */
  private static Stream<JsonNode> claudeSettings(Path file) {
    return Stream.of(".claude/settings.json", ".claude/settings.local.json")
        .filter(any -> file.endsWith(".mcp.json"))
        .map(file::resolveSibling)
        .map(McpFile::parse);
  }

  /** JSON, with the comments and trailing commas that editors allow. */
  private static JsonNode parse(Path file) {
    if (!Files.exists(file)) {
      return MissingNode.getInstance();
    }
    String name = FileNames.name(file);
    try {
      return JsonMapper.builder()
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build()
          .readTree(TextFiles.read(file, name, MAX_BYTES));
    } catch (JsonProcessingException e) {
      // The parser quotes a bare word, which may be a key that has lost its quotes.
      Text fault =
          e.getOriginalMessage().startsWith("Unrecognized token")
              ? Text.of("Text without quotes")
              : Text.verbatim(Json.fault(e));
      JsonLocation place = e.getLocation();
      Object where = place == null ? name : Text.of("{0}, line {1}", name, place.getLineNr());
      throw new IagentException("{0}: {1}.", "Correct it, and run the cell again.", where, fault);
    }
  }
}
