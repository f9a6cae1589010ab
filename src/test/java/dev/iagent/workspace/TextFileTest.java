package dev.iagent.workspace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.util.Cancellation;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextFileTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "Li,北京|GBK",
        "Muğla|cp1254",
        "Łódź|cp1250",
        "①番目のテスト|MS932",
        "張三,臺北|Big5",
        "Привет|cp1251"
      })
  void aGuessIsNamed(String text, String encoding) throws IOException {
    TextFile file = saved(text, encoding);
    assertThat(text(file)).isEqualTo(text);
    assertThat(file.assumption().orElseThrow().english())
        .contains(file.charset().name(), "encoding=");
    assertThat(file.in(encoding).assumption()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
  void aByteOrderMarkLeavesNoDoubt(String encoding) throws IOException {
    TextFile file = saved("\uFEFF北京", encoding);
    assertThat(text(file)).isEqualTo("北京");
    assertThat(file.assumption()).isEmpty();
  }

  @Test
  void whatComesLateInAFileCounts() throws IOException {
    String text = "1,2\n".repeat(300_000) + "张三,北京\n李四,上海\n";
    assertThat(text(saved(text, "GBK"))).endsWith("上海\n");
    assertThat(saved("北京".repeat(20_000), "UTF-8").assumption()).isEmpty();
  }

  @Test
  void oneBadByteDoesNotChangeTheEncodingOfTheRest() throws IOException {
    Path path = saved("这是一份中文文档", "UTF-8").path();
    Files.write(path, new byte[] {(byte) 0xE9, '!'}, StandardOpenOption.APPEND);
    TextFile file = TextFile.find(path, "f");
    assertThat(text(file)).isEqualTo("这是一份中文文档\uFFFD!");
    assertThat(file.assumption().orElseThrow().english()).contains("assumed to be UTF-8");
  }

  private TextFile saved(String text, String encoding) throws IOException {
    return TextFile.find(
        Files.writeString(folder.resolve("f"), text, Charset.forName(encoding)), "f");
  }

  private static String text(TextFile file) {
    return file.whole(2_000_000, new Cancellation());
  }
}
