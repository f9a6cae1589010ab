package dev.iagent.model.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.TemporaryNames;
import dev.iagent.util.Texts;
import dev.iagent.workspace.FileNames;
import dev.iagent.workspace.FileTree;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import okio.ByteString;

/**
 * An Ollama with a temporary home of its own, so that the user's Ollama and its models are left
 * alone. The store is written here, because importing a file would copy its gigabytes.
 */
final class Ollama implements Engine {
  static final String PROGRAM = "ollama";

  // Host, owner and name. A file's own name may hold characters that Ollama refuses.
  private static final String MODEL = "localhost/iagent/model";
  private static final String LAYER = "application/vnd.ollama.image.";

  private final String program;
  private final Port port;
  private final Path home;
  private final ChatFormat format;

  Ollama(String program, Weights weights, int contextTokens, Port port) throws IOException {
    this.program = program;
    this.port = port;
    this.format = ChatFormat.of(weights);
    this.home = TemporaryNames.newFolder("ollama");
    try {
      writeStore(weights.file(), contextTokens);
    } catch (IOException e) {
      close();
      throw e;
    }
  }

  @Override
  public String name() {
    return "Ollama";
  }

  @Override
  public List<String> command() {
    return List.of(program, "serve");
  }

  @Override
  public Map<String, String> variables() {
    return Map.of(
        "HOME",
        FileNames.text(home),
        "USERPROFILE",
        FileNames.text(home),
        "OLLAMA_MODELS",
        FileNames.text(home),
        "OLLAMA_HOST",
        port.origin(),
        "OLLAMA_ORIGINS",
        "", // The user's own may let any web page in.
        "OLLAMA_NO_CLOUD",
        "1",
        "OLLAMA_NUM_PARALLEL",
        "1", // One slot reuses its last prompt.
        "OLLAMA_KEEP_ALIVE",
        "-1"); // Else five idle minutes lose the model and its cache.
  }

  @Override
  public String model(LocalName name) {
    return MODEL;
  }

  // A request with no prompt is answered when the model is in memory.
  @Override
  public boolean load() throws IOException {
    HttpURLConnection request = port.open("/api/generate");
    request.setDoOutput(true);
    request.setRequestProperty("Content-Type", "application/json");
    try (OutputStream body = request.getOutputStream()) {
      body.write(Json.object().put("model", MODEL).toString().getBytes(UTF_8));
    }
    if (request.getResponseCode() == HttpURLConnection.HTTP_OK) {
      request.disconnect();
      return true;
    }
    try (InputStream error = request.getErrorStream()) {
      String words = error == null ? "" : new String(error.readAllBytes(), UTF_8);
      String reason =
          Json.parseObject(words).map(json -> json.path("error").asText()).orElse(words);
      throw new IagentException(
          "Ollama could not load the model: " + Texts.cutEnd(reason.strip(), 300) + ".",
          Engine.IF_IT_DOES_NOT_LOAD);
    }
  }

  @Override
  public List<String> warnings() {
    return format.warning().stream().toList();
  }

  @Override
  public boolean cutsSilently() {
    return true;
  }

  @Override
  public void close() {
    FileTree.discard(home);
  }

  private void writeStore(Path weights, int contextTokens) throws IOException {
    Files.createDirectory(home.resolve("blobs"));
    ObjectNode manifest = Json.object().put("schemaVersion", 2);
    String config = Json.object().put("model_format", "gguf").toString();
    manifest.set("config", blob("application/vnd.docker.container.image.v1+json", config));
    // Ollama's usual penalty on repeats would spoil code, and text that must be copied exactly.
    ObjectNode parameters = Json.object().put("num_ctx", contextTokens).put("repeat_penalty", 1.0);
    parameters.put("use_mmap", true); // Loads sooner, and kernels share one copy in memory.
    format.stops().forEach(parameters.putArray("stop")::add);
    manifest
        .putArray("layers")
        .add(link(weights))
        .add(blob(LAYER + "template", format.template()))
        .add(blob(LAYER + "params", parameters.toString()));
    Path folder = Files.createDirectories(home.resolve("manifests").resolve(MODEL));
    Files.writeString(folder.resolve("latest"), manifest.toString());
  }

  private ObjectNode blob(String mediaType, String text) throws IOException {
    String digest = ByteString.encodeUtf8(text).sha256().hex();
    return entry(mediaType, digest, Files.writeString(blobPath(digest), text));
  }

  // Ollama takes the digest on trust, so the file need not be read for it.
  private ObjectNode link(Path weights) throws IOException {
    String digest = "0".repeat(64);
    if (File.separatorChar == '\\') { // Where a symbolic link needs an administrator.
      Files.createLink(blobPath(digest), weights);
    } else {
      Files.createSymbolicLink(blobPath(digest), weights);
    }
    return entry(LAYER + "model", digest, weights);
  }

  private Path blobPath(String digest) {
    return home.resolve("blobs").resolve("sha256-" + digest);
  }

  private static ObjectNode entry(String mediaType, String digest, Path file) throws IOException {
    return Json.object()
        .put("mediaType", mediaType)
        .put("digest", "sha256:" + digest)
        .put("size", Files.size(file));
  }
}
