package dev.iagent.front.cli;

import dev.iagent.cell.CellRunner;
import dev.iagent.front.jupyter.Kernel;
import dev.iagent.session.Session;
import dev.iagent.util.IagentException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;

/** The entry point of the jar. */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws InterruptedException {
    // Jupyter's launch skips the option parser, which is slow to load and would refuse the extra
    // arguments that some clients add.
    boolean isLaunch = args.length >= 2 && args[0].equals("kernel") && !args[1].startsWith("-");
    System.exit(
        isLaunch
            ? serveKernel(args[1], List.of(args).contains(KernelSpec.PYTHON_FLAG))
            : IagentCommand.execute(args));
  }

  private static int serveKernel(String connectionFile, boolean speaksPython)
      throws InterruptedException {
    Instant started = Instant.now();
    try {
      new Kernel(
              Path.of(connectionFile),
              speaksPython,
              () -> {
                var session = new Session(Path.of("").toAbsolutePath(), System.getenv());
                session.settings().trustStore().startedAt(started);
                return new CellRunner(session, speaksPython);
              })
          .serve();
      ClassArchive.renewIfUnused();
      return 0;
    } catch (IagentException e) {
      System.err.println(e.getMessage());
      return 1;
    }
  }
}
