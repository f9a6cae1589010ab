package dev.iagent.front.cli;

import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import dev.iagent.util.Version;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The commands that a person types. */
@Command(
    name = "iagent",
    description = "A Jupyter kernel in which a cell is a task for an AI agent.",
    footer = "%nJupyter starts the kernel with: iagent kernel CONNECTION_FILE",
    subcommands = {
      RunCommand.class,
      ChatCommand.class,
      ServeCommand.class,
      RecordingCommand.ToRecord.class,
      RecordingCommand.ToReplay.class,
      ShowCommand.class,
      DoctorCommand.class,
      FetchServerCommand.class,
      TrustCommand.class
    },
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT)
final class IagentCommand {
  static int execute(String[] args) {
    Utf8.useForOutput();
    var commandLine = new CommandLine(new IagentCommand());
    commandLine.getCommandSpec().version("iagent " + Version.NUMBER);
    return commandLine
        .setExpandAtFiles(false)
        .setExecutionExceptionHandler(IagentCommand::report)
        .setOut(new PrintWriter(System.out, true, StandardCharsets.UTF_8))
        .setErr(new PrintWriter(System.err, true, StandardCharsets.UTF_8))
        .execute(Utf8.arguments(args));
  }

  @Command(description = "Adds the kernel to Jupyter, with its own copy of this jar.")
  void install(
      @Mixin Destination destination,
      @Option(
              names = "--no-archive",
              description = "Leaves the class archive, for a quick start, to the first kernel.")
          boolean noArchive)
      throws InterruptedException {
    Voice voice = Voice.ofThisFolder();
    var spec = new KernelSpec(destination.kernelFolder());
    if (spec.isThisWheel()) {
      voice.say("pip has already installed the iagent kernel in {0}", spec.folder());
      return;
    }
    spec.install();
    if (!noArchive && !spec.archive().make()) {
      voice.say("This Java made no class archive, so the kernel will start more slowly.");
    }
    voice.say("Installed the iagent kernel in {0}", spec.folder());
  }

  @Command(description = "Removes the kernel from Jupyter.")
  void uninstall(@Mixin Destination destination) {
    Path folder = destination.kernelFolder();
    new KernelSpec(folder).uninstall();
    Voice.ofThisFolder().say("Removed the iagent kernel from {0}", folder);
  }

  @Command(description = "Copies the lessons to a folder. Files that are there stay as they are.")
  void tutorial(
      @Parameters(paramLabel = "DIR", description = "It is made if need be.") String dir) {
    Path folder = Path.of(dir).toAbsolutePath().normalize();
    Lessons.Copy copy = Lessons.copyTo(folder);
    Voice.ofThisFolder()
        .say(
            "The lessons are in {0} (files copied: {1}; already there and left alone: {2}).\n"
                + "To open them, run in that folder: jupyter lab",
            folder, copy.written(), copy.kept());
  }

  private static int report(Exception failure, CommandLine command, ParseResult parsed)
      throws Exception {
    Voice voice =
        command.getMixins().get("options") instanceof SessionOptions options
            ? options.voice()
            : Voice.ofThisFolder();
    if (failure instanceof InvalidPathException path) {
      voice.warn(
          Text.of(
              "Java cannot use the path {0}. If it is not plain ASCII, set LC_ALL=C.UTF-8.",
              path.getInput()));
    } else if (failure instanceof IagentException known) {
      voice.complain(known);
    } else {
      throw failure;
    }
    return ExitCode.of(failure);
  }
}
