package dev.iagent.tool.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.tool.Calls;
import dev.iagent.util.AtomicFiles;
import dev.iagent.util.Cancellation;
import dev.iagent.util.Secrets;
import dev.iagent.workspace.Workspace;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SearchToolsTest {
  private static final String KEY = "sk-test-0123456789abcdef";

  @TempDir Path outside;
  private Path root;
  private Calls tools;

  @BeforeEach
  void open() throws IOException {
    root = Files.createDirectory(outside.resolve("work")).toRealPath();
    var secrets = new Secrets();
    secrets.add(KEY);
    tools = new Calls(new SearchTools(Workspace.at(root), secrets).all());
  }

  private void write(String text, String... paths) throws IOException {
    for (String path : paths) {
      AtomicFiles.write(root.resolve(path), text.getBytes(UTF_8));
    }
  }

  private String grep(String pattern) throws IOException {
    return tools.text("grep", "pattern", pattern);
  }

  private String glob(String pattern) throws IOException {
    return tools.text("glob", "pattern", pattern);
  }

  @Test
  void listsInOrderWithoutWhatIsIgnored() throws IOException {
    write("x", "b.py", "a/c.js", "a/d.log", "out/e.py", ".git/f.py", ".iagent/g.py");
    write("out/\n*.log\n", ".gitignore");
    assertThat(tools.text("ls"))
        .isEqualTo(
            ".gitignore (11 bytes)\na/\nb.py (1 byte)\n[3 items. Skipped 1 git-ignored path.]");
    assertThat(tools.text("ls", "path", "a")).contains("a/c.js").doesNotContain("d.log");
    assertThat(tools.text("ls", "path", "out")).contains("out/e.py");
    assertThat(tools.text("ls", "path", ".git")).contains("leave out");
    assertThat(tools.text("ls", "path", "nowhere")).contains("no such file");
    assertThat(glob("**/*.{py,js}")).startsWith("a/c.js\nb.py\n[2 paths.");
    assertThat(glob(root + "/a/*")).startsWith("a/c.js\n[1 path.");
    assertThat(glob("./*/")).startsWith("a/\n[1 path.");
    assertThat(glob("*.js")).contains("0 paths", "**/");
    assertThat(tools.text("grep", "pattern", "x", "include", "*.js")).startsWith("a/c.js:1:x\n[1 ");
    assertThat(tools.text("grep", "pattern", "x", "path", "b.py")).startsWith("b.py:1:x\n[1 ");
  }

  @Test
  void staysInsideAndIsNotHeldUpByPipesOrLoops() throws Exception {
    write("private", "../secret");
    Files.createSymbolicLink(root.resolve("up"), outside);
    Files.createSymbolicLink(root.resolve("file"), outside.resolve("secret"));
    Files.createSymbolicLink(root.resolve("loop"), root.resolve("loop"));
    new ProcessBuilder("mkfifo", "pipe", ".gitignore").directory(root.toFile()).start().waitFor();
    assertThat(grep("private")).isEqualTo("[0 matching lines. Skipped 3 links, 2 special files.]");
    assertThat(glob("**/secret")).isEqualTo("[0 paths.]");
    for (String path : List.of("..", "up", outside.toString(), "a/../../*")) {
      assertThat(tools.text("ls", "path", path)).contains("outside");
    }
    for (String pattern : List.of("../*", outside + "/*", "a/../../*", "~/*")) {
      assertThat(glob(pattern)).contains("outside");
    }
  }

  @Test
  void resultsAreCappedAndCounted() throws IOException {
    write("x\n".repeat(300) + "y\n".repeat(20_000), "f");
    assertThat(grep("x")).endsWith("f:200:x\n[300 matching lines, cut to the first 200.]");
    assertThat(grep("y")).contains("10,000 matching lines", "there may be more");
  }

  @Test
  void readsTextAsItIsSaved() throws IOException {
    write("\uFEFF你好\r\n", "a");
    Files.writeString(root.resolve("b"), "1\r\n你好", StandardCharsets.UTF_16);
    write("\0\n你好\n", "c");
    assertThat(grep("^你好$"))
        .isEqualTo("a:1:你好\nb:2:你好\n[2 matching lines. Skipped 1 binary file.]");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 6_998, 6_999, 7_000, 7_990, 7_997, 8_000, 15_995, 30_000})
  void aLongLineIsSearchedWholeAndItsKeysAreHidden(int place) throws IOException {
    write("<" + "a".repeat(place) + "needle" + KEY + "a".repeat(9_000) + ">\nnext", "f");
    assertThat(grep("needle")).contains("needle" + Secrets.MASK, "1 matching line.", "cut");
    assertThat(grep("^a|a$|sk-t")).startsWith("[0 ");
    assertThat(grep(">$|next")).contains("a>\nf:2:next");
  }

  @Test
  void noPatternHangs() throws IOException {
    write("a".repeat(5_000), "a".repeat(200));
    assertThat(grep("(a+)+b")).startsWith("[0 ");
    assertThat(grep("(a?){600}[(]{2}")).startsWith("[0 ");
    assertThat(glob("*a".repeat(100) + "[b]")).startsWith("[0 ");
    assertThat(glob("{a,b}".repeat(199))).startsWith("[0 ");
    for (String large :
        List.of("((a{999}){999}){999}", "(a{99}[)]){99,}", "a{999}(?i){999}", "a".repeat(1_001))) {
      assertThat(grep(large)).contains("too long or repeats too much");
    }
    for (String unfoldable : List.of("(?i)\u1C80", "(?i)[a-中]", "(?i:\\x{1c80})")) {
      assertThat(grep(unfoldable)).contains("Leave out (?i)");
    }
    assertThat(grep("(?i)[一-龥]|A")).contains("1 matching line");
    assertThat(grep("f(")).contains("not a valid regex");
    assertThat(glob("{a")).contains("no }");
  }

  @Test
  void stopsWhenTimeIsUpOrOnAnInterrupt() throws IOException {
    write("x", "f");
    var findings = new Findings();
    new Walk(Workspace.at(root), new SearchBudget(Duration.ZERO, new Cancellation()), findings)
        .from(root, 1, entry -> findings.add(entry.name()));
    assertThat(findings.result("{#0} path(s)").text()).contains("0 paths", "time limit");
    tools.cancellation().cancel();
    assertThat(grep("x")).contains("interrupted");
  }
}
