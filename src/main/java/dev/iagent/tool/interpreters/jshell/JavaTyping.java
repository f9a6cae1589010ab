package dev.iagent.tool.interpreters.jshell;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jdk.jshell.DeclarationSnippet;
import jdk.jshell.JShell;
import jdk.jshell.SourceCodeAnalysis;
import jdk.jshell.SourceCodeAnalysis.Documentation;

/** Tab, Shift-Tab and a console's Enter in a Java cell. The kernel counts code points. */
record JavaTyping(JShell shell, Snippets snippets) {
  private static final Pattern NAME = Pattern.compile("(?U)\\w*");
  private static final int MAX_OVERLOADS = 20;

  Map<String, ?> help(Fields request) {
    String code = request.text("code");
    int cursor = (int) request.number("cursor");
    int at = code.offsetByCodePoints(0, cursor);
    return switch (request.text("type")) {
      case "complete" -> complete(lastSnippet(code.substring(0, at)), cursor);
      case "inspect" -> inspect(lastSnippet(code.substring(0, endOfName(code, at))));
      case "is_complete" -> Map.of("complete", isComplete(lastSnippet(code)));
      default -> Map.of();
    };
  }

  private Map<String, ?> complete(String code, int cursor) {
    int[] anchor = {code.length()};
    var kinds = new LinkedHashMap<String, Object>();
    for (var found :
        shell.sourceCodeAnalysis().completionSuggestions(code, code.length(), anchor)) {
      String match = found.continuation();
      String kind =
          match.contains("(")
              ? "function"
              : match.endsWith(".")
                  ? "module"
                  : match.matches("\\p{Lu}.*\\p{Ll}.*") ? "class" : "instance";
      kinds.put(match, Map.of("type", kind));
    }
    int start = cursor - code.codePointCount(Math.max(0, anchor[0]), code.length());
    return Map.of("matches", kinds.keySet(), "kinds", kinds, "start", start, "end", cursor);
  }

  /** JShell knows a method only from inside its brackets. */
  private Map<String, ?> inspect(String code) {
    boolean isName = code.matches("(?sU).*\\w");
    return (isName ? Stream.of(code + "(", code) : Stream.of(code))
        .map(asked -> shell.sourceCodeAnalysis().documentation(asked, asked.length(), true))
        .filter(found -> !found.isEmpty())
        .findFirst()
        .map(found -> Map.of("text/plain", page(found)))
        .orElse(Map.of());
  }

  private String page(List<Documentation> found) {
    Stream<String> documented =
        found.stream()
            .limit(MAX_OVERLOADS)
            .map(
                each ->
                    each.signature()
                        + (each.javadoc() == null ? "" : "\n\n" + plain(each.javadoc()) + "\n"));
    return Stream.concat(documented, commentsOn(found.get(0).signature()))
        .collect(Collectors.joining("\n"))
        .replace(Notebook.class.getName() + ".", "")
        .replace("Notebook.", "");
  }

  /** JShell reads only the JDK's comments, and not ours or those in cells. */
  private Stream<String> commentsOn(String signature) {
    String qualified = signature.replaceFirst("\\(.*", "").replaceFirst(".* ", "");
    String name = qualified.substring(qualified.lastIndexOf('.') + 1);
    Stream<String> sources =
        signature.contains("Notebook.") || qualified.startsWith("Tools.")
            ? Stream.of(ownSource())
            : shell
                .snippets()
                .filter(
                    each ->
                        each instanceof DeclarationSnippet declared
                            && shell.status(each).isActive()
                            && qualified.replaceFirst("\\..*", "").equals(declared.name()))
                .map(snippets::sourceOf);
    var comment =
        Pattern.compile(
            "(?s)/\\*\\*((?:[^*]++|\\*(?!/))*+)\\*/(?:\\s*@\\w+(?:\\(.*?\\))?+)*+[^/{;=]*?\\b"
                + Pattern.quote(name)
                + "\\s*[({=;]");
    return sources
        .flatMap(source -> comment.matcher(source).results())
        .map(each -> "\n" + plain(each.group(1)));
  }

  private static String ownSource() {
    String name = "/META-INF/source/" + Notebook.class.getName().replace('.', '/') + ".java";
    try (InputStream source = Notebook.class.getResourceAsStream(name)) {
      return new String(Objects.requireNonNull(source).readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String plain(String javadoc) {
    return javadoc
        .replaceAll("(?m)^\\h*(\\* ?)?", "")
        .replace("<sup>", "^")
        .replace("<li>", "-")
        .replaceAll("</?[a-z][a-z\\d]*(\\s[^<>]*)?>", "")
        .replace("&nbsp;", " ")
        .replace("&lt;", "<")
        .replace("&gt;", ">")
        .replaceAll("\\{@\\w+\\s+#?((?:[^{}]|\\{[^{}]*})*)}", "$1")
        .strip();
  }

  private boolean isComplete(String code) {
    return switch (shell.sourceCodeAnalysis().analyzeCompletion(code).completeness()) {
      case DEFINITELY_INCOMPLETE, CONSIDERED_INCOMPLETE -> false;
      default -> true;
    };
  }

  private static int endOfName(String code, int at) {
    Matcher rest = NAME.matcher(code).region(at, code.length());
    return rest.lookingAt() ? rest.end() : at;
  }

  private String lastSnippet(String code) {
    SourceCodeAnalysis analysis = shell.sourceCodeAnalysis();
    String rest = code;
    for (var info = analysis.analyzeCompletion(rest);
        info.completeness().isComplete()
            && !info.remaining().isBlank()
            && info.remaining().length() < rest.length();
        info = analysis.analyzeCompletion(rest)) {
      rest = info.remaining();
    }
    return rest;
  }
}
