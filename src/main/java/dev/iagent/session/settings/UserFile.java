package dev.iagent.session.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.iagent.util.AtomicFiles;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Edits one line of the user's {@code iagent.yaml}, and leaves the others as they were. */
final class UserFile {
  private UserFile() {}

  static void save(Path file, String name, String value) {
    try {

      String text = withLine(Files.exists(file) ? Files.readString(file) : "", name, value);
      requireReadable(file, text);
      AtomicFiles.writePrivately(file, text.getBytes(UTF_8));
    } catch (IOException e) {
      throw IagentException.couldNot(Text.of("save {0} in {1}", name, file), e);
    }
  }

  private static String withLine(String text, String name, String value) {
    String line = name + ": '" + value.replace("'", "''") + "'";
    Matcher old =
        Pattern.compile("(?m)^(\uFEFF?)" + Pattern.quote(name) + "\\h*:.*?(\\h+#.*)?$")
            .matcher(text);
    if (old.find()) {
      return old.replaceAll("$1" + Matcher.quoteReplacement(line) + "$2");
    }
    String newline = text.contains("\r\n") ? "\r\n" : "\n";
    return text + (text.isEmpty() || text.endsWith("\n") ? "" : newline) + line + newline;
  }

  private static void requireReadable(Path file, String text) {
    try {
      FlatYaml.parse(Texts.withoutBom(text));
    } catch (IagentException e) {
      throw new IagentException(
          Text.of("Nothing was saved in {0}.", file).then(e.problem()), e.remedy());
    }
  }
}
