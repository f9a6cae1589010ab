package dev.iagent.session.settings;

import dev.iagent.session.settings.Layer.Assignment;
import dev.iagent.util.IagentException;
import java.io.File;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Turns a Mini-Agent {@code config.yaml} into settings, with the meaning that it has there. */
final class MiniAgentConfig {
  private static final String DEFAULT_SERVER = "https://api.minimax.io";
  private static final String DEFAULT_MODEL = "MiniMax-M2.5";
  private static final Pattern MINIMAX = Pattern.compile("https?://api\\.minimaxi?\\.(io|com)\\b");

  private final Map<String, Assignment> lines = new HashMap<>();

  MiniAgentConfig(List<Assignment> assignments) {
    assignments.forEach(given -> lines.put(given.name(), given));
  }

  /**
   * Whether a config.yaml is Mini-Agent's. Many programs use the name, and their keys must not be
   * sent to MiniMax. It goes by the text, so that a file with a slip in it is still recognised.
   */
  static boolean recognises(String text) {
    return hasLine(text, "api_key", "")
        && (hasLine(text, "api_key", "YOUR_API_KEY_HERE")
            || hasLine(text, "(api_base|model)", "(?i)minimax")
            || hasLine(text, "workspace_dir", "")
            || (hasLine(text, "api_base", "") && hasLine(text, "(model|provider)", "")));
  }

  private static boolean hasLine(String text, String name, String part) {
    return Pattern.compile("(?m)^[\"']?" + name + "[\"']?\\h*[:：].*" + part).matcher(text).find();
  }

  void addTo(Layer layer) {
    if (!lines.containsKey("api_key")) {
      return;
    }
    Assignment provider = line("provider", "anthropic");
    boolean anthropic = "anthropic".equalsIgnoreCase(provider.value());
    if (!anthropic && !"openai".equalsIgnoreCase(provider.value())) {
      layer.warn(
          provider.line(),
          new IagentException(
              "This provider is taken as openai, as Mini-Agent takes it.",
              "Write anthropic or openai."));
    }
    layer.addSetting("protocol", new Assignment("provider", anthropic ? "messages" : "chat", 0));
    layer.addSetting("base_url", baseUrl(line("api_base", DEFAULT_SERVER), anthropic));
    layer.addSetting("model", line("model", DEFAULT_MODEL));
    layer.addSetting("api_key", line("api_key", "YOUR_API_KEY_HERE"));
    layer.addSetting("max_steps", line("max_steps", ""));
    // Mini-Agent falls back on a prompt of its own, so the file often is not there.
    Assignment prompt = line("system_prompt_path", "");
    if (prompt.value() != null && new File(layer.folder.toFile(), prompt.value()).isFile()) {
      layer.addSetting("system_prompt_path", prompt);
    }
  }

  private Assignment line(String name, String otherwise) {
    Assignment given = lines.get(name);
    return given == null || "".equals(given.value()) ? new Assignment(name, otherwise, 0) : given;
  }

  // Mini-Agent picks MiniMax's path by provider, and Anthropic's client then adds /v1 to any base.
  private static Assignment baseUrl(Assignment apiBase, boolean anthropic) {
    if (apiBase.value() == null) {
      return apiBase;
    }
    String url = apiBase.value().strip().replaceFirst("/+$", "");
    if (MINIMAX.matcher(url).lookingAt()) {
      url = url.replaceFirst("(/anthropic)?(/v1)?$", anthropic ? "/anthropic/v1" : "/v1");
    } else if (anthropic && !url.endsWith("/v1")) {
      url += "/v1";
    }
    return new Assignment(apiBase.name(), url, apiBase.line());
  }
}
