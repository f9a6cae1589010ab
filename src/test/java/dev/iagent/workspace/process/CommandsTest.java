package dev.iagent.workspace.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.iagent.util.Cancellation;
import dev.iagent.util.Secrets;
import dev.iagent.workspace.Processes;
import dev.iagent.workspace.Workspace;
import dev.iagent.workspace.process.Commands.Ending;
import dev.iagent.workspace.process.Commands.Finished;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandsTest {
  private static final String KEY = "sk-test-0123456789abcdef";

  @TempDir Path folder;
  private final StringBuilder streamed = new StringBuilder();
  private Commands commands;

  @BeforeEach
  void open() {
    var secrets = new Secrets();
    secrets.add(KEY);
    var environment =
        Map.of(
            "PATH",
            System.getenv("PATH"),
            "PAGER",
            "less",
            "HARMLESS",
            "Bearer " + KEY,
            "GITHUB_TOKEN",
            "unknown1",
            "PGPASSWORD",
            "unknown2",
            "my_api_key",
            "unknown3",
            "KEYBOARD",
            "dvorak",
            "TOKENIZERS_PARALLELISM",
            "false");
    commands = new Commands(Workspace.at(folder), environment, secrets, () -> Confinements.NONE);
  }

  @AfterEach
  void close() {
    commands.close();
  }

  @Test
  void givesBothStreamsInOrderAndTheCode() {
    assertThat(run("echo out; echo err >&2; echo again; exit 3"))
        .isEqualTo(new Finished(new Ending.Exited(3), "out\nerr\nagain\n"));
    assertThat(streamed.toString()).isEqualTo("out\nerr\nagain\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"cat", "read x", "kill 0", "kill -9 $$", "echo 'open", "}", "exec >&-"})
  void returnsWithoutWaiting(String command) {
    assertThat(run(command).ending()).isInstanceOf(Ending.Exited.class);
  }

  @Test
  void passesTheCommandVerbatimAndRunsItInTheWorkspace() throws IOException {
    String text = "it's \"$HOME\" `x` \\n %s ! 你好 😀";
    assertThat(run("cat <<'END'\n" + text + "\nEND\npwd").output())
        .isEqualTo(text + "\n" + folder.toRealPath() + "\n");
  }

  @Test
  void keepsKeysOutOfTheEnvironment() {
    assertThat(run("env").output())
        .contains("KEYBOARD=dvorak", "TOKENIZERS_PARALLELISM", "GIT_PAGER=cat")
        .contains("PYTHONDONTWRITEBYTECODE=1")
        .doesNotContain("HARMLESS", "unknown", "PAGER=less", "JAVA_HOME");
  }

  @Test
  void aKeyOrACharacterSplitBetweenWritesComesOutRight() {
    String command =
        "printf sk-test-0123; sleep 0.1; printf '456789abcdef\\344\\275'; sleep 0.1; printf '\\240'";
    assertThat(run(command).output()).isEqualTo(Secrets.MASK + "你").isEqualTo(streamed.toString());
  }

  @Test
  void longOutputIsCutInTheMiddleAndSavedWholeButMasked() throws IOException {
    String output = run("seq 10000; echo " + KEY + "; seq 10000").output();
    var marker =
        Pattern.compile("\n\\[… ([\\d,]+) characters cut; all is in (\\S+) …]\n").matcher(output);
    assertThat(marker.find()).isTrue();
    String whole = Files.readString(folder.resolve(marker.group(2)));
    assertThat(whole).isEqualTo(streamed.toString()).contains("10000\n" + Secrets.MASK + "\n1\n");
    assertThat(whole)
        .startsWith(output.substring(0, marker.start()))
        .endsWith(output.substring(marker.end()));
    assertThat(
            output.length()
                - marker.group().length()
                + Integer.parseInt(marker.group(1).replace(",", "")))
        .isEqualTo(whole.length());
  }

  @Test
  void onlyTheLatestLongOutputsAreSaved() {
    IntStream.range(0, 8).forEach(i -> run("seq 1000" + i));
    assertThat(folder.resolve(".iagent/output").toFile().list()).hasSize(5);
  }

  @Test
  void aTimeoutEndsTheTreeAndKeepsTheOutput() {
    String command = "echo early; (sleep 300 & echo $! >pid; wait; touch late) & wait";
    assertThat(
            commands.run(
                command,
                Confinement.Role.USER,
                Duration.ofSeconds(1),
                text -> {},
                new Cancellation()))
        .isEqualTo(new Finished(new Ending.TimedOut(), "early\n"));
    Processes.awaitEnd(folder.resolve("pid"));
    assertThat(folder.resolve("late")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(env -i sleep 300 & echo $! >pid)",
        "trap '' TERM INT HUP; sleep 300 & echo $! >pid",
        "set -m; env -i sleep 300 & echo $! >pid"
      })
  void anInterruptEndsOrphansStubbornProcessesAndOtherGroups(String start) {
    interruptAfter(start);
    Processes.awaitEnd(folder.resolve("pid"));
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void daemonsAreEndedToo() throws IOException {
    run("setsid sleep 300 & echo $! >earlier");
    interruptAfter("(setsid sleep 300 & echo $! >pid); sleep 0.1");
    Processes.awaitEnd(folder.resolve("pid"));
    assertThat(Processes.isRunning(folder.resolve("earlier"))).isTrue();
    commands.close();
    Processes.awaitEnd(folder.resolve("earlier"));
  }

  @Test
  void aBackgroundProcessOutlivesItsCommandUntilClose() throws IOException {
    Finished outcome = run("(sleep 0.2; seq 100000 && touch done; sleep 300) & echo $! >pid");
    assertThat(outcome.ending()).isEqualTo(new Ending.Exited(0));
    run("until [ -e done ]; do sleep 0.05; done");
    assertThat(folder.resolve("done")).exists();
    assertThat(Processes.isRunning(folder.resolve("pid"))).isTrue();
    commands.close();
    Processes.awaitEnd(folder.resolve("pid"));
  }

  @Test
  void closingEndsARunningCommand() {
    String command = "sleep 300 & echo $! >pid; echo ready; wait";
    assertThat(
            commands.run(
                command,
                Confinement.Role.USER,
                Duration.ofSeconds(20),
                text -> commands.close(),
                new Cancellation()))
        .isEqualTo(new Finished(new Ending.Cancelled(), "ready\n"));
    Processes.awaitEnd(folder.resolve("pid"));
  }

  @Test
  void aLongCommandRunsAndOneBeyondTheLimitIsRefused() {
    assertThat(run("echo " + "x".repeat(119_000) + " | wc -c").output()).contains("119001");
    assertThatThrownBy(() -> run("#".repeat(120_001))).hasMessageContaining("120,000 bytes");
  }

  private void interruptAfter(String start) {
    var stop = new Cancellation();
    assertThat(
            commands.run(
                start + "; echo ready; sleep 300",
                Confinement.Role.USER,
                Duration.ofSeconds(20),
                text -> stop.cancel(),
                stop))
        .isEqualTo(new Finished(new Ending.Cancelled(), "ready\n"));
  }

  private Finished run(String command) {
    return commands.run(
        command,
        Confinement.Role.USER,
        Duration.ofSeconds(20),
        streamed::append,
        new Cancellation());
  }
}
