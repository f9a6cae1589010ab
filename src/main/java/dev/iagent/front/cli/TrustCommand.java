package dev.iagent.front.cli;

import dev.iagent.front.cli.ExitCode.MisuseException;
import dev.iagent.session.Session;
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
          "There is no folder " + dir + ".", "Name the folder that holds the notebook.");
    }
    try (var session = new Session(folder, System.getenv())) {
      if (forget) {
        session.settings().trustStore().forget();
        System.out.println("Nothing in " + folder + " is allowed any longer.");
        return;
      }
      List<String> allowed = session.trust().allowAll();
      System.out.println(
          allowed.isEmpty()
              ? "Nothing in " + folder + " waits for consent."
              : "Allowed in " + folder + ", until it changes:");
      allowed.forEach(wish -> System.out.println("  " + wish));
    }
  }
}
