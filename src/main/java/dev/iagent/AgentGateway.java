package dev.iagent;

import dev.iagent.session.Program;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A server on this computer that records a program's requests to a model, or replays them. It is
 * {@code iagent record} and {@code iagent replay}, for a test.
 *
 * <pre>{@code
 * try (var gateway = AgentGateway.recordOnce(Path.of("src/test/resources/shop.jsonl"))) {
 *   ChatModel model = OpenAiChatModel.builder().baseUrl(gateway.baseUrl()).build();
 *   assertEquals("Lima", model.chat("What is the capital of Peru?"));
 * }
 * }</pre>
 *
 * <p>Each gateway has a port of its own, so tests can run in parallel.
 */
public final class AgentGateway implements AutoCloseable {
  private final GatewayRunner runner;

  private AgentGateway(GatewayRunner runner) {
    this.runner = runner;
  }

  /** Has the model of the settings answer each request, and writes the replies to a file. */
  public static AgentGateway record(Path file) {
    return builder().record(file);
  }

  /** Answers only the very requests that a file holds. It needs no key, and asks no model. */
  public static AgentGateway replay(Path file) {
    return builder().replay(file);
  }

  /** Replays the file if it exists, and else records it. */
  public static AgentGateway recordOnce(Path file) {
    return builder().recordOnce(file);
  }

  /** For choosing the model to record in code. */
  public static Builder builder() {
    JacksonVersion.require();
    return new Builder();
  }

  /**
   * The address to give a client of OpenAI, Anthropic or Gemini. It ends in {@code /v1}, and also
   * suits a client that adds that itself. Any key will do.
   */
  public String baseUrl() {
    return runner.baseUrl;
  }

  /**
   * Stops the server.
   *
   * @throws AgentException if a request got no reply, even if the program caught that error. A file
   *     that was being recorded is then left as it was before.
   */
  @Override
  public void close() {
    runner.close();
  }

  /** Describes the model that is recorded. What is left unsaid comes from the settings. */
  public static final class Builder {
    private final Map<String, String> settings = new LinkedHashMap<>();
    private Program.@Nullable OwnModel ownModel;

    private Builder() {}

    /** Chooses the model, as {@code provider/model} or a provider's name. */
    public Builder model(String model) {
      return setting("model", model);
    }

    /** Has a model of your own answer, in place of any that the settings name. */
    public Builder model(AgentModel model) {
      this.ownModel = Adapters.model(model);
      return this;
    }

    /** Sets any setting, such as {@code base_url} or {@code embedding_model}. */
    public Builder setting(String name, String value) {
      settings.put(name, value);
      return this;
    }

    /** As {@link AgentGateway#record}. */
    public AgentGateway record(Path file) {
      return open(file, /* records= */ true);
    }

    /** As {@link AgentGateway#replay}. */
    public AgentGateway replay(Path file) {
      return open(file, /* records= */ false);
    }

    /** As {@link AgentGateway#recordOnce}. */
    public AgentGateway recordOnce(Path file) {
      return open(file, /* records= */ !Files.exists(file));
    }

    private AgentGateway open(Path file, boolean records) {
      GatewayRecording.requireFree(file);
      return new AgentGateway(new GatewayRunner(file, records, settings, ownModel));
    }
  }
}
