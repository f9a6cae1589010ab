package dev.iagent.workspace;

import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.OptionalLibraries;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.tika.detect.CharsetSupersets;
import org.apache.tika.ml.chardetect.MojibusterEncodingDetector;

/** Finds the encoding of a text file. */
final class Encodings {
  private static final int CHUNK = 16_384;
  private static final int LEAD = 100;
  private static final int MAX_CHECKED = 50_000_000;
  private static final int MAX_FAULTS = 10_000;
  private static final List<Map.Entry<Charset, byte[]>> MARKS =
      Stream.of("UTF-8", "UTF-32LE", "UTF-32BE", "UTF-16LE", "UTF-16BE")
          .map(Charset::forName)
          .map(charset -> Map.entry(charset, "\uFEFF".getBytes(charset)))
          .toList();

  private Encodings() {}

  /** The one that a byte order mark at the start names. */
  static Optional<Charset> marked(byte[] start) {
    return MARKS.stream()
        .filter(mark -> startsWith(start, mark.getValue()))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  /** Empty if the file is UTF-8. Else a guess, from the first stretch that is not. */
  static Optional<Charset> guessed(Path file) throws IOException {
    CharsetDecoder utf8 = StandardCharsets.UTF_8.newDecoder();
    var bytes = ByteBuffer.allocate(CHUNK);
    var characters = CharBuffer.allocate(CHUNK);
    try (var in = Files.newByteChannel(file)) {
      for (boolean isEnd = false; !isEnd && in.position() < MAX_CHECKED; bytes.compact()) {
        isEnd = in.read(bytes) < 0;
        if (utf8.decode(bytes.flip(), characters.clear(), isEnd).isError()) {
          if (isMostlyUtf8(file)) {
            return Optional.of(StandardCharsets.UTF_8);
          }
          OptionalLibraries.ENCODINGS.require();
          // With what stands on either side of the fault.
          in.position(Math.max(0, in.position() - bytes.remaining() - LEAD)).read(bytes.clear());
          return Optional.of(Detector.detect(Arrays.copyOf(bytes.array(), bytes.position())));
        }
      }
    }
    return Optional.empty();
  }

  /** Text in another encoding is seldom valid UTF-8 by chance, so a few faults are only damage. */
  private static boolean isMostlyUtf8(Path file) throws IOException {
    long sound = 0;
    long faults = 0;
    var characters = new char[CHUNK];
    try (var text = new InputStreamReader(Files.newInputStream(file), StandardCharsets.UTF_8)) {
      int count = text.read(characters);
      for (long seen = 0; count > 0 && seen < MAX_CHECKED && faults < MAX_FAULTS; seen += count) {
        for (int i = 0; i < count; i++) {
          if (characters[i] == '\uFFFD') {
            faults++;
          } else if (characters[i] > 0x7F) {
            sound++;
          }
        }
        count = text.read(characters);
      }
    }
    return sound > 2 * faults;
  }

  /** By Java's name for it, or Python's. */
  static Charset named(String encoding) {
    OptionalLibraries.ENCODINGS.require();
    try {
      return CharsetSupersets.decodeAs(
          Charset.forName(
              encoding
                  .strip()
                  .replaceFirst("(?i)[-_]sig$", "")
                  .replaceFirst("(?i)^latin[-_]", "latin")
                  .replaceFirst("(?i)^cp932$", "windows-31j")
                  .replaceFirst("(?i)^(utf-?16)-", "$1")));
    } catch (IllegalArgumentException e) {
      throw new IagentException(
          "There is no encoding named {0}.",
          "Give one such as gbk, big5 or windows-1252.", Texts.cutEnd(encoding, 40));
    }
  }

  private static boolean startsWith(byte[] bytes, byte[] mark) {
    return Arrays.equals(bytes, 0, Math.min(bytes.length, mark.length), mark, 0, mark.length);
  }

  /** Loaded at first use. */
  private static final class Detector {
    private static final MojibusterEncodingDetector TIKA =
        Io.get(Text.of("load the detector of encodings"), MojibusterEncodingDetector::new);

    static Charset detect(byte[] bytes) {
      return TIKA.detect(bytes).stream()
          .map(found -> CharsetSupersets.decodeAs(found.getCharset()))
          .findFirst()
          .orElse(StandardCharsets.UTF_8);
    }
  }
}
