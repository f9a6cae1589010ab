package dev.iagent.settings;

import dev.iagent.core.IagentException;
import dev.iagent.core.Texts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Edits one line of the user's {@code iagent.yaml}, and leaves the others as they were. */
final class UserFile {
  private UserFile() {}

  static void save(Path file, String name, String value) {
    try {
      // Through a link, which people who keep their dotfiles together have.
      Path target = Files.exists(file) ? file.toRealPath() : file;
      String text = withLine(Files.exists(target) ? Files.readString(target) : "", name, value);
      requireReadable(file, text);
      replace(target, text);
    } catch (IOException e) {
      throw IagentException.couldNot("save " + name + " in " + file, e);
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
      throw new IagentException("Nothing was saved in " + file + ". " + e.problem(), e.remedy());
    }
  }

  private static void replace(Path target, String text) throws IOException {
    Path folder = Objects.requireNonNull(target.getParent());
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    // Only its owner can read a temporary file, from the moment that it is made.
    Path draft = Files.createTempFile(folder, "iagent", ".tmp");
    try {
      Files.writeString(draft, text, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}
