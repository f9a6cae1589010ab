package dev.iagent.front.cli;

import dev.iagent.cell.render.Formats;
import dev.iagent.cell.render.RunView;
import dev.iagent.cell.render.ShownRun;
import dev.iagent.cell.render.Viewer;
import dev.iagent.conversation.Journal;
import dev.iagent.front.cli.ExitCode.MisuseException;
import dev.iagent.session.RunFile;
import dev.iagent.session.settings.Settings;
import dev.iagent.util.AtomicFiles;
import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import dev.iagent.workspace.Attic;
import dev.iagent.workspace.FileNames;
import dev.iagent.workspace.FileTree;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code iagent show}. */
@Command(
    name = "show",
    description = "Writes a run as one HTML page, with no script, to attach to a bug report.")
final class ShowCommand implements Runnable {
  @Parameters(
      arity = "0..1",
      paramLabel = "FILE",
      description = "A journal, a recording or a log. The default is the newest journal.")
  @Nullable String file;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "PAGE",
      description = "Where to write it, or - for standard output. The default is a new file here.")
  @Nullable String output;

  @Override
  public void run() {
    var settings = new Settings(SessionOptions.path(""), System.getenv(), new Secrets());
    var voice = new Voice(settings, "");
    Path source = file == null ? newestJournal(settings.home()) : SessionOptions.path(file);
    String name = Objects.requireNonNullElse(file, Formats.path(source));
    RunFile runs = read(source, name);
    var run = new ShownRun(Text.verbatim(FileNames.name(source)), runs.root(), List.of());
    String page =
        RunView.page(run, runs.warnings(), new Viewer(settings.secrets(), settings::language));
    runs.warnings().forEach(voice::warn);
    if ("-".equals(output)) {
      System.out.print(page);
      return;
    }
    String target = output == null ? freeName(source) : output;
    Path path = SessionOptions.path(target);
    Io.run(
        Text.of("write {0}", target),
        () -> {
          AtomicFiles.checkWritable(path);
          if (Files.exists(path) && Files.isSameFile(path, source)) {
            throw new MisuseException(
                "The page would replace {0} itself.", "Choose another name.", name);
          } else if (Files.exists(path)) {
            voice.warn(new Attic(settings.home()).keepCopy(target, path));
          }
          AtomicFiles.write(path, page.getBytes(StandardCharsets.UTF_8));
        });
    voice.say(
        "Wrote {0} from {1}. Keys are masked, but read it before you share it.", target, name);
  }

  private static RunFile read(Path source, String name) {
    try {
      return RunFile.read(source, name);
    } catch (IagentException e) {
      throw new MisuseException(e);
    }
  }

  private static Path newestJournal(Path home) {
    Path folder = Journal.folderIn(home);
    return FileTree.children(folder, each -> FileNames.name(each).endsWith(".jsonl")).stream()
        .max(Comparator.comparingLong(each -> each.toFile().lastModified()))
        .orElseThrow(
            () ->
                new MisuseException(
                    "There is no journal in {0}.",
                    "Make a run first, or name a file.", Formats.path(folder)));
  }

  private static String freeName(Path source) {
    String stem = FileNames.name(source).replaceFirst("\\.jsonl$", "");
    return IntStream.iterate(1, n -> n + 1)
        .mapToObj(n -> stem + (n == 1 ? "" : "-" + n) + ".html")
        .filter(name -> !Files.exists(SessionOptions.path(name), LinkOption.NOFOLLOW_LINKS))
        .findFirst()
        .orElseThrow();
  }
}
