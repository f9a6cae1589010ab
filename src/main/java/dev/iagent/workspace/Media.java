package dev.iagent.workspace;

import dev.iagent.agent.Part;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Images in a form that a model can be shown. A file's content counts, not its name. */
public final class Media {
  // In base64 this stays under 5 MB, the most that some providers take.
  private static final int MAX_IMAGE_SIZE = 3_500_000;
  private static final int SIGNATURE = 16;

  // How each type of file starts. A text may start with GIF's letters too, but has no control
  // character after them.
  private static final Map<String, Pattern> SIGNATURES =
      Map.of(
          "image/png", Pattern.compile("\\x89PNG\r\n", Pattern.DOTALL),
          "image/jpeg", Pattern.compile("\\xFF\\xD8\\xFF", Pattern.DOTALL),
          "image/gif", Pattern.compile("GIF8[79]a.*[\\x00-\\x08]", Pattern.DOTALL),
          "image/webp", Pattern.compile("RIFF.{4}WEBPVP8", Pattern.DOTALL));

  private Media() {}

  /** The image in a file; empty unless it is a PNG, JPEG, GIF or WebP. */
  public static Optional<Part.Image> image(Path file, String name) {
    // Opening a pipe could wait for ever.
    if (!Files.isRegularFile(file)) {
      return Optional.empty();
    }
    var start = new String(read(file, name, SIGNATURE), StandardCharsets.ISO_8859_1);
    return SIGNATURES.entrySet().stream()
        .filter(type -> type.getValue().matcher(start).lookingAt())
        .findAny()
        .map(type -> new Part.Image(type.getKey(), inBase64(file, name)));
  }

  private static String inBase64(Path file, String name) {
    long size = file.toFile().length();
    if (size > MAX_IMAGE_SIZE) {
      throw new IagentException(
          "{0} is an image of {#1} byte(s), over the limit of {#2} byte(s).",
          "Scale it down first.", name, size, MAX_IMAGE_SIZE);
    }
    return Base64.getEncoder().encodeToString(read(file, name, MAX_IMAGE_SIZE));
  }

  private static byte[] read(Path file, String name, int most) {
    try (InputStream in = Files.newInputStream(file)) {
      return in.readNBytes(most);
    } catch (IOException e) {
      throw IagentException.couldNot(Text.of("read {0}", name), e);
    }
  }
}
