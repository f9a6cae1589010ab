package dev.iagent.tool.interpreters;

import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.tool.interpreters.jshell.Pieces;
import dev.iagent.util.Json;
import dev.iagent.util.Utf8Sink;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class WirePropertiesTest {
  @Property(seed = "7", tries = 300)
  void printedTextAndMessagesComeApartHoweverTheyAreCut(
      @ForAll("texts") List<String> texts, @ForAll @IntRange(min = 1, max = 700) int cut)
      throws IOException {
    var sent = new ByteArrayOutputStream();
    var expected = new StringBuilder();
    for (String text : texts) {
      sent.write(text.getBytes(StandardCharsets.UTF_8));
      Pieces.write(Json.object().put("text", text.repeat(40)).toString(), sent);
      expected.append(text).append("<").append(text.repeat(40)).append(">");
    }

    var seen = new StringBuilder();
    var wire =
        new Wire(
            new Utf8Sink(seen::append),
            message -> seen.append("<").append(message.path("text").asText()).append(">"));
    byte[] bytes = sent.toByteArray();
    for (int start = 0; start < bytes.length; start += cut) {
      byte[] piece = Arrays.copyOfRange(bytes, start, Math.min(bytes.length, start + cut));
      wire.read(piece, piece.length);
    }
    assertThat(seen.toString()).isEqualTo(expected.toString());
  }

  @Provide
  Arbitrary<List<String>> texts() {
    return Arbitraries.strings().withChars("\0\036ia\n{\"好3").ofMaxLength(30).list().ofMaxSize(5);
  }
}
