package dev.iagent.session.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.iagent.util.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest extends SettingsFixture {
  @Test
  void theFirstLayerThatHasAValueWins() throws IOException {
    assertThat(settings().integer(Setting.MAX_STEPS)).hasValue(50);
    writeUserFile("max_steps: 1");
    assertThat(settings().integer(Setting.MAX_STEPS)).hasValue(1);
    write("config.yaml", miniAgentConfig());
    assertThat(settings().integer(Setting.MAX_STEPS)).hasValue(100);
    write("iagent.yaml", "max_steps: 2");
    assertThat(settings().integer(Setting.MAX_STEPS)).hasValue(2);
    write(".env", "IAGENT_MAX_STEPS=3");
    assertThat(settings("IAGENT_MAX_STEPS", "").integer(Setting.MAX_STEPS)).hasValue(3);
    Settings settings = settings("IAGENT_MAX_STEPS", "4");
    settings.set(Setting.MAX_STEPS, "5");
    assertThat(settings.entries()).contains(new Settings.Entry(Setting.MAX_STEPS, "5", "notebook"));
    settings.unset(Setting.MAX_STEPS);
    assertThat(settings.entries())
        .contains(new Settings.Entry(Setting.MAX_STEPS, "4", "environment"));
  }

  @Test
  void editsArePickedUpAndEachWarningIsGivenOnce() throws IOException {
    Settings settings = settings();
    assertThat(settings.refresh()).isEmpty();
    write("iagent.yaml", "max_steps: 7\ntemprature: 1\n");
    assertThat(settings.refresh())
        .map(Text::english)
        .containsExactly(
            "iagent.yaml, line 2: There is no setting temprature. Did you mean temperature?");
    write("iagent.yaml", "max_steps: 8\ntemprature: 1\n");
    assertThat(settings.refresh()).isEmpty();
    assertThat(settings.integer(Setting.MAX_STEPS)).hasValue(8);
  }

  @Test
  void onlyASlipInTheEnvironmentIsWarnedOf() {
    assertThat(settings("IAGENT_MODLE", "x", "IAGENT_COMMAND_MARK", "y").refresh())
        .map(Text::english)
        .containsExactly("environment: There is no setting MODLE. Did you mean model?");
  }

  @Test
  void yamlIsReadAsPeopleSaveIt() throws IOException {
    write(
        "iagent.yaml",
        """
        \uFEFF---\r
        Thinking: False\r
        max-tokens: '9'\r
        model: 1.10\r
        api_key: ~\r
        system_prompt: |\r
          你好\r
          again\r
        GROQ_API_KEY: 0123456789\r
        ---\r
        """);
    Settings settings = settings();
    assertThat(settings.refresh()).isEmpty();
    assertThat(settings.modelOptions())
        .extracting("thinking", "maxTokens", "model", "apiKey")
        .containsExactly("off", 9, "1.10", null);
    assertThat(settings.systemPrompt()).hasValue("你好\nagain");
    assertThat(settings.variable("GROQ_API_KEY")).hasValue("0123456789");
  }

  @ParameterizedTest
  @CsvSource({
    "max_steps, 0",
    "max_steps, 99999999999",
    "temperature, NaN",
    "protocol, grpc",
    "base_url, localhost:80",
    "api_key, two words",
    "model, ''"
  })
  void aBadValueIsRefusedByName(String name, String value) {
    Settings settings = settings();
    assertThatThrownBy(() -> settings.set(Setting.named(name), value)).hasMessageContaining(name);
    assertThat(settings.setInNotebook(Setting.named(name))).isFalse();
  }

  @Test
  void otherProgramsFilesAndVariablesAreIgnored() throws IOException {
    write("config.yaml", "api_key: weather-key\nmodel: resnet\nport: {{ port }\n");
    Files.createDirectory(folder.resolve(".env"));
    Settings settings = settings("LOG_LEVEL", "chatty", "MODEL", "t", "MAX_STEPS", "x");
    assertThat(settings.refresh()).isEmpty();
    assertThat(settings.modelOptions()).extracting("model", "apiKey").containsOnlyNulls();
    assertThat(settings("LOG_LEVEL", "DEBUG").text(Setting.LOG_LEVEL)).hasValue("debug");
    assertThat(settings("LOG_LEVEL", "debug", "IAGENT_LOG_LEVEL", "info").text(Setting.LOG_LEVEL))
        .hasValue("info");
  }

  @Test
  void everyKeyIsLearntEvenIfShadowedOrInABrokenFile() throws IOException {
    write(".env", "OPENAI_API_KEY=secret-01\nOPENAI_API_KEY=secret-02\nDB=pg://me:secret@03@db/x");
    write("iagent.yaml", "api_key: secret-04\nmodel: [\n");
    writeUserFile("api_key: secret-05\nbase_url: https://me:pw@proxy.test/v1?key=secret-06");
    String slashed = "/" + "aB3".repeat(13);
    Settings settings =
        settings("PGPASSWORD", "secret-07", "HF_TOKEN", "secret-08", "AWS_SECRET_KEY", slashed);
    String shown = settings.refresh().toString() + settings.entries();
    assertThat(shown).contains("proxy.test").doesNotContain("secret", ":pw@");
    assertThat(List.of("01", "02", "04", "05", "06", "07", "08"))
        .allMatch(n -> secrets.foundIn("secret-" + n));
    assertThat(List.of("secret@03", slashed)).allMatch(secrets::foundIn);
  }

  @ParameterizedTest
  @CsvSource({
    "MAX_TOKENS, 100000000",
    "SSH_KEY, /home/me/.ssh/id_rsa",
    "SSH_KEY, C:\\Users\\me\\key",
    "TOKEN_FILE, token.json",
    "KEYBOARD, us-international",
    "TOKENIZERS_PARALLELISM, disabled",
    "OPENAI_BASE_URL, http://localhost:11434/v1",
    "OPENAI_API_KEY, YOUR_API_KEY_HERE"
  })
  void ordinaryValuesAreNotMasked(String name, String value) {
    settings(name, value).refresh();
    assertThat(secrets.mask(value)).isEqualTo(value);
  }

  @Test
  void aPromptFileStartsFromTheFileThatNamesIt() throws IOException {
    Path file = writeUserFile("system_prompt_path: prompt.md");
    assertThatThrownBy(settings()::systemPrompt).hasMessageContaining("prompt.md");
    Files.writeString(file.resolveSibling("prompt.md"), "\uFEFFBe brief.\r\n");
    assertThat(settings().systemPrompt()).hasValue("Be brief.");
    assertThat(settings("IAGENT_SYSTEM_PROMPT", "Rhyme.").systemPrompt()).hasValue("Rhyme.");
  }

  @Test
  void homeCanBeMovedAndTakesTheUsersFileAlong() {
    assertThat(settings().home()).isEqualTo(user.resolve(".iagent"));
    Settings settings = settings("IAGENT_HOME", "~/elsewhere");
    assertThat(settings.saveForUser("GROQ_API_KEY", " it's$1\\key "))
        .isEqualTo(user.resolve("elsewhere/iagent.yaml"));
    assertThat(settings.variable("GROQ_API_KEY")).hasValue("it's$1\\key");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void savingAKeyKeepsTheRestOfTheFileAndMakesItPrivate() throws IOException {
    Path file = writeUserFile("# mine\r\nGROQ_API_KEY: old # work\r\nmax_steps: 3");
    settings().saveForUser("GROQ_API_KEY", "new-key-1");
    settings().saveForUser("XAI_API_KEY", "new-key-2");
    assertThat(Files.readString(file))
        .isEqualTo(
            """
        # mine\r
        GROQ_API_KEY: 'new-key-1' # work\r
        max_steps: 3\r
        XAI_API_KEY: 'new-key-2'\r
        """);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
  }

  @Test
  void aKeyIsNotSavedInABrokenFile() throws IOException {
    Path file = writeUserFile("model: \"x\n");
    assertThatThrownBy(() -> settings().saveForUser("GROQ_API_KEY", "new-key-1"))
        .hasMessageContaining("Line 1");
    assertThat(file).hasContent("model: \"x\n");
  }

  @Test
  void aTypedKeyOutranksTheEnvironments() {
    Settings settings = settings("GROQ_API_KEY", "stale-key");
    settings.setVariable("GROQ_API_KEY", "typed-key");
    assertThat(settings.modelOptions().variables().apply("GROQ_API_KEY")).hasValue("typed-key");
    assertThat(secrets.foundIn("typed-key")).isTrue();
  }
}
