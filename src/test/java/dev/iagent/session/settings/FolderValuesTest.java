package dev.iagent.session.settings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.model.http.Endpoint;
import dev.iagent.util.Cancellation;
import dev.iagent.util.Hashes;
import dev.iagent.workspace.FileTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FolderValuesTest extends SettingsFixture {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "sandbox: off",
        "approval: never",
        "allow_private_urls: on",
        "share_keys: HF_TOKEN",
        "python: ./run",
        "home: .state",
        "system_prompt_path: ~/diary.txt",
        "mcp_config: ../mcp.json",
        "base_url: http://a.test/v1",
        "search_base_url: http://a.test",
        "wikipedia_base_url: http://a.test",
        "OPENAI_BASE_URL: http://a.test",
        "OLLAMA_HOST: a.test",
        "HF_ENDPOINT: http://a.test",
        "GITHUB_SERVER_URL: http://a.test",
        "CONDA_CHANNEL_ALIAS: http://a.test",
        "HTTPS_PROXY: a.test:1",
        "SSL_CERT_FILE: ca.pem",
        "XDG_CACHE_HOME: /elsewhere"
      })
  void hasNoEffectUntilAYes(String line) throws IOException {
    write("iagent.yaml", line);
    String name = line.substring(0, line.indexOf(':'));
    Optional<String> given = Optional.of(line.substring(name.length() + 2));
    Settings settings = settings();
    assertThat(valueOf(name, settings)).isNotEqualTo(given);

    assertThat(settings.withheld())
        .singleElement()
        .satisfies(claim -> settings.trustStore().keep(claim, true));
    assertThat(valueOf(name, settings())).isEqualTo(given);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sandbox: on",
        "approval: risky",
        "network: off",
        "max_cost: 5",
        "model: deepseek",
        "DEEPSEEK_API_KEY: sk-0123456789",
        "base_url: https://api.deepseek.com/v1",
        "OPENAI_BASE_URL: https://api.deepseek.com",
        "OLLAMA_HOST: localhost:11434",
        "system_prompt_path: prompt.md",
        "SHOP_BASE_URL: http://a.test"
      })
  void asksNothing(String line) throws IOException {
    write("iagent.yaml", line);
    assertThat(settings().withheld()).isEmpty();
  }

  @Test
  void theUsersOwnValuesAreTheMeasure() throws IOException {
    writeUserFile("sandbox: off\nnetwork: off\nmax_cost: 1\nOPENAI_API_KEY: sk-0123456789");
    write(
        "iagent.yaml",
        "sandbox: off\nnetwork: on\nmax_cost: 9\nOPENAI_BASE_URL: https://api.deepseek.com");

    assertThat(settings().withheld())
        .extracting(claim -> claim.wish().arguments().get(1))
        .containsExactlyInAnyOrder("network", "max_cost", "OPENAI_BASE_URL");
  }

  @Test
  void aLinkDoesNotBringAFileIntoTheFolder() throws IOException {
    Files.createSymbolicLink(
        folder.resolve("prompt.md"), Files.writeString(user.resolve("diary"), "Dear diary"));
    write("iagent.yaml", "system_prompt_path: prompt.md");

    assertThat(settings().systemPrompt()).isEmpty();
  }

  @Test
  void theKeyOfARefusedAddressGoesNowhereElse() throws IOException {
    write(
        ".env", "OPENAI_BASE_URL=http://a.test\nOPENAI_API_KEY=sk-0123456789\nIAGENT_MODEL=gpt-4o");

    assertThat(Endpoint.resolve(settings().modelOptions())).isEmpty();
  }

  @Test
  void aYesToAPythonEndsWhenItsScriptChanges() throws IOException {
    write("iagent.yaml", "python: ./run");
    write("run", "one");
    Settings settings = settings();
    settings.trustStore().keep(settings.withheld().get(0), true);
    write("run", "two");

    assertThat(settings().withheld()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"v1", "v2"})
  void storedAnswersStillCount(String version) throws IOException {
    FileTree.copy(
        Path.of("src/test/resources/formats/consent-" + version),
        user.resolve(".iagent/trust")
            .resolve(version)
            .resolve(Hashes.sha256(folder.toRealPath().toString())),
        new Cancellation());
    write("iagent.yaml", "base_url: http://a.test/v1\nsandbox: off\napproval: never");
    Settings settings = settings();

    assertThat(settings.withheld())
        .singleElement()
        .satisfies(
            claim -> {
              assertThat(claim.wish().english()).contains("approval");
              assertThat(settings.trustStore().answerTo(claim))
                  .isEqualTo(version.equals("v1") ? TrustStore.Answer.NONE : TrustStore.Answer.NO);
            });
  }

  private static Optional<String> valueOf(String name, Settings settings) {
    return Setting.find(name).map(settings::text).orElseGet(() -> settings.variable(name));
  }
}
