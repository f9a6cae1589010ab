package dev.iagent.tool.interpreters;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.util.Json;
import dev.iagent.util.Text;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What leads other people's clients, in the code of a cell, to this kernel.
 *
 * @param variables for a listener at a host and port; none while there is nothing to lead to
 * @param standIns for keys, which are set only where the code has no key of its own
 * @param inDotEnv the variables whose stand-ins give way if the code loads .env
 */
public record GatewayAccess(
    Function<String, Map<String, String>> variables,
    Supplier<Map<String, String>> standIns,
    Supplier<List<String>> inDotEnv,
    Server server) {
  public static final GatewayAccess NONE =
      new GatewayAccess(any -> Map.of(), Map::of, List::of, (socket, isOwn, caller) -> {});

  /** The kernel's one listener. */
  public interface Server {
    /** Serves one connection to its end. {@code isOwn} says that the child itself made it. */
    void serve(Socket socket, boolean isOwn, Caller caller);
  }

  /** The cell whose code has made a connection. */
  public interface Caller {
    /** Has the model answer a request, in parts. */
    void askModel(JsonNode request, Consumer<JsonNode> parts);

    /** Whether the code that is now running is the user's. */
    boolean isUsers();

    void notice(Text sentence);
  }

  /** What a child is told with each job, or null. It fills in its own port. */
  @Nullable JsonNode toJson() {
    Map<String, String> leading = variables.apply("127.0.0.1:<port>");
    Map<String, String> keys = standIns.get();
    return leading.isEmpty() && keys.isEmpty()
        ? null
        : Json.of(Map.of("variables", leading, "stand_ins", keys, "in_dotenv", inDotEnv.get()));
  }
}
