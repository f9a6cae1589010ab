package dev.iagent.workspace.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.iagent.util.Cancellation;
import dev.iagent.util.Secrets;
import dev.iagent.workspace.Workspace;
import dev.iagent.workspace.process.Confinement.Mode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The cases that need a set-up of their own. The rest are in test_sandbox.py. */
@EnabledOnOs(OS.LINUX)
class SandboxTest {
  private static final String PATH = System.getenv("PATH");

  @TempDir Path folder;
  @TempDir Path elsewhere;

  @Test
  void withoutBubblewrapAutoRunsAndOnRefuses() {
    try (Commands auto = open(Mode.AUTO, elsewhere.toString());
        Commands on = open(Mode.ON, elsewhere.toString())) {
      assertThat(auto.describeSandbox()).hasToString("no sandbox: bubblewrap is not installed");
      assertThat(run(auto, "echo hi")).isEqualTo("hi\n");
      assertThatThrownBy(() -> run(on, ": >ran")).hasMessageContaining("Install the package");
      assertThat(folder).isEmptyDirectory();
    }
  }

  @Test
  void aBubblewrapThatFailsIsNoSandbox() throws IOException {
    plantFailing(elsewhere.resolve("bwrap"));
    try (Commands commands = open(Mode.AUTO, elsewhere + ":" + PATH)) {
      assertThat(commands.isSandboxed()).isFalse();
      assertThat(commands.describeSandbox()).hasToString("no sandbox: bubblewrap fails");
      assertThatThrownBy(commands::checkSandbox).hasMessageContaining("(exit code 1)");
    }
  }

  @Test
  void programsInTheWorkspaceNeverRunOutsideTheSandbox() throws IOException {
    plantFailing(folder.resolve("bwrap"));
    plantFailing(folder.resolve("bash"));
    try (Commands commands = open(Mode.ON, folder + ":" + PATH)) {
      assertThat(run(commands, "echo hi")).isEqualTo("hi\n");
    }
  }

  @Test
  void theStateFolderStaysReadOnlyWhenAnotherKernelLeaves() throws IOException {
    try (Commands staying = open(Mode.ON, PATH)) {
      Child child;
      try (Commands leaving = open(Mode.ON, PATH)) {
        run(leaving, "true");
        String script = "printf x; read; mkdir -p .iagent/new";
        child = staying.launch(List.of("bash", "-c", script), Map.of());
        assertThat(child.output().read()).isEqualTo('x');
      }
      child.send("");
      assertThat(child.errors()).asString(StandardCharsets.UTF_8).contains("Read-only");
    }
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aFolderInTheRealTempIsHandedInWithoutWhatIsHidden() throws IOException {
    assumeTrue(elsewhere.startsWith("/tmp"));
    Files.writeString(elsewhere.resolve("a.txt"), "");
    Path keys = Files.createDirectory(elsewhere.resolve("keys"));
    Path link = Files.createSymbolicLink(folder.resolve("link"), elsewhere);
    var confinement =
        new Confinement(Mode.ON, true, List.of(keys), List::of, List.of(), null, Map.of());
    try (var commands =
        new Commands(
            Workspace.at(folder), Map.of("PATH", PATH), new Secrets(), () -> confinement)) {
      assertThat(commands.handIn(folder)).isEqualTo(folder);
      assertThat(run(commands, "ls " + commands.handIn(elsewhere))).isEqualTo("a.txt\n");
      assertThatThrownBy(() -> commands.handIn(keys)).hasMessageContaining("hides");
      assertThatThrownBy(() -> commands.handIn(link)).hasMessageContaining("hides");
    }
  }

  private Commands open(Mode mode, String path) {
    var confinement = Confinements.of(mode, true);
    return new Commands(
        Workspace.at(folder), Map.of("PATH", path), new Secrets(), () -> confinement);
  }

  private static String run(Commands commands, String command) {
    return commands
        .run(command, Confinement.Role.USER, Duration.ofSeconds(20), text -> {}, new Cancellation())
        .output();
  }

  private static void plantFailing(Path program) throws IOException {
    Files.writeString(program, "#!/bin/sh\nexit 1\n");
    Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwx------"));
  }
}
