package dev.iagent.workspace.process;

import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.util.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A folder stands in for each kind of system. */
class NoSandboxTest {
  private static final String REFUSED = "bwrap: setting up uid map: Permission denied";
  private static final String APPARMOR = "proc/sys/kernel/apparmor_restrict_unprivileged_userns";

  @TempDir Path root;

  @Test
  void appArmorIsBlamedOnlyWhileItRestricts() throws IOException {
    write(APPARMOR, "0\n");
    assertThat(explain(REFUSED).remedy().english()).contains("user.max_user_namespaces");
    write(APPARMOR, "1\n");
    assertThat(explain(REFUSED).reason().english()).contains("AppArmor");
    assertThat(explain(REFUSED).remedy().english())
        .contains("apparmor-profiles", "bwrap-userns-restrict");
  }

  @ParameterizedTest
  @ValueSource(strings = {".dockerenv", "run/.containerenv"})
  void aContainerComesBeforeItsHostsAppArmor(String mark) throws IOException {
    write(APPARMOR, "1\n");
    write(mark, "");
    assertThat(explain(REFUSED).reason().english()).contains("container");
    assertThat(explain("bwrap: Unknown option --cap-drop").reason().english())
        .isEqualTo("bubblewrap fails");
  }

  @Test
  void aPodIsAContainer() {
    var pod = Map.of("KUBERNETES_SERVICE_HOST", "cluster.test");
    assertThat(NoSandbox.explain(Text.verbatim(REFUSED), root, pod).reason().english())
        .contains("container");
  }

  private NoSandbox explain(String message) {
    return NoSandbox.explain(Text.verbatim(message), root, Map.of());
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    Files.writeString(root.resolve(name), text);
  }
}
