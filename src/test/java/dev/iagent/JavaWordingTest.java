package dev.iagent;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.util.Json;
import dev.iagent.util.Language;
import dev.iagent.util.Text;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class JavaWordingTest {
  // TemplatesTest holds this file's keys to exactly the templates of the code.
  private static final JsonNode TEMPLATES = Json.resource(Language.class, "zh.json");
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{#?\\d+}");

  @Test
  void eachKeyIsATemplateOfTheCode() {
    assertThat(JavaWording.BY_TEMPLATE.propertyStream().map(Map.Entry::getKey))
        .filteredOn(key -> !TEMPLATES.has(key))
        .isEmpty();
  }

  @Test
  void aWordingNamesNoMagicAndNeedsNoOtherArgument() {
    for (var entry : JavaWording.BY_TEMPLATE.properties()) {
      String wording = entry.getValue().asText();
      assertThat(wording).doesNotContain("%");
      assertThat(PLACEHOLDER.matcher(wording).results().map(MatchResult::group))
          .allMatch(entry.getKey()::contains);
    }
  }

  @Test
  void anArgumentIsLeftAsItIs() {
    Text advice = Text.of("Run %config to list the settings.");

    assertThat(JavaWording.of(Text.verbatim("See the cell with %config.").then(advice)))
        .isEqualTo("See the cell with %config. The reference lists the settings.");
  }
}
