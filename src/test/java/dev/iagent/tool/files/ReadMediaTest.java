package dev.iagent.tool.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.agent.Part;
import dev.iagent.agent.ToolResult;
import dev.iagent.tool.Calls;
import dev.iagent.tool.Pdfs;
import dev.iagent.util.Secrets;
import dev.iagent.workspace.Workspace;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadMediaTest {
  @TempDir Path folder;

  private ToolResult read(byte[] bytes, Object... more) throws IOException {
    Files.write(folder.resolve("f.txt"), bytes);
    return new Calls(List.of(new ReadFileTool(Workspace.at(folder), new Secrets())))
        .call("read_file", Stream.concat(Stream.of("path", "f.txt"), Stream.of(more)).toArray());
  }

  @ParameterizedTest
  @ValueSource(strings = {"png", "jpeg", "gif"})
  void imagesAreKnownByTheirContent(String format) throws IOException {
    var bytes = new ByteArrayOutputStream();
    ImageIO.write(new BufferedImage(2, 2, BufferedImage.TYPE_INT_RGB), format, bytes);
    String base64 = Base64.getEncoder().encodeToString(bytes.toByteArray());
    assertThat(read(bytes.toByteArray()).images())
        .containsExactly(new Part.Image("image/" + format, base64));
    assertThat(read(Arrays.copyOf(bytes.toByteArray(), 3_500_001)).text())
        .contains("over the limit of 3,500,000 bytes");
  }

  @Test
  void lookAlikesAreNotImages() throws IOException {
    assertThat(read("RIFF\0\0\0\0WEBPVP8L".getBytes(UTF_8)).text()).contains("image/webp");
    assertThat(read("RIFF\0\0\0\0WAVEfmt ".getBytes(UTF_8)).text()).contains("binary");
    assertThat(read("GIF89a is a format".getBytes(UTF_8)).text()).isEqualTo("GIF89a is a format");
  }

  @Test
  void aPdfIsTextWithPageMarks() throws IOException {
    byte[] pdf = Pdfs.of("Hello", "你好世界");
    assertThat(read(pdf).text())
        .isEqualTo(
            "[Note: In a PDF, powers and columns may be flattened: 10⁶ may read 106.]\n[Page 1 of 2]\nHello\n[Page 2 of 2]\n你好世界\n");
    assertThat(read(pdf, "offset", 3, "limit", 1).text())
        .isEqualTo("Hello\n[Lines 3-3 shown. Read on with offset=4.]");
    assertThat(read(Pdfs.encrypted(pdf, "")).text()).contains("你好世界");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aPdfThatUnpacksToTooMuchIsRefused(int packings) throws IOException {
    assertThat(read(Pdfs.bomb(51, packings)).text()).contains("too much");
  }

  @Test
  void aPdfThatCannotBeReadSaysWhy() throws IOException {
    assertThat(read(Pdfs.encrypted(Pdfs.of("x"), "secret")).text()).contains("password");
    assertThat(read(Pdfs.of("")).text()).contains("probably a scan");
    assertThat(read(Arrays.copyOf(Pdfs.of("x"), 40)).text()).contains("damaged PDF");
  }
}
