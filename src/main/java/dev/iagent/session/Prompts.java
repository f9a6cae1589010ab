package dev.iagent.session;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Message;
import dev.iagent.agent.Request;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.ToolSpec;
import dev.iagent.agent.Toolbox;
import dev.iagent.conversation.CellRun;
import dev.iagent.conversation.OpenTurn;
import dev.iagent.model.api.BareRequest;
import dev.iagent.model.rails.FewTools;
import dev.iagent.model.replay.TaskIdentity;
import dev.iagent.session.settings.Repository;
import dev.iagent.session.settings.Setting;
import dev.iagent.session.settings.Settings;
import dev.iagent.util.TextFiles;
import dev.iagent.workspace.FileNames;
import dev.iagent.workspace.Workspace;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an agent is told: its system prompt, and its task. The system prompt holds nothing that
 * changes between steps, such as the time of day, so that servers can cache it.
 *
 * @param label stands for the agent in a recording, in a run of a comparison; else it is empty
 */
public record Prompts(
    Settings settings,
    Models models,
    ToolRegistry registry,
    Workbenches workbenches,
    CellRun cell,
    String label) {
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
  private static final String FORGET = "When a fact has changed, forget the old note.";
  private static final String RECORD = "Call record_note for facts that you are asked to remember.";

  /** The first message of a task, with its attachments. */
  Message.User message(
      Task task, Toolbox tools, List<Message> past, boolean isReplayed, RunContext context) {
    return new TaskMessage(settings, workbenches.current(), context)
        .write(task, tools.names().contains("python"), past, cell.cellId(), isReplayed);
  }

  /** The first request of the task that ends {@code messages}. */
  Request request(AgentDefinition agent, Toolbox tools, List<Message> messages) {
    String instructions = join(standing(), agent.instructions());
    List<ToolSpec> told =
        agent.tools().equals(ToolChoice.USUAL) && models.isSmall(agent)
            ? FewTools.choose(tools.specs(), registry.builtInNames(), instructions, messages)
            : tools.specs();
    List<String> names = told.stream().map(ToolSpec::name).toList();
    // The guard rails tell a small model how to use its tools.
    String role = models.hasRails() && models.isSmall(agent) ? ROLE : builtIn(names);
    String ofTools = join(role, registry.folder().servers().instructionsFor(names));
    String situation = workbenches.current().situation().describe(agent.name(), told, messages);
    return new Request(
        settings.secrets().mask(join(ofTools, situation, instructions)), messages, told);
  }

  /**
   * What a recording finds a task by. It leaves out personal settings, which other readers lack.
   */
  TaskIdentity identity(Task task, OpenTurn turn) {
    boolean inNotebook =
        settings.setInNotebook(Setting.SYSTEM_PROMPT)
            || settings.setInNotebook(Setting.SYSTEM_PROMPT_PATH);
    String instructions =
        join(inNotebook ? settings.systemPrompt().orElse("") : "", task.agent().instructions());
    var notebooks = new Values(workbenches.interpreters().variables().texts());
    return new TaskIdentity(
        label.isEmpty() ? task.agent().name() : label,
        settings.secrets().mask(instructions),
        standing(),
        List.copyOf(turn.window().whole()),
        settings.secrets().mask(notebooks.inProse(task.prompt())),
        cell.cellId(),
        workbenches.workspace().root());
  }

  TaskIdentity identity(BareRequest asked, @Nullable String model, String askedFor) {
    ObjectNode rest = asked.settings();
    return TaskIdentity.ofRequest(
        asked.unnamed(),
        model == null ? rest : rest.put("model", model),
        askedFor,
        cell.cellId(),
        workbenches.workspace().root());
  }

  private String standing() {
    return join(settings.systemPrompt().orElse(""), agentsFile(workbenches.workspace()));
  }

  private static String builtIn(List<String> names) {
    return Stream.of(
            ROLE,
            names.isEmpty() ? "" : TOOLS,
            names.contains("recall_notes") ? RECALL : "",
            names.contains("record_note") ? RECORD : "",
            names.contains("forget_note") ? FORGET : "")
        .filter(sentence -> !sentence.isEmpty())
        .collect(joining(" "));
  }

  private String agentsFile(Workspace workspace) {
    String name = Repository.AGENTS_FILE;
    return Files.isRegularFile(workspace.root().resolve(name))
        ? TextFiles.read(workspace.resolve(name), name, AGENTS_FILE_BYTES)
        : new Repository(settings)
            .rules()
            .map(file -> TextFiles.read(file, FileNames.text(file), AGENTS_FILE_BYTES))
            .orElse("");
  }

  private static String join(String... parts) {
    return Stream.of(parts)
        .map(String::strip)
        .filter(part -> !part.isEmpty())
        .collect(joining("\n\n"));
  }
}
