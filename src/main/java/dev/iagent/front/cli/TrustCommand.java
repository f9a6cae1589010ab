package dev.iagent.front.cli;

import dev.iagent.front.cli.ExitCode.MisuseException;
import dev.iagent.session.Session;
import dev.iagent.util.Text;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code iagent trust}. */
@Command(
    name = "trust",
    description = "Allows what a folder's settings and mcp.json ask for, until they change.")
final class TrustCommand implements Runnable {
  @Parameters(
      paramLabel = "DIR",
      arity = "0..1",
      description = "The notebook's folder (default: this one).")
  String dir = "";

  @Option(names = "--forget", description = "Takes back every answer given for the folder.")
  boolean forget;

  @Override
  public void run() {
    Path folder = SessionOptions.path(dir);
    if (!Files.isDirectory(folder)) {
      throw new MisuseException(
          "There is no folder {0}.", "Name the folder that holds the notebook.", dir);
    }
    try (var session = new Session(folder, System.getenv())) {
      var voice = new Voice(session.settings(), "");
      if (forget) {
        session.settings().trustStore().forget();
        voice.say("Nothing in {0} is allowed any longer.", folder);
        return;
      }
      List<Text> allowed = session.trust().allowAll();
      voice.say(
          allowed.isEmpty()
              ? "Nothing in {0} waits for consent."
              : "Allowed in {0}, until it changes:",
          folder);
      allowed.forEach(wish -> System.out.println("  " + voice.words(wish)));
    }
  }
}
