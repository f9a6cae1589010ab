package dev.iagent.front.cli;

import dev.iagent.cell.CellRunner;
import dev.iagent.front.jupyter.Kernel;
import dev.iagent.grammar.PlainCells;
import dev.iagent.session.Session;
import dev.iagent.util.IagentException;
import dev.iagent.util.Lazy;
import dev.iagent.util.Threads;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;

/** The entry point of the jar. */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws InterruptedException {
    // Jupyter's launch skips the option parser, which is slow to load and would refuse the extra
    // arguments that some clients add.
    boolean isLaunch = args.length >= 2 && args[0].equals("kernel") && !args[1].startsWith("-");
    System.exit(
        isLaunch
            ? serveKernel(args[1], KernelSpec.plainCellsIn(List.of(args)))
            : IagentCommand.execute(args));
  }

  private static int serveKernel(String connectionFile, PlainCells plainCells)
      throws InterruptedException {
    Instant started = Instant.now();
    var session = new Lazy<>(() -> open(plainCells, started));
    if (plainCells != PlainCells.TASKS) {
      Threads.start("start-ahead", () -> startAhead(session, plainCells));
    }
    try {
      new Kernel(Path.of(connectionFile), plainCells, () -> new CellRunner(session.get())).serve();
      ClassArchive.renewIfUnused();
      return ExitCode.DONE;
    } catch (IagentException e) {
      Voice.ofThisFolder().complain(e);
      return ExitCode.FAILED;
    }
  }

  private static Session open(PlainCells plainCells, Instant started) {
    var session = new Session(Path.of("").toAbsolutePath(), System.getenv(), plainCells);
    session.settings().trustStore().startedAt(started);
    return session;
  }

  /** Starts the process of the cells while the kernel is still binding its sockets. */
  private static void startAhead(Supplier<Session> session, PlainCells language) {
    try {
      session.get().workbenches().interpreters().of(language).startAhead();
    } catch (IagentException e) {
      System.getLogger("dev.iagent")
          .log(System.Logger.Level.DEBUG, "The first cell will report this.", e);
    }
  }
}
