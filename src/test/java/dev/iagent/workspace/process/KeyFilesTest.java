package dev.iagent.workspace.process;

import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.util.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyFilesTest {
  private static final String KEY = "sk-test-0123456789abcdef";

  @Test
  void aNewKeyAndAnEditAreBothSeen(@TempDir Path folder) throws IOException, InterruptedException {
    var secrets = new Secrets();
    var keyFiles = new KeyFiles(secrets);
    Path file = folder.toRealPath().resolve(".env");
    List<Path> files = List.of(file);
    assertThat(keyFiles.masked(files)).isEmpty();

    Files.writeString(file, "A=" + KEY);
    Thread.sleep(150); // A file that is newer than this is always read again.
    assertThat(keyFiles.masked(files)).isEmpty();
    secrets.add(KEY);
    assertThat(keyFiles.masked(files)).containsEntry(file, "A=" + Secrets.MASK);

    Files.writeString(file, "B=" + KEY);
    assertThat(keyFiles.masked(files)).containsEntry(file, "B=" + Secrets.MASK);
    Files.delete(file);
    assertThat(keyFiles.masked(files)).isEmpty();
  }
}
