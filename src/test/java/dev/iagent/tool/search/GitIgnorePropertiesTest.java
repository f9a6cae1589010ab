package dev.iagent.tool.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.tool.Calls;
import dev.iagent.util.Secrets;
import dev.iagent.workspace.FileTree;
import dev.iagent.workspace.Workspace;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Random .gitignore files must hide exactly what git says that they hide. */
class GitIgnorePropertiesTest {
  private static final List<String> FOLDERS =
      List.of("", "a/", "b/", "a/a/", "a/b/", "b/ab/", "a/b/a/");
  private static final List<String> FILES =
      List.of("c", "a.c", "ba", "C", "#c", "!c", "c ", "[c]", "{a,c}", "-");
  private static final List<String> NAMES =
      List.of(
          "a",
          "b",
          "c",
          "ab",
          "*",
          "*",
          "**",
          "**",
          "a*",
          "*.c",
          "?a",
          "[a-c]",
          "[!a]",
          "[^c]a",
          "[]c]",
          "[c-a]",
          "[a-]",
          "[[:upper:]]",
          "a[+-9]c",
          "[c",
          "\\#c",
          "#c",
          "\\!c",
          "c\\ ",
          "\\[c]",
          "{a,c}",
          "**c",
          "c\\");

  @Provide
  Arbitrary<List<String>> ignoreFiles() {
    Arbitrary<String> line =
        Combinators.combine(
                Arbitraries.of("", "", "!", "/", "!/", "**/"),
                Arbitraries.of(NAMES).list().ofMinSize(1).ofMaxSize(3),
                Arbitraries.of("\n", "\n", "\r\n", "/\n", "  \n", "/ \r\n"))
            .as((start, names, end) -> start + String.join("/", names) + end);
    return Combinators.combine(Arbitraries.of("", "\uFEFF"), line.list().ofMaxSize(8))
        .as((mark, lines) -> mark + String.join("", lines))
        .list()
        .ofSize(3);
  }

  @Property(seed = "31", tries = 150)
  void agreesWithGit(@ForAll("ignoreFiles") List<String> texts) throws Exception {
    Path root = Files.createTempDirectory("gitignore");
    try {
      List<String> paths = new ArrayList<>();
      for (String folder : FOLDERS) {
        Files.createDirectories(root.resolve(folder));
        FILES.forEach(name -> paths.add(folder + name));
      }
      for (String path : paths) {
        Files.writeString(root.resolve(path), "x");
      }
      for (int i = 0; i < texts.size(); i++) {
        Files.writeString(root.resolve(FOLDERS.get(i) + ".gitignore"), texts.get(i));
      }
      String found =
          new Calls(new SearchTools(Workspace.at(root), new Secrets()).all())
              .text("grep", "pattern", "^x$");

      git(root, "", "init", "-q", "--template=");
      String input = String.join("\0", paths);
      paths.removeAll(List.of(git(root, input, "check-ignore", "-z", "--stdin").split("\0")));
      assertThat(found.lines().filter(l -> l.endsWith(":1:x")).map(l -> l.replace(":1:x", "")))
          .containsExactlyInAnyOrderElementsOf(paths);
    } finally {
      FileTree.discard(root);
    }
  }

  private static String git(Path root, String input, String... words) throws Exception {
    List<String> command = new ArrayList<>(List.of("git", "-c", "core.excludesFile="));
    command.addAll(List.of(words));
    Process git = new ProcessBuilder(command).directory(root.toFile()).start();
    try (OutputStream in = git.getOutputStream()) {
      in.write(input.getBytes(UTF_8));
    }
    String output = new String(git.getInputStream().readAllBytes(), UTF_8);
    assertThat(git.waitFor()).isIn(0, 1);
    return output;
  }
}
