package dev.iagent.tool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.iagent.agent.FileChange;
import dev.iagent.agent.ToolResult;
import dev.iagent.util.Cancellation;
import dev.iagent.util.Text;
import dev.iagent.workspace.Processes;
import dev.iagent.workspace.changes.Authors;
import dev.iagent.workspace.changes.ChangeTracker;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The tools in a JVM of their own, with a small heap, an ASCII locale and little room on disk. */
class HardConditionsTest {
  @TempDir Path folder;

  /** Plays the scene that its first argument names, and prints what the tools said. */
  static final class Kernel {
    public static void main(String[] arguments) throws IOException {
      var tools = new FolderWithTools(Path.of(arguments[1]));
      List<ToolResult> results =
          switch (arguments[0]) {
            case "large" ->
                List.of(
                    tools.call("bash", "command", "head -c 50000000 /dev/zero | tr '\\0' x >big"),
                    tools.call("read_file", "path", "big"),
                    tools.call("bash", "command", "cat big"));
            case "chinese" -> chinese(tools, Path.of(arguments[1], "home"));
            case "full" ->
                List.of(tools.call("write_file", "path", "a.txt", "content", "x".repeat(900_000)));
            default -> List.of(tools.call("bash", "command", "sleep 300 & echo $! >pid; wait"));
          };
      for (ToolResult result : results) {
        System.out.write((result.text() + "\n").getBytes(StandardCharsets.UTF_8));
      }
      System.out.flush();
    }

    private static List<ToolResult> chinese(FolderWithTools tools, Path home) {
      var tracker =
          new ChangeTracker(
              tools.workspace,
              home,
              new Authors(tools.workspace.root().resolve("own.ipynb"), () -> false));
      var watch = tracker.watchAll(new Cancellation());
      return List.of(
          tools.call("write_file", "path", "课 程/笔记.txt", "content", "你好"),
          tools.call("bash", "command", "cat '课 程/笔记.txt'; echo 世界 | tee 结果.txt"),
          tools.call("read_file", "path", "结果.txt"),
          changedFiles(tracker, watch));
    }

    private static ToolResult changedFiles(ChangeTracker tracker, Cancellation.Registration watch) {
      watch.close();
      return ToolResult.ok(
          Text.NONE, tracker.finish().files().stream().map(FileChange::path).toList().toString());
    }
  }

  @Test
  void aFileLargerThanTheHeapIsReadAndPrintedCut() throws Exception {
    assertThat(outputOf(start("large", "")))
        .contains("[Line 1 is cut after 16,000 characters", "49,984,000 characters cut")
        .hasSizeLessThan(40_000);
  }

  @Test
  void chineseNamesAndCommandsWorkInAnAsciiLocale() throws Exception {
    assertThat(outputOf(start("chinese", "")))
        .isEqualTo("Created 课 程/笔记.txt (1 line).\n你好世界\n\n世界\n\n[结果.txt, 课 程/笔记.txt]\n");
  }

  @Test
  void aWriteThatRunsOutOfRoomLeavesTheOldFileAndNoDraft() throws Exception {
    Path file = Files.writeString(folder.resolve("a.txt"), "old");
    assertThat(outputOf(start("full", "ulimit -f 100;"))).startsWith("Could not write a.txt: ");
    assertThat(file).hasContent("old");
    assertThat(folder.toFile().list()).containsExactly("a.txt");
  }

  @Test
  void aKilledKernelTakesItsCommandsAlong() throws Exception {
    Process kernel = start("killed", "");
    Path pid = folder.resolve("pid");
    try {
      await().atMost(Duration.ofSeconds(60)).until(() -> pid.toFile().length() > 0);
    } finally {
      kernel.destroyForcibly();
    }
    Processes.awaitEnd(pid);
  }

  private Process start(String scene, String setUp) throws IOException {
    var builder =
        new ProcessBuilder(
            "bash",
            "-c",
            setUp + "exec \"$@\"",
            "bash",
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx24m",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-XX:-UsePerfData",
            "-cp",
            System.getProperty("java.class.path"),
            Kernel.class.getName(),
            scene,
            folder.toString());
    builder.environment().put("LC_ALL", "C");
    return builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
  }

  private static String outputOf(Process kernel) throws Exception {
    String output = new String(kernel.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(kernel.waitFor()).isZero();
    return output;
  }
}
