package dev.iagent.front.cli;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.iagent.util.Archives;
import dev.iagent.util.TemporaryNames;
import dev.iagent.util.Version;
import dev.iagent.workspace.FileTree;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.lang.System.Logger.Level;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * The classes that a kernel needs, parsed and checked ahead of time, in a file that the JVM maps at
 * its start and that all kernels on a machine share. It fits one jar and one JDK. Without it a
 * kernel only starts more slowly.
 *
 * <p>Java cells get a second one beside it. That holds only the JDK's classes, such as javac's, so
 * it fits any class path.
 */
record ClassArchive(Path file, Path jar) {
  static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");

  // By name, since it runs only in a JVM of its own.
  private static final String TRAINING_RUN = "dev.iagent.front.cli.TrainingRun";

  private static final long PATIENCE_SECONDS = 120;

  /** Makes the archive that the argument names. */
  public static void main(String[] args) throws InterruptedException {
    new ClassArchive(Path.of(args[0]), Version.jar()).make();
  }

  /**
   * If this JVM was given an archive and could not use it, has a new one made for the next kernel.
   * That goes on after this process has ended, so that nobody waits for it.
   */
  static void renewIfUnused() {
    Path wanted = Archives.ofKernel().orElse(null);
    boolean inUse = System.getProperty("java.vm.info", "").contains("sharing");
    if (wanted == null || inUse || !Files.isWritable(wanted.resolveSibling("."))) {
      return;
    }
    try {
      new ClassArchive(wanted, Version.jar())
          .onJar(ClassArchive.class.getName(), wanted.toString())
          .start();
    } catch (IOException e) {
      System.getLogger("dev.iagent").log(Level.DEBUG, "Could not renew " + wanted, e);
    }
  }

  /**
   * Lists the classes that a {@link TrainingRun} loads, and archives those. Says if that worked.
   */
  boolean make() throws InterruptedException {
    // Kernels that stop together each ask for a new archive, and one is enough.
    try (var turn = FileChannel.open(file.resolveSibling("archiving.lock"), CREATE, WRITE)) {
      if (turn.tryLock() == null) {
        return false;
      }
      Path folder = file.resolveSibling(".");
      FileTree.list(folder, TemporaryNames::isAbandoned, 100).forEach(FileTree::discard);
      Path scratch = Files.createDirectory(folder.resolve(TemporaryNames.of("archive")));
      try {
        return makeIn(scratch);
      } finally {
        FileTree.discard(scratch);
      }
    } catch (IOException e) {
      return false;
    }
  }

  private boolean makeIn(Path scratch) throws IOException, InterruptedException {
    Path list = scratch.resolve("kernel.txt");
    Path listOfCells = scratch.resolve("cells.txt");
    ProcessBuilder training =
        onJar("-XX:DumpLoadedClassList=" + list, TRAINING_RUN).directory(scratch.toFile());
    // The JVM of its cells inherits this. For the kernel's own, the command line wins.
    training
        .environment()
        .put("JDK_JAVA_OPTIONS", "-XX:DumpLoadedClassList=" + listOfCells.getFileName());
    return succeeds(training)
        && (!Files.exists(listOfCells) || dump(java(), listOfCells, Archives.ofCellsBeside(file)))
        && dump(onJar(), list, file);
  }

  private static boolean dump(ProcessBuilder java, Path list, Path file)
      throws IOException, InterruptedException {
    Path draft = list.resolveSibling("draft.jsa");
    Collections.addAll(
        java.command(),
        "-Xshare:dump",
        "-XX:SharedClassListFile=" + list,
        "-XX:SharedArchiveFile=" + draft);
    boolean made = succeeds(java);
    if (made) {
      // Java writes an archive read-only, and Windows will not replace or delete such a file.
      Stream.of(draft, file).forEach(archive -> archive.toFile().setWritable(true));
      // By renaming, since a running kernel would crash if its archive changed under it.
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }
    return made;
  }

  private ProcessBuilder onJar(String... arguments) {
    ProcessBuilder java = java();
    Collections.addAll(java.command(), "-cp", jar.toString());
    Collections.addAll(java.command(), arguments);
    return java;
  }

  private static ProcessBuilder java() {
    var builder =
        new ProcessBuilder(JAVA.toString(), "-XX:TieredStopAtLevel=1").redirectErrorStream(true);
    builder
        .environment()
        .keySet()
        .retainAll(Set.of("PATH", "LANG", "LC_ALL", "SystemRoot", "TEMP"));
    builder.environment().putAll(Map.of("IAGENT_HOME", "home", "IAGENT_TRUST", "1"));
    return builder.redirectOutput(Redirect.DISCARD);
  }

  private static boolean succeeds(ProcessBuilder command) throws IOException, InterruptedException {
    Process process = command.start();
    try {
      return process.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS) && process.exitValue() == 0;
    } finally {
      process.destroyForcibly();
    }
  }
}
