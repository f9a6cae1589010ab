package dev.iagent.tool.interpreters.jshell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.iagent.tool.methods.TypeSchemas;
import dev.iagent.util.Json;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** The JVM of cells has no Jackson, so its JSON is held to what Jackson and the Java API make. */
class JsonOfCellsTest {
  enum Unit {
    KG,
    G
  }

  record Box<T>(T content) {}

  record Load(
      @JsonProperty("how_much") @JsonPropertyDescription("In the unit") double size,
      Unit unit,
      LocalDate day,
      List<Box<Long>> boxes,
      Map<String, Boolean> marks,
      Set<String> tags,
      BigDecimal price) {}

  record Chain(List<Chain> next) {}

  record Maybe(Optional<Integer> count, byte small) {}

  static class Account {
    String name = "";
    @JsonIgnore String password = "hidden";
    private int age;

    @SuppressWarnings("unused")
    private final String pin = "hidden";

    public int getAge() {
      return age;
    }
  }

  private static @Nullable Object read(Class<?> type, String json) {
    return Shape.of(type).read("it", JsonReader.read(json));
  }

  @Property(seed = "7", tries = 300)
  void whatIsWrittenIsReadBackByBoth(@ForAll("values") Object value) {
    String ours = JsonWriter.write(value);

    assertThat(JsonReader.read(ours)).isEqualTo(value);
    assertThat(JsonReader.read(Json.parseOrMissing(ours).toPrettyString())).isEqualTo(value);
  }

  @Provide
  Arbitrary<Object> values() {
    Arbitrary<String> texts =
        Arbitraries.strings().ofMaxLength(8).withChars("a\"\\/\n\t\b\0中\u2028");
    Arbitrary<Object> leaves =
        Arbitraries.oneOf(
            texts,
            Arbitraries.integers(),
            Arbitraries.doubles(),
            Arbitraries.of(true, false, Long.MAX_VALUE, "😀"));
    return Arbitraries.recursive(
        () -> leaves,
        inner ->
            Arbitraries.oneOf(
                inner.list().ofMaxSize(3), Arbitraries.maps(texts, inner).ofMaxSize(3)),
        0,
        3);
  }

  @Test
  void aRecordHasTheSchemaThatTheApiGivesIt() {
    assertThat(Json.of(Shape.of(Load.class).schema)).isEqualTo(TypeSchemas.of(Load.class));
  }

  @Test
  void aRecordGoesThereAndBack() {
    String json =
        """
        {"how_much":1.5,"unit":"G","day":"2020-01-02","boxes":[{"content":1}],"marks":{"a":true},\
        "tags":["x"],"price":12345678901234567890.123}""";
    Load load = (Load) read(Load.class, json);

    assertThat(load.boxes()).containsExactly(new Box<>(1L));
    assertThat(JsonWriter.write(load)).isEqualTo(json);
    assertThat(read(Maybe.class, "{\"small\": 1.0}"))
        .isEqualTo(new Maybe(Optional.empty(), (byte) 1));
  }

  @Test
  void aPlainClassKeepsWhatItHides() {
    assertThat(JsonWriter.write(read(Account.class, "{\"name\": \"A\", \"age\": 3}")))
        .isEqualTo("{\"name\":\"A\",\"age\":3}");
  }

  @Test
  void whatDoesNotFitIsNamed() {
    assertThatThrownBy(() -> read(Maybe.class, "{\"small\": 300}"))
        .hasMessageContaining("small does not fit");
    assertThatThrownBy(() -> read(Maybe.class, "{}")).hasMessageContaining("missing");
    assertThatThrownBy(() -> read(Unit.class, "\"T\"")).hasMessageContaining("[KG, G]");
    assertThatThrownBy(() -> Shape.of(Chain.class)).hasMessageContaining("Chain holds itself");
    assertThatThrownBy(() -> Shape.of(Path.class)).hasMessageContaining("JSON has no Path");
    assertThatThrownBy(() -> JsonReader.read("{\"a\": }")).hasMessageContaining("character 7");
  }

  @Test
  void whatJsonLacksIsWrittenAsText() {
    assertThat(
            JsonWriter.write(
                List.of(Path.of("a"), Double.NaN, Duration.ofSeconds(1), new int[] {1})))
        .isEqualTo("[\"a\",\"NaN\",\"PT1S\",[1]]");
  }
}
