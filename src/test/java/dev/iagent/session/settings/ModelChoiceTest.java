package dev.iagent.session.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.iagent.model.http.ModelOptions;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModelChoiceTest extends SettingsFixture {
  private static final String MINIMAX = "https://api.minimaxi.com/anthropic/v1";

  @Test
  void aMiniAgentConfigIsReadAsItIs() throws IOException {
    write("config.yaml", miniAgentConfig());
    assertThat(settings().refresh()).isEmpty();
    assertThat(choice(settings()))
        .containsExactly("MiniMax-M2.5", MINIMAX, "minimax-key-0001", "messages");
    assertThat(settings().systemPrompt()).isEmpty();
    write("system_prompt.md", "Be brief.");
    assertThat(settings().systemPrompt()).hasValue("Be brief.");
  }

  @ParameterizedTest
  @CsvSource({
    "https://api.minimax.io/, openai, https://api.minimax.io/v1, chat",
    "https://api.minimax.io/anthropic, OpenAI, https://api.minimax.io/v1, chat",
    "https://api.minimax.io/v1, Anthropic, https://api.minimax.io/anthropic/v1, messages",
    "https://other.test/v4, openai, https://other.test/v4, chat",
    "https://other.test/claude, anthropic, https://other.test/claude/v1, messages"
  })
  void miniAgentsProviderDecidesTheAddress(String base, String provider, String url, String api)
      throws IOException {
    write("config.yaml", "api_key: k\nmodel: m\napi_base: " + base + "\nprovider: " + provider);
    assertThat(choice(settings("IAGENT_TRUST", "1"))).containsExactly("m", url, "k", api);
  }

  @Test
  void anUnknownProviderIsPointedOut() throws IOException {
    write("config.yaml", miniAgentConfig().replace("anthropic", "antropic"));
    assertThat(settings().refresh()).singleElement().asString().contains("line 5", "as openai");
  }

  @Test
  void aPlaceholderIsNoKey() throws IOException {
    write("config.yaml", miniAgentConfig().replace("minimax-key-0001", "YOUR_API_KEY_HERE"));
    Settings settings = settings();
    assertThat(settings.refresh()).singleElement().asString().contains("line 2", "key is not set");
    assertThatThrownBy(settings::modelOptions).hasMessageContaining("key is not set");
    settings.set(Setting.MODEL, "deepseek/deepseek-flash");
    assertThat(choice(settings)).containsExactly("deepseek/deepseek-flash", null, null, null);
  }

  @Test
  void aLocalModelLeavesALowerAddressBehindButNotItsOwn() throws IOException {
    write("iagent.yaml", "base_url: https://proxy.test/v1");
    Settings settings = settings();
    settings.set(Setting.MODEL, "local");
    assertThat(settings.modelOptions().baseUrl()).isNull();
    settings.set(Setting.BASE_URL, "https://mine.test/v1");
    assertThat(choice(settings)).containsExactly("local", "https://mine.test/v1", null, null);
    assertThat(settings.modelOptions("local/x.gguf").baseUrl()).isNull();
  }

  @Test
  void aProvidersModelLeavesALowerLayersServerBehind() throws IOException {
    write("config.yaml", miniAgentConfig());
    assertThat(choice(settings("IAGENT_MODEL", "deepseek/deepseek-flash")))
        .containsExactly("deepseek/deepseek-flash", null, null, null);
    assertThat(choice(settings("IAGENT_MODEL", "MiniMaxAI/M3")))
        .containsExactly("MiniMaxAI/M3", MINIMAX, "minimax-key-0001", "messages");
  }

  @Test
  void anAddressThatStandsAloneServesAnyModel() throws IOException {
    writeUserFile("base_url: https://class.test\napi_key: class\nprotocol: responses");
    assertThat(choice(settings("IAGENT_MODEL", "openai/gpt")))
        .containsExactly("openai/gpt", "https://class.test", "class", "responses");
  }

  @Test
  void aKeyStaysWithItsServer() throws IOException {
    writeUserFile("base_url: https://a.test/\napi_key: for-a");
    assertThat(settings("IAGENT_BASE_URL", "https://b.test").modelOptions().apiKey()).isNull();
    assertThat(settings("IAGENT_BASE_URL", "https://a.test").modelOptions().apiKey())
        .isEqualTo("for-a");
    write(".env", "IAGENT_API_KEY=also-for-a");
    assertThat(settings().modelOptions().apiKey()).isEqualTo("also-for-a");
    assertThat(settings("IAGENT_BASE_URL", "https://b.test").modelOptions().apiKey()).isNull();
  }

  @Test
  void aKeyStaysWithItsVendor() throws IOException {
    write("iagent.yaml", "model: deepseek/a\napi_key: deep");
    assertThat(settings("IAGENT_MODEL", "deepseek/b").modelOptions().apiKey()).isEqualTo("deep");
    assertThat(settings("IAGENT_MODEL", "openai/b").modelOptions().apiKey()).isNull();
    assertThat(settings("IAGENT_BASE_URL", "https://b.test").modelOptions().apiKey()).isNull();
  }

  @Test
  void aKeyThatStandsAloneServesAnyServer() throws IOException {
    write(".env", "IAGENT_API_KEY=any");
    assertThat(settings("IAGENT_BASE_URL", "https://b.test").modelOptions().apiKey())
        .isEqualTo("any");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "iagent.yaml | model: \"openai/x",
        "iagent.yaml | model:openai/x",
        "iagent.yaml | model：openai/x",
        "iagent.yaml | model: [a, b]",
        "iagent.yaml | base_url: localhost",
        "iagent.yaml | protocol: grpc",
        "config.yaml | api_key: \"YOUR_API_KEY_HERE",
        ".env | IAGENT_MODEL openai/x",
        ".env | OPENAI_BASE_URL='https://class.test"
      })
  void aFaultThatMayChooseTheModelStopsTasksOnly(String file, String line) throws IOException {
    writeUserFile("model: deepseek/other\nmax_steps: 3");
    write(file, "# first\n" + line + "\n");
    Settings settings = settings();
    assertThat(settings.refresh()).singleElement().asString().contains(file, "ine 2");
    assertThat(settings.integer(Setting.MAX_STEPS)).hasValue(3);
    assertThatThrownBy(settings::modelOptions).hasMessageContaining(file);
    write(file, "");
    settings.refresh();
    assertThat(settings.modelOptions().model()).isEqualTo("deepseek/other");
  }

  @Test
  void aFaultThatCannotChooseTheModelIsOnlyAWarning() throws IOException {
    write(".env", "source other.sh\nIAGENT_MAX_STEPS=many\nIAGENT_MODEL=openai/x");
    write("iagent.yaml", "model: [");
    Settings settings = settings();
    assertThat(settings.refresh()).hasSize(3);
    assertThat(settings.modelOptions().model()).isEqualTo("openai/x");
  }

  private static List<String> choice(Settings settings) {
    ModelOptions options = settings.modelOptions();
    return Arrays.asList(options.model(), options.baseUrl(), options.apiKey(), options.protocol());
  }
}
