package dev.iagent.util;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** The one reader of the text that users write for iagent. */
public final class TextFiles {
  static final int START_BYTES = 8_192;

  private TextFiles() {}

  /** UTF-8 with no byte order mark and with plain line ends. Stray bytes become U+FFFD. */
  public static String decode(byte[] bytes) {
    return plain(new String(bytes, UTF_8));
  }

  /** The same, for text that must have no stray bytes. */
  public static String decodeStrictly(byte[] bytes) throws CharacterCodingException {
    return plain(UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
  }

  /** Enough of a file to tell what kind it is. */
  public static String start(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return decode(in.readNBytes(START_BYTES));
    }
  }

  /** {@code name} is what to call the file in an error. */
  public static String read(Path file, String name, long maxBytes) {
    try {
      return decodeStrictly(bytes(file, name, maxBytes));
    } catch (CharacterCodingException e) {
      throw notUtf8(name);
    }
  }

  /** The same, but stray bytes become U+FFFD. */
  public static String readLoosely(Path file, String name, long maxBytes) {
    return decode(bytes(file, name, maxBytes));
  }

  /** The same, for a file that a kill may have cut short in the middle of a character. */
  public static String readUnfinished(Path file, String name, long maxBytes) {
    byte[] bytes = bytes(file, name, maxBytes);
    CharBuffer text = CharBuffer.allocate(bytes.length);
    if (UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes), text, false).isError()) {
      throw notUtf8(name);
    }
    return plain(text.flip().toString());
  }

  public static byte[] bytes(Path file, String name, long maxBytes) {
    if (Io.get(Text.of("read {0}", name), () -> Files.size(file)) > maxBytes
        || !Files.isRegularFile(file)) {
      throw new IagentException(
          "{0} is not a text file of at most {#1} byte(s).",
          "Check that it is the right file.", name, maxBytes);
    }
    return Io.get(Text.of("read {0}", name), () -> Files.readAllBytes(file));
  }

  /** A file in the jar, beside a class. */
  public static byte[] resource(Class<?> neighbour, String name) {
    try (InputStream in = Objects.requireNonNull(neighbour.getResourceAsStream(name), name)) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static IagentException notUtf8(String name) {
    return new IagentException("{0} is not UTF-8 text.", "Save it again as UTF-8.", name);
  }

  private static String plain(String text) {
    return Texts.withoutBom(text).replace("\r\n", "\n");
  }
}
