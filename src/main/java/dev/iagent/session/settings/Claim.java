package dev.iagent.session.settings;

import dev.iagent.util.Credentials;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.nio.file.Path;
import java.util.List;

/**
 * Something that a folder's file asks for, and may have only with the user's consent.
 *
 * @param wish a sentence that shows the command, the address or the setting
 * @param content all that an answer is tied to
 * @param inVersion1 what else the first version of the store may have tied a yes to
 * @param files those that it is read from, and the scripts that it names
 * @param isOptional whether work can go on while it has no answer, as it can without a program
 */
public record Claim(
    Text wish, String content, List<String> inVersion1, List<Path> files, boolean isOptional) {
  public static final Text REMEDY =
      Text.of(
          "To allow it, run `iagent trust` in the notebook's folder, or `%config --trust` in a cell.");
  private static final int MAX_VALUE_LENGTH = 4_000;

  /** The wish, with its values marked as code. */
  public Text shown(Secrets secrets) {
    return plain(secrets).mapWords(value -> "`" + value + "`");
  }

  /**
   * The wish on one line, with no key in it. Spaces are folded, so that no text can be pushed out
   * of sight.
   */
  Text plain(Secrets secrets) {
    return wish.mapWords(value -> Credentials.maskInUrls(secrets.mask(value)))
        .mapWords(value -> value.replaceAll("[\\s\\p{Z}\\p{Cc}\\p{Cf}]+", " "))
        .mapWords(value -> Texts.cutMiddle(value, MAX_VALUE_LENGTH));
  }
}
