package dev.iagent.model.local;

import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.TemporaryNames;
import dev.iagent.util.Text;
import dev.iagent.workspace.FileTree;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;

/** What differs between the programs that can serve a model. One is made for each start. */
abstract class Engine {
  static final String HOST = "127.0.0.1";
  static final Text IF_IT_DOES_NOT_LOAD =
      Text.of("Check the file, update the server, or lower context_window to save memory.");

  final String name;

  /** It runs here and not in a workspace, since it may load libraries from where it runs. */
  final Path folder = newFolder();

  final int port = freePort();
  final String origin = "http://" + HOST + ":" + port;
  final List<String> command = new ArrayList<>();

  /** Variables that the user's own override. */
  final Map<String, String> defaults = new HashMap<>();

  /** Variables that override the user's own. */
  final Map<String, String> variables = new HashMap<>();

  /** What the user should know, once it has started. */
  final List<Text> warnings = new ArrayList<>();

  /** No request is served without it, so the computer's other users are kept out. */
  final String key = UUID.randomUUID().toString();

  /** What a request must call the model, if not by its own name. */
  Optional<String> model = Optional.empty();

  /** Whether it drops the start of a request that is too long, where it should refuse it. */
  boolean cutsSilently;

  Engine(String name) {
    this.name = name;
    // Not as an argument, which every user of the computer can read.
    variables.put("LLAMA_API_KEY", key);
  }

  /** Asks whether the model is loaded. The answer may wait until it is. */
  abstract Request probe();

  Request.Builder request(String path) {
    return new Request.Builder().url(origin + path).header("Authorization", "Bearer " + key);
  }

  boolean isLoaded(Response answer) throws IOException {
    return answer.isSuccessful();
  }

  /** May ask the running server what it can do. */
  void onLoaded(OkHttpClient client, Cancellation cancellation) {}

  /** What to do if it has neither vector instructions nor a GPU. */
  abstract Text ifSlow();

  /** Removes what was made for it. */
  void close() {
    FileTree.discard(folder);
  }

  static Path newFolder() {
    return Io.get(Text.of("make a temporary folder"), () -> TemporaryNames.newFolder("server"));
  }

  private static int freePort() {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new IagentException(
          "No port is free for a local model: {0}.",
          "Check that programs may listen on {1}.", IagentException.reason(e), HOST);
    }
  }
}
