package dev.iagent.runtime;

import static java.util.stream.Collectors.joining;

import dev.iagent.settings.Setting;
import dev.iagent.settings.Settings;
import dev.iagent.workspace.TextFiles;
import dev.iagent.workspace.Workspace;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;

/**
 * What an agent is told before any task. It holds nothing that changes between steps, such as the
 * time of day, so that servers can cache it.
 *
 * @param instructions the user's own prompt, AGENTS.md and the agent's instructions
 * @param fromNotebook the part that every reader of the notebook has too
 */
record SystemPrompt(String instructions, String fromNotebook) {
  private static final String AGENTS_FILE = "AGENTS.md";
  private static final int AGENTS_FILE_BYTES = 100_000;

  // Few words, because a small local model follows a short prompt better.
  private static final String ROLE =
      "You are a helpful agent in a Jupyter notebook. Answer briefly, in the user's language.";
  private static final String TOOLS =
      "When a task needs a tool, call it without explaining first, and go on until every part is"
          + " done. Paths are relative to your workspace. Report only what tools really returned;"
          + " if a result is wrong, fix the cause and try again.";
  private static final String RECALL =
      "Notes outlast this conversation: call recall_notes when asked about the user or earlier"
          + " work.";
  private static final String RECORD = "Call record_note for facts that you are asked to remember.";

  static SystemPrompt of(AgentDefinition agent, Session session) {
    Settings settings = session.settings();
    String own = settings.systemPrompt().orElse("");
    boolean ownIsInNotebook =
        settings.setInNotebook(Setting.SYSTEM_PROMPT)
            || settings.setInNotebook(Setting.SYSTEM_PROMPT_PATH);
    String workspaceRules = agentsFile(session.workbench().workspace());
    return new SystemPrompt(
        session.secrets().mask(join(own, workspaceRules, agent.instructions())),
        session.secrets().mask(join(ownIsInNotebook ? own : "", agent.instructions())));
  }

  String whole(List<String> tools, String situation) {
    return join(builtIn(tools), situation, instructions);
  }

  private static String builtIn(List<String> names) {
    return Stream.of(
            ROLE,
            names.isEmpty() ? "" : TOOLS,
            names.contains("recall_notes") ? RECALL : "",
            names.contains("record_note") ? RECORD : "")
        .filter(sentence -> !sentence.isEmpty())
        .collect(joining(" "));
  }

  private static String agentsFile(Workspace workspace) {
    return Files.isRegularFile(workspace.root().resolve(AGENTS_FILE))
        ? TextFiles.read(workspace.resolve(AGENTS_FILE), AGENTS_FILE, AGENTS_FILE_BYTES)
        : "";
  }

  private static String join(String... parts) {
    return Stream.of(parts)
        .map(String::strip)
        .filter(part -> !part.isEmpty())
        .collect(joining("\n\n"));
  }
}
