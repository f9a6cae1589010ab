package dev.iagent.cell;

import dev.iagent.cell.HelpMagic.LsmagicMagic;
import dev.iagent.cell.HistoryMagic.ResetMagic;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** All the magics, in the order in which help lists them. */
final class Magics {
  private final Map<String, Magic> byName = new LinkedHashMap<>();

  Magics() {
    Stream.of(
            new AgentMagic(),
            new ToolMagic(),
            new NoteMagic(),
            new ModelMagic(),
            new WorkspaceMagic(),
            new RecordMagic(),
            new ReplayMagic(),
            new HistoryMagic(),
            new ResetMagic(),
            new TeamMagic(),
            new McpMagic(),
            new SkillMagic(),
            new KnowledgeMagic(),
            new ContextMagic(),
            new UsageMagic(),
            CodeMagic.python(),
            CodeMagic.java(),
            new KeepMagic(),
            new PipMagic(),
            new MavenMagic(),
            UndoMagic.undo(),
            UndoMagic.redo(),
            new CheckMagic(),
            new CompareMagic(),
            new SetMagic(),
            new ConfigMagic(),
            new HelpMagic(this::all),
            new LsmagicMagic(this::all))
        .forEach(magic -> byName.put(magic.name, magic));
  }

  Optional<Magic> named(String name) {
    return Optional.ofNullable(byName.get(name));
  }

  List<String> names() {
    return List.copyOf(byName.keySet());
  }

  List<Magic> all() {
    return List.copyOf(byName.values());
  }
}
