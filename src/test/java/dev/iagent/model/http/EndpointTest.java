package dev.iagent.model.http;

import static dev.iagent.model.http.FakeProvider.KEY;
import static dev.iagent.model.http.FakeProvider.variables;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.iagent.model.http.Prices.TokenCounts;
import dev.iagent.util.Json;
import dev.iagent.util.net.Network;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Resolving sends nothing, so the vendors' real addresses can appear here. */
class EndpointTest {
  private static ModelOptions options(String model, String url, String... variables) {
    return new ModelOptions(
        model, url, null, null, null, null, null, null, variables(variables), Map.of());
  }

  private static Endpoint resolve(String model, String url, String... variables) {
    return Endpoint.resolve(options(model, url, variables)).orElseThrow();
  }

  private static Route route(String model, String url, String... variables) {
    return new RouteFinder(options(model, url, variables)).find().orElseThrow();
  }

  @Test
  void nothingSetIsNoEndpoint() {
    assertThat(Endpoint.resolve(options(" ", "", "OPENAI_API_KEY", " "))).isEmpty();
  }

  @Test
  void oneKeyAlonePicksItsVendorsDefault() {
    assertThat(Preset.all().stream().filter(preset -> preset.keyVariable() != null))
        .hasSize(8)
        .allSatisfy(
            preset -> {
              Endpoint endpoint = resolve(null, null, preset.keyVariable(), KEY);
              assertThat(endpoint.name()).isEqualTo(preset.name() + "/" + preset.defaultModel());
              assertThat(endpoint.missingKey()).isEmpty();
              assertThat(endpoint.toString()).doesNotContain(KEY);
            });
  }

