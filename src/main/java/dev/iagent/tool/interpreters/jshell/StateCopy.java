package dev.iagent.tool.interpreters.jshell;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import jdk.jshell.DeclarationSnippet;
import jdk.jshell.JShell;
import jdk.jshell.Snippet;
import jdk.jshell.VarSnippet;

/**
 * Writes the code that gives another JShell this one's declarations and values. No statement is run
 * again. A value that cannot be serialised is made by its declaration, unless it has been used
 * since.
 */
public record StateCopy(JShell shell, Snippets snippets) {
  // Under the longest string that a class file can hold.
  private static final int PIECE = 60_000;
  private static final int MAX_BYTES = 5_000_000;

  /** Called by that code. */
  public static Object decode(String... pieces) throws IOException, ClassNotFoundException {
    byte[] bytes = Base64.getDecoder().decode(String.join("", pieces));
    return new ObjectInputStream(new ByteArrayInputStream(bytes)).readObject();
  }

  /** Called by a snippet. It gives nothing for a value that has a class from a cell. */
  public static String encode(Object value) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var out =
        new ObjectOutputStream(bytes) {
          @Override
          protected void annotateClass(Class<?> type) throws IOException {
            if (type.getName().contains("$JShell$")) {
              throw new NotSerializableException(type.getName());
            }
          }
        }) {
      out.writeObject(value);
    } catch (NotSerializableException e) {
      bytes.reset();
    }
    return bytes.size() > MAX_BYTES ? "" : Base64.getEncoder().encodeToString(bytes.toByteArray());
  }

  String code() {
    List<Snippet> active =
        shell.snippets().filter(snippet -> shell.status(snippet) == Snippet.Status.VALID).toList();
    var code = new StringJoiner("\n");
    for (Snippet snippet : active) {
      if (snippet instanceof VarSnippet variable) {
        if (snippet.subKind() != Snippet.SubKind.TEMP_VAR_EXPRESSION_SUBKIND) {
          declaration(variable, active).ifPresent(code::add);
        }
      } else if (snippet.kind().isPersistent()) {
        code.add(snippets.sourceOf(snippet) + "\n;");
      }
    }
    return code.toString();
  }

  private Optional<String> declaration(VarSnippet variable, List<Snippet> active) {
    String name = variable.name();
    String encoded =
        Objects.toString(snippets.valueOf(StateCopy.class.getName() + ".encode(" + name + ")"), "");
    if (!encoded.isEmpty()) {
      String pieces = String.join("\", \"", encoded.split("(?<=\\G.{" + PIECE + "})", -1));
      return Optional.of(
          "%1$s %2$s = (%1$s) %3$s.decode(\"%4$s\");"
              .formatted(variable.typeName(), name, StateCopy.class.getName(), pieces));
    }
    Pattern use = Pattern.compile("(?U)\\b" + Pattern.quote(name) + "\\b");
    List<Snippet> users =
        active.stream().filter(snippet -> use.matcher(snippet.source()).find()).toList();
    if (users.stream()
        .allMatch(
            snippet ->
                snippet instanceof DeclarationSnippet
                    && snippet.subKind() != Snippet.SubKind.TEMP_VAR_EXPRESSION_SUBKIND)) {
      return Optional.of(variable.source() + "\n;");
    }
    if (users.stream()
        .anyMatch(
            snippet -> !(snippet instanceof VarSnippet) && snippet instanceof DeclarationSnippet)) {
      throw new Failure("not copied", "A method uses " + name + ", which cannot be copied.");
    }
    return Optional.empty();
  }
}
