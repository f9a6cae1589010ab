package dev.iagent.cell;

import dev.iagent.session.Interpreters;
import dev.iagent.session.Workbenches;
import dev.iagent.session.settings.Settings;
import dev.iagent.tool.interpreters.ClassPath.Entry;
import dev.iagent.tool.interpreters.LoadedClassPath;
import dev.iagent.tool.interpreters.MavenLibraries;
import dev.iagent.tool.interpreters.MavenNeeds;
import dev.iagent.util.Text;
import dev.iagent.util.net.Network;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;

/** What the magics that add to Java's class path share: the needs so far, and what they say. */
final class JavaLibraries {
  private final Settings settings;
  private final Workbenches workbenches;
  private MavenNeeds needs = MavenNeeds.NONE;
  private List<Text> warnings = List.of();

  JavaLibraries(Settings settings, Workbenches workbenches) {
    this.settings = settings;
    this.workbenches = workbenches;
  }

  synchronized void addRepository(String id, String address) {
    needs = needs.withRepository(id, address);
  }

  /** Resolves the earlier libraries again with the new ones, so that they share their versions. */
  synchronized void fetch(
      BiFunction<MavenLibraries, MavenNeeds, MavenLibraries.Fetched> addition, RunningCell cell) {
    var network = new Network(settings::variable, settings::file);
    MavenLibraries.Fetched fetched = addition.apply(Interpreters.maven(settings, network), needs);
    needs = fetched.needs();
    report(fetched.jars(), loaded().wanted().replaceLibraries(fetched.jars()), cell);
    fetched.warnings().stream().filter(each -> !warnings.contains(each)).forEach(cell::warn);
    warnings = fetched.warnings();
  }

  void addOwn(List<Path> paths, RunningCell cell) {
    List<Entry> entries = paths.stream().map(Entry::own).toList();
    report(entries, loaded().wanted().add(entries), cell);
  }

  private void report(List<Entry> asked, List<Entry> added, RunningCell cell) {
    LoadedClassPath loaded = loaded();
    List<String> labels =
        added.stream().filter(entry -> !loaded.isHeldBack(entry)).map(Entry::label).toList();
    List<Text> outdated = loaded.outdatedAmong(asked);
    if (!labels.isEmpty()) {
      cell.say("Java cells now have {0}.", Text.someOf(labels, 3));
    } else if (outdated.isEmpty()) {
      cell.say("That needed no new jar.");
    }
    outdated.forEach(cell::warn);
    loaded.wanted().clashesOf(added).forEach(cell::warn);
  }

  private LoadedClassPath loaded() {
    return workbenches.interpreters().classPath();
  }
}
