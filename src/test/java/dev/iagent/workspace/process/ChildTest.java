package dev.iagent.workspace.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.iagent.util.Secrets;
import dev.iagent.workspace.Workspace;
import dev.iagent.workspace.process.Confinement.Mode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ChildTest {
  @TempDir Path folder;
  private final AtomicReference<Confinement> confinement = new AtomicReference<>();

  @ParameterizedTest
  @EnumSource(names = {"AUTO", "OFF"})
  void talksOnThreeStreamsAndOutlivesTheThreadThatStartedIt(Mode mode) throws Exception {
    try (Commands commands = open(mode)) {
      var argv = List.of("bash", "-c", "read x; echo $x $EXTRA; echo err >&2; sleep 300 & exit 7");
      var launched = new AtomicReference<Child>();
      var starter = new Thread(() -> launched.set(commands.launch(argv, Map.of("EXTRA", "好'"))));
      starter.start();
      starter.join();
      Child child = Objects.requireNonNull(launched.get());
      assertThat(child.exitCode()).isEmpty();
      child.send("你");
      assertThat(child.output()).asString(StandardCharsets.UTF_8).isEqualTo("你 好'\n");
      assertThat(child.errors()).hasContent("err");
      while (child.isAlive()) {
        Thread.sleep(5);
      }
      assertThat(child.exitCode()).hasValue(7);
      assertThat(child.isCurrent()).isTrue();
      confinement.set(Confinements.of(mode, false));
      assertThat(child.isCurrent()).isFalse();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"AUTO", "OFF"})
  void endsWhenItsInputClosesOrIsClogged(Mode mode) throws Exception {
    try (Commands commands = open(mode)) {
      Child cutOff = sleeper(commands);
      cutOff.tree().supervisor().getOutputStream().close();
      assertThat(cutOff.output().read()).isEqualTo(-1);

      Child clogged = sleeper(commands);
      var writing =
          CompletableFuture.runAsync(
              () ->
                  assertThatThrownBy(
                          () ->
                              clogged
                                  .tree()
                                  .supervisor()
                                  .getOutputStream()
                                  .write(new byte[4_000_000]))
                      .isInstanceOf(IOException.class));
      Thread.sleep(100);
      clogged.end();
      writing.get();
      assertThat(clogged.output().read()).isEqualTo(-1);
    }
  }

  private static Child sleeper(Commands commands) throws IOException {
    Child child = commands.launch(List.of("bash", "-c", "sleep 300 & printf x; wait"), Map.of());
    assertThat(child.output().read()).isEqualTo('x');
    return child;
  }

  private Commands open(Mode mode) {
    confinement.set(Confinements.of(mode, true));
    var environment = Map.of("PATH", System.getenv("PATH"));
    return new Commands(Workspace.at(folder), environment, new Secrets(), confinement::get);
  }
}