  @ParameterizedTest
  @CsvSource({
    "DeepSeek, , deepseek/deepseek-flash, https://api.deepseek.com/chat/completions",
    "o3, , openai/o3, https://api.openai.com/v1/responses",
    "claude-opus-5-6, , anthropic/claude-opus-5-6, https://api.anthropic.com/v1/messages",
    "groq/openai/x, , groq/openai/x, https://api.groq.com/openai/v1/chat/completions",
    "ollama/qwen3:4b, , ollama/qwen3:4b, http://localhost:11434/v1/chat/completions",
    "qwen3, http://localhost:11434, ollama/qwen3, http://localhost:11434/v1/chat/completions",
    "q, http://0.0.0.0:11434/, ollama/q, http://127.0.0.1:11434/v1/chat/completions",
    "q, http://[::]:8000/v1/responses, q, http://localhost:8000/v1/responses",
    "gpt-6-sol, https://a.openai.azure.com, gpt-6-sol, https://a.openai.azure.com/openai/v1/responses",
    "phi, https://a.openai.azure.com/openai/v1, phi, https://a.openai.azure.com/openai/v1/chat/completions",
    "M2, https://api.minimaxi.com, minimax/M2, https://api.minimaxi.com/v1/chat/completions",
    "M2, https://api.minimax.io/anthropic, minimax/M2, https://api.minimax.io/anthropic/v1/messages",
    "openai/x, HTTP://my_llm:8000/v1//, openai/x, http://my_llm:8000/v1/chat/completions",
    "x, http://[::1]:80/v1/chat/completions, x, http://[::1]:80/v1/chat/completions",
    "x, https://a.example/v1?api-version=1, x, https://a.example/v1/chat/completions?api-version=1"
  })
  void findsNameAndAddress(String model, String url, String name, String posted) {
    Route route = route(model, url);
    assertThat(route.name()).isEqualTo(name);
    assertThat(route.url().endpoint(route.protocol())).isEqualTo(posted);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"https://a.example/v1", "http://api.openai.com", "https://api.openai.com.example"})
  void aVendorsKeyStaysWithTheVendor(String url) {
    assertThat(route("gpt-4o", url, "OPENAI_API_KEY", KEY).key().isSet()).isFalse();
    assertThat(route("x", "https://api.openai.com", "OPENAI_API_KEY", KEY).key().isSet()).isTrue();
  }

  @Test
  void openAisVariablesReachAnyServerWithTheModelAsTyped() {
    String[] set = {
      "OPENAI_BASE_URL", "http://a.example/v1", "OPENAI_API_KEY", KEY, "GROQ_API_KEY", "g"
    };
    for (String model : List.of("openai/gpt-oss", "Qwen/Qwen3", "deepseek/x", "claude-x", "x")) {
      Route route = route(model, null, set);
      assertThat(route.source()).isEqualTo("chat http://a.example " + model);
      assertThat(route.key().value()).isEqualTo(KEY);
    }
    assertThat(resolve("groq/x", null, set).baseUrl()).contains("groq.com");
    assertThat(resolve("ollama/x", null, set).baseUrl()).contains("11434");
  }

  @Test
  void anotherVendorsVariableMovesThatVendor() {
    Route route = route("anthropic/claude-x", null, "ANTHROPIC_BASE_URL", "http://a.example");
    assertThat(route.source()).isEqualTo("messages http://a.example claude-x");
  }

  @ParameterizedTest
  @CsvSource({
    "OLLAMA_HOST, 0.0.0.0, http://127.0.0.1:11434/v1",
    "OLLAMA_HOST, :9000, http://localhost:9000/v1",
    "OLLAMA_HOST, [::1], http://[::1]:11434/v1",
    "OLLAMA_HOST, box:9000, http://box:9000/v1",
    "OLLAMA_HOST, https://box, https://box/v1",
    "OLLAMA_BASE_URL, http://box:9000, http://box:9000/v1"
  })
  void ollamaIsFoundWhereItsVariablesSay(String name, String value, String url) {
    assertThat(resolve("ollama/q", null, name, value).baseUrl()).isEqualTo(url);
  }

  @Test
  void variablesMeantForOtherProgramsDoNotChangeTheModel() {
    assertThat(Endpoint.resolve(options(null, null, "OLLAMA_HOST", "0.0.0.0"))).isEmpty();
    assertThat(route(null, null, "GOOGLE_API_KEY", KEY).key())
        .isEqualTo(new ApiKey("GOOGLE_API_KEY", KEY));
    assertThat(resolve(null, null, "GOOGLE_API_KEY", KEY, "GROQ_API_KEY", KEY).name())
        .startsWith("groq/");
  }

  @ParameterizedTest
  @CsvSource({
    "gpt-4o, , 128000",
    "gpt-4o, http://a, 128000",
    "openrouter, , 200000",
    "x, http://a, 0"
  })
  void contextWindowsAreKnown(String model, String url, int tokens) {
    assertThat(resolve(model, url).contextWindow(FakeProvider.client()).getAsInt())
        .isEqualTo(tokens);
  }

  @Test
  void everyPricedModelHasAWindow() {
    assertThat(Json.resource(Endpoint.class, "prices.json").path("models"))
        .allMatch(model -> model.path("context").asInt() >= 128_000);
  }

  @Test
  void aSlipGetsTheNearestProvider() {
    assertThatThrownBy(() -> resolve("antropic/x", null)).hasMessageContaining("mean anthropic?");
    assertThatThrownBy(() -> resolve("qwen3", null)).hasMessageContaining("PROVIDER/MODEL");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "localhost:80",
        "ftp://a",
        "http://",
        "http://a:99999",
        "http://u:secret@a",
        "http://a b"
      })
  void aBadAddressIsRefusedWithoutEcho(String url) {
    assertThatThrownBy(() -> resolve("x", url))
        .hasMessageStartingWith("base_url is not")
        .hasMessageNotContaining("secret");
  }

  @Test
  void aMissingKeyIsNamed() {
    assertThat(resolve("gemini", null).missingKey()).contains("GEMINI_API_KEY");
    assertThatThrownBy(
            () ->
                resolve("gemini", null)
                    .connect(new ModelClient(new Network(name -> Optional.empty(), Path::of))))
        .hasMessageContaining("GEMINI_API_KEY");
    assertThat(resolve("llamacpp", null).missingKey()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"secret\nmore", "secret密钥", "secret\u200b"})
  void aMalformedKeyIsRefusedWithoutEcho(String key) {
    assertThatThrownBy(
            () ->
                resolve("groq", null, "GROQ_API_KEY", key)
                    .connect(new ModelClient(new Network(name -> Optional.empty(), Path::of))))
        .hasMessageContaining("GROQ_API_KEY holds")
        .hasMessageNotContaining("secret");
  }

  @Test
  void pricesFollowCacheAndLength() {
    var tokens = new TokenCounts(1_000_000, 500_000, 100_000, 200_000, 0.25);
    assertThat(Prices.usage(route("claude-haiku-4-5", null), tokens).dollars())
        .isCloseTo(0.4 + 0.05 + 0.125 + 1, within(1e-9));
    assertThat(Prices.usage(route("gpt-6.2-sol", null), tokens).dollars())
        .isCloseTo(1.6 + 0.1 + 0.5 + 3, within(1e-9));
    assertThat(Prices.usage(route("openrouter", null), tokens).dollars()).isEqualTo(0.25);
    assertThat(Prices.usage(route("openai/new", null), tokens).dollars()).isNull();
    assertThat(Prices.usage(route("own", "http://a"), tokens).dollars()).isEqualTo(0.25);
    var uncosted = new TokenCounts(1_000_000, 0, 0, 0, null);
    assertThat(Prices.usage(route("gpt-4o", "http://a"), uncosted).dollars()).isEqualTo(2.5);
    assertThat(Prices.usage(route("own", "http://a"), uncosted).dollars()).isNull();
    assertThat(Prices.usage(route("gpt-4o", null), TokenCounts.UNREPORTED).dollars()).isNull();
  }

  @Test
  void theManualListsEveryPreset() throws IOException {
    String manual = Files.readString(Path.of("docs/models.md"));
    for (Preset preset : Preset.all()) {
      assertThat(manual).contains("| `" + preset.name() + "` | `" + preset.defaultModel() + "` |");
    }
  }
}
