package dev.iagent.session.settings;

import dev.iagent.util.Credentials;
import dev.iagent.util.Secrets;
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
 */
public record Claim(
    String wish, String content, List<String> inVersion1, List<Path> files, boolean isProgram) {
  public static final String REMEDY =
      "To allow it, run `iagent trust` in the notebook's folder, or `%config --trust` in a cell.";
  private static final int MAX_WISH_LENGTH = 4_000;

  /** The wish on one line, with no key in it. Nothing can hide in a run of spaces. */
  public String shown(Secrets secrets) {
    String line =
        Credentials.maskInUrls(secrets.mask(wish)).replaceAll("[\\s\\p{Z}\\p{Cc}\\p{Cf}]+", " ");
    return Texts.cutMiddle(line, MAX_WISH_LENGTH);
  }
}
