package dev.iagent.model.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.util.Cancellation;
import dev.iagent.util.Threads;
import java.io.IOException;
import java.net.Proxy;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OllamaTest {
  private static final OkHttpClient CLIENT =
      new OkHttpClient.Builder().proxy(Proxy.NO_PROXY).build();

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
    var ollama = new Ollama(List.of(), "ollama", new Weights(file), 4096);
    try {
      answerBehindDoor(ollama, "{\"version\":\"" + version + "\"}");
      ollama.onLoaded(CLIENT, new Cancellation());
      assertThat(ollama.variables.get("OLLAMA_GO_TEMPLATE")).isEqualTo(asksForOwn ? "0" : null);
      assertThat(ollama.warnings).hasSize(warns ? 1 : 0);
    } finally {
      ollama.close();
    }
  }

  @Test
  void onlyARequestWithTheKeyReachesIt() throws IOException {
    Path file = Files.writeString(folder.resolve("x.gguf"), "GGUF");
    var ollama = new Ollama(List.of(), "ollama", new Weights(file), 4096);
    try {
      answerBehindDoor(ollama, "inside");
      Request.Builder request = ollama.request("/api/ps");
      Request keyed = request.build();
      assertThat(answerTo(request.header("Authorization", "Bearer x").build())).isEqualTo("401 ");
      assertThat(answerTo(request.removeHeader("Authorization").build())).isEqualTo("401 ");
      assertThat(answerTo(keyed)).isEqualTo("200 inside");
      assertThat(Files.getPosixFilePermissions(homeOf(ollama)))
          .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    } finally {
      ollama.close();
    }
  }

  private static String answerTo(Request request) throws IOException {
    try (Response response = CLIENT.newCall(request).execute()) {
      return response.code() + " " + response.body().string();
    }
  }

  private static Path homeOf(Ollama ollama) {
    return Path.of(ollama.variables.get("HOME"));
  }

  /** Answers the first request that comes through, in Ollama's place. */
  private static void answerBehindDoor(Ollama ollama, String body) throws IOException {
    var inner =
        ServerSocketChannel.open(StandardProtocolFamily.UNIX)
            .bind(UnixDomainSocketAddress.of(homeOf(ollama).resolve("door")));
    Threads.start(
        "ollama",
        () -> {
          try (inner;
              SocketChannel visitor = inner.accept()) {
            visitor.read(ByteBuffer.allocate(4096));
            visitor.write(UTF_8.encode("HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n" + body));
          } catch (IOException e) {
            // The test did not ask.
          }
        });
  }
}
