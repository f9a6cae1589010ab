package dev.iagent.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.iagent.core.IagentException;
import dev.iagent.core.Texts;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads the text files that users write for iagent. */
public final class TextFiles {
  private TextFiles() {}

  /** Enough of a file to tell what kind it is. */
  public static String start(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return Texts.withoutBom(new String(in.readNBytes(100), UTF_8));
    }
  }

  /**
   * A UTF-8 file's text, with no byte order mark and with plain line ends.
   *
   * @param name what to call the file in an error
   */
  public static String read(Path file, String name, long mostBytes) {
    try {
      if (Files.size(file) > mostBytes || !Files.isRegularFile(file)) {
        throw new IagentException(
            name + " is not a text file of at most " + Texts.count(mostBytes, "byte") + ".",
            "Check that it is the right file.");
      }
      return Texts.withoutBom(Files.readString(file)).replace("\r\n", "\n");
    } catch (CharacterCodingException e) {
      throw new IagentException(name + " is not UTF-8 text.", "Save it again as UTF-8.");
    } catch (IOException e) {
      throw IagentException.couldNot("read " + name, e);
    }
  }
}
