package dev.iagent.front.cli;

import dev.iagent.agent.RunReport;
import dev.iagent.cell.render.ReportJson;
import dev.iagent.front.cli.ExitCode.MisuseException;
import dev.iagent.model.local.LocalServers;
import dev.iagent.session.Program;
import dev.iagent.session.Session;
import dev.iagent.session.settings.Setting;
import dev.iagent.session.settings.Settings;
import dev.iagent.util.IagentException;
import dev.iagent.workspace.FileNames;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that run, chat, serve and doctor share. */
final class SessionOptions {
  @Option(names = "--dir", paramLabel = "DIR", description = "The working folder and workspace.")
  String dir = "";

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "An iagent.yaml, a Mini-Agent config.yaml, a .env or an mcp.json. Repeatable.")
  List<String> configs = new ArrayList<>();

  @Option(names = "--model", paramLabel = "MODEL", description = "The model, as PROVIDER/MODEL.")
  @Nullable String model;

  @Option(names = "--verbose", description = "Adds diagnostics to standard error.")
  boolean verbose;

  @Option(names = "--json", description = "Writes JSON to standard output.")
  boolean json;

  private final LocalServers.Pool localServers = new LocalServers.Pool();
  private final Instant started = Instant.now();
  private volatile @Nullable Voice voice;

  /** A new session, with these options among its settings. */
  Session open() {
    Path folder = path(dir);
    if (!Files.isDirectory(folder)) {
      throw new MisuseException("There is no folder {0}.", "Make it, or correct --dir.", dir);
    }
    var session = new Session(folder, System.getenv(), localServers, Program.NONE);
    voice = new Voice(session.settings(), "");
    session.settings().trustStore().startedAt(started);
    try {
      applyTo(session.settings());
    } catch (IagentException e) {
      throw new MisuseException(e);
    }
    return session;
  }

  /** Uses the language and keys of the session, once that is open. */
  Voice voice() {
    return Objects.requireNonNullElseGet(voice, Voice::ofThisFolder);
  }

  /** Tells how a cell or a task ended, and returns the exit code for that. */
  int conclude(RunReport report) {
    Optional.ofNullable(report.failure()).ifPresent(voice()::complain);
    if (json) {
      System.out.println(ReportJson.of(report));
    }
    return ExitCode.of(report.failure());
  }

  private void applyTo(Settings settings) {
    for (String config : configs) {
      Path file = path(config);
      if (!Files.isRegularFile(file)) {
        throw new IagentException("There is no file {0}.", "Correct --config.", config);
      }
      if (config.toLowerCase(Locale.ROOT).endsWith(".json")) {
        settings.set(Setting.MCP_CONFIG, file.toString());
        settings.vouchForMcpConfig();
      } else {
        settings.addFile(file);
      }
    }
    if (model != null) {
      settings.set(Setting.MODEL, model);
    }
    if (verbose) {
      settings.set(Setting.LOG_LEVEL, "debug");
    }
  }

  static Path path(String typed) {
    return FileNames.resolve(Path.of("").toAbsolutePath(), typed).normalize();
  }
}
