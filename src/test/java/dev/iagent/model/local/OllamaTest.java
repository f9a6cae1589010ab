package dev.iagent.model.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.iagent.util.Cancellation;
import dev.iagent.util.TemporaryNames;
import dev.iagent.workspace.FileTree;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OllamaTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "[INST], 0.30.0, true, false",
    "[INST], 1.2.0, true, false",
    "[INST], 0.24.0, true, true",
    "[INST], 0.9.6, true, true",
    "'', 0.33.0, false, true",
    "<|im_start|>, 0.33.0, false, false"
  })
  void anUnknownFamilyGetsItsOwnTemplateWhereOllamaCanRunIt(
      String template, String version, boolean asksForOwn, boolean warns) throws IOException {
    String header =
        "GGUFtokenizer.chat_template\b\0\0\0" + (char) template.length() + "\0".repeat(7);
    Path file =
        Files.writeString(
            folder.resolve("x.gguf"), template.isEmpty() ? "GGUF" : header + template);
    var ollama = new Ollama("ollama", new Weights(file), 4096);
    try (var server = new MockWebServer()) {
      server.enqueue(new MockResponse.Builder().body("{\"version\":\"" + version + "\"}").build());
      server.start(InetAddress.getLoopbackAddress(), ollama.port);
      ollama.onLoaded(new OkHttpClient.Builder().proxy(Proxy.NO_PROXY).build(), new Cancellation());
      assertThat(ollama.variables.get("OLLAMA_GO_TEMPLATE")).isEqualTo(asksForOwn ? "0" : null);
      assertThat(ollama.warnings).hasSize(warns ? 1 : 0);
    } finally {
      ollama.close();
    }
  }

  @Test
  void weightsOnTheTemporaryFoldersDiskGetNothingBesideThem() throws IOException {
    Path home = Ollama.newHomeOnDiskOf(Files.createFile(folder.resolve("x.gguf")));
    Files.delete(home);
    assertThat(home.startsWith(folder.toRealPath())).isFalse();
  }

  @Test
  void weightsOnAnotherDiskCanBeHardLinkedAndAKilledKernelsHomeGoes() throws IOException {
    Path memory = Path.of("/dev/shm");
    assumeTrue(
        Files.isWritable(memory) && !Files.getFileStore(memory).equals(Files.getFileStore(folder)));
    Path disk = Files.createTempDirectory(memory, "disk");
    try {
      Path weights = Files.writeString(disk.resolve("x.gguf"), "GGUF");
      String pid = "-" + ProcessHandle.current().pid() + "-";
      Path left =
          Files.createDirectory(
              disk.resolve(TemporaryNames.of("ollama").replace(pid, "-999999999-")));
      Path home = Ollama.newHomeOnDiskOf(weights);
      assertThat(Files.createLink(home.resolve("blob"), weights)).hasContent("GGUF");
      assertThat(left).doesNotExist();
    } finally {
      FileTree.discard(disk);
    }
  }
}
