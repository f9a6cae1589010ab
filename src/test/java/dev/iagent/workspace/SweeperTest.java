package dev.iagent.workspace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.iagent.util.TemporaryNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SweeperTest {
  @TempDir Path temp;
  @TempDir Path workspace;
  @TempDir Path home;

  // No system gives a process so high a number.
  private static String ofTheDead(String kind) {
    return TemporaryNames.of(kind)
        .replace("-" + ProcessHandle.current().pid() + "-", "-2000000001-");
  }

  private static Path file(Path folder, String name) throws IOException {
    return Files.createFile(Files.createDirectories(folder).resolve(name));
  }

  @Test
  void onlyWhatADeadKernelOfThisMachineLeftIsSwept() throws IOException {
    Path readOnly = file(temp.resolve(ofTheDead("work")).resolve("cache"), "a").getParent();
    readOnly.toFile().setReadOnly();
    List<Path> left =
        List.of(
            readOnly.getParent(),
            file(workspace.resolve("a/b"), "." + ofTheDead("draft")),
            file(home.resolve("logs"), "." + ofTheDead("draft")));
    List<Path> kept =
        List.of(
            file(temp.resolve(TemporaryNames.of("work")), "living"),
            file(workspace, "." + TemporaryNames.of("draft")),
            file(workspace.resolve(ofTheDead("work")), "rescued"),
            file(temp, ofTheDead("work").replaceFirst("work-\\w+", "work-00000000")),
            file(temp, "iagent-12345"));

    Sweeper.sweep(temp, workspace, home);

    assertThat(left).noneMatch(Files::exists);
    assertThat(kept).allMatch(Files::exists);
  }

  @Test
  void whatAnotherUserLeftStays() throws IOException {
    assumeTrue(System.getProperty("user.name").equals("root"), "Only root can give a file away.");
    Path theirs = file(temp, ofTheDead("work"));
    var users = theirs.getFileSystem().getUserPrincipalLookupService();
    Files.setOwner(theirs, users.lookupPrincipalByName("nobody"));

    Sweeper.sweep(temp, workspace, home);

    assertThat(theirs).exists();
  }

  @Test
  void anAtticLastsThirtyDays() throws IOException {
    for (int days : List.of(29, 31)) {
      Path attic = file(Attic.allIn(home).resolve("aged-" + days), "essay").getParent();
      Files.setLastModifiedTime(attic, FileTime.from(Instant.now().minus(Duration.ofDays(days))));
    }
    Sweeper.sweep(temp, workspace, home);

    assertThat(Attic.allIn(home).toFile().list()).containsExactly("aged-29");
  }
}
