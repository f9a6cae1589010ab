package dev.iagent.model.local;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import dev.iagent.util.net.Sender;
import dev.iagent.workspace.FileNames;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.ByteString;

/**
 * An Ollama with a temporary home of its own, so that the user's Ollama and its models are left
 * alone. The store is written here, because importing a file would copy its gigabytes. Ollama takes
 * no key, so it runs behind a {@link Door}.
 */
final class Ollama extends Engine {
  static final String PROGRAM = "ollama";

  // Host, owner and name. A file's own name may hold characters that Ollama refuses.
  private static final String MODEL = "localhost/iagent/model";
  private static final Pattern VERSION = Pattern.compile("(\\d+)\\.(\\d{1,9})");
  private static final String LAYER = "application/vnd.ollama.image.";

  private final Door door;
  private final boolean prefersOwnTemplate;

  /** {@code ownNetwork} starts a command in a network of its own. */
  Ollama(List<String> ownNetwork, String program, Weights weights, int contextTokens)
      throws IOException {
    super("Ollama");
    ChatFormat format = ChatFormat.of(weights);
    prefersOwnTemplate =
        format.warning().isPresent()
            && weights.beside(".jinja").isEmpty()
            && !weights.chatTemplate().isEmpty();
    Path socket = folder.resolve("door");
    try {
      writeStore(weights.file(), format, contextTokens);
      door = Door.open(port, key, socket);
    } catch (IOException e) {
      super.close();
      throw e;
    }
    command.addAll(ownNetwork);
    command.addAll(innerDoor(socket));
    command.addAll(List.of(program, "serve"));
    List.of("HOME", "USERPROFILE", "OLLAMA_MODELS")
        .forEach(each -> variables.put(each, FileNames.text(folder)));
    variables.put("OLLAMA_HOST", origin);
    variables.put("OLLAMA_ORIGINS", ""); // The user's own may let any web page in.
    variables.put("OLLAMA_NO_CLOUD", "1");
    variables.put("OLLAMA_NUM_PARALLEL", "1"); // One slot reuses its last prompt.
    variables.put(
        "OLLAMA_KEEP_ALIVE", "-1"); // Else five idle minutes lose the model and its cache.
    format.warning().ifPresent(warnings::add);
    // An Ollama that can run the file's own template then does, and an older one uses our guess.
    if (prefersOwnTemplate) {
      variables.put("OLLAMA_GO_TEMPLATE", "0");
    }
    model = Optional.of(MODEL);
    cutsSilently = true;
  }

  // A request with no prompt is answered when the model is in memory.
  @Override
  Request probe() {
    String json = Json.object().put("model", MODEL).toString();
    RequestBody body = RequestBody.create(json, MediaType.get("application/json"));
    return request("/api/generate").post(body).build();
  }

  @Override
  boolean isLoaded(Response answer) throws IOException {
    if (answer.isSuccessful()) {
      return true;
    }
    String words = answer.body().string();
    String reason =
        Texts.cutEnd(Json.parseOrMissing(words).path("error").asText(words).strip(), 300);
    throw new IagentException(
        Text.of("Ollama could not load the model: {0}.", reason), IF_IT_DOES_NOT_LOAD);
  }

  @Override
  void onLoaded(OkHttpClient client, Cancellation cancellation) {
    if (prefersOwnTemplate && runsOwnTemplates(client, cancellation)) {
      warnings.clear();
    }
  }

  /** It does from 0.30. */
  private boolean runsOwnTemplates(OkHttpClient client, Cancellation cancellation) {
    Request request = request("/api/version").build();
    try {
      String json =
          Sender.send(client.newCall(request), cancellation, answer -> answer.body().string());
      Matcher version = VERSION.matcher(Json.parseOrMissing(json).path("version").asText());
      return version.lookingAt()
          && (!version.group(1).equals("0") || Integer.parseInt(version.group(2)) >= 30);
    } catch (IOException e) {
      return false;
    }
  }

  @Override
  Text ifSlow() {
    return Text.of("Use a newer computer, or a hosted model.");
  }

  @Override
  void close() {
    door.close();
    super.close();
  }

  private List<String> innerDoor(Path socket) {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    URL jar = Door.class.getProtectionDomain().getCodeSource().getLocation();
    return List.of(
        java,
        "-Xint",
        "-XX:+UseSerialGC",
        "-cp",
        FileNames.text(Path.of(URI.create(jar.toString()))),
        Door.class.getName(),
        FileNames.text(socket),
        Integer.toString(port));
  }

  private void writeStore(Path weights, ChatFormat format, int contextTokens) throws IOException {
    Files.createDirectory(folder.resolve("blobs"));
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
    Path manifests = Files.createDirectories(folder.resolve("manifests").resolve(MODEL));
    Files.writeString(manifests.resolve("latest"), manifest.toString());
  }

  private ObjectNode blob(String mediaType, String text) throws IOException {
    String digest = ByteString.encodeUtf8(text).sha256().hex();
    return entry(mediaType, digest, Files.writeString(blobPath(digest), text));
  }

  // Ollama takes the digest on trust, so the file need not be read for it.
  private ObjectNode link(Path weights) throws IOException {
    String digest = "0".repeat(64);
    Files.createSymbolicLink(blobPath(digest), weights);
    return entry(LAYER + "model", digest, weights);
  }

  private Path blobPath(String digest) {
    return folder.resolve("blobs").resolve("sha256-" + digest);
  }

  private static ObjectNode entry(String mediaType, String digest, Path file) throws IOException {
    return Json.object()
        .put("mediaType", mediaType)
        .put("digest", "sha256:" + digest)
        .put("size", Files.size(file));
  }
}
