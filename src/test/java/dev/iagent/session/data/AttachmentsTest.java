package dev.iagent.session.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.iagent.agent.Part;
import dev.iagent.tool.Pdfs;
import dev.iagent.util.Cancellation;
import dev.iagent.util.Secrets;
import dev.iagent.workspace.Workspace;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterTry;
import net.jqwik.api.lifecycle.BeforeTry;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AttachmentsTest {
  private static final String KEY = "sk-0123456789abcdef";
  private static final byte[] PNG = {(byte) 0x89, 'P', 'N', 'G', '\r', '\n', 0x1A, '\n', 0};

  private final List<String> notices = new ArrayList<>();
  private Path outer;
  private Workspace workspace;

  @BeforeEach
  @BeforeTry
  void makeWorkspace() throws IOException {
    outer = Files.createTempDirectory("attachments");
    workspace = Workspace.at(Files.createDirectory(outer.resolve("work")));
  }

  @AfterEach
  @AfterTry
  void removeWorkspace() throws IOException {
    try (Stream<Path> paths = Files.walk(outer)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }

  private void write(String name, String text) {
    workspace.write(name, text.getBytes(StandardCharsets.UTF_8));
  }

  private List<Part> find(String task) {
    var secrets = new Secrets();
    secrets.add(KEY);
    UnaryOperator<String> expand =
        text -> text.replaceAll("\\{\\{ *file *}}", "my file.txt").replace("{{text}}", "@a.txt");
    return Attachments.find(
            task,
            expand,
            workspace,
            secrets,
            said -> notices.add(said.english()),
            new Cancellation())
        .byName()
        .values()
        .stream()
        .flatMap(List::stream)
        .toList();
  }

  private static Part attached(String name, String text) {
    return new Part.Text("[Attached file: " + name + "]\n" + text + "\n[End of " + name + "]");
  }

  @Test
  void findsANameAmidProse() {
    List.of("a.txt", "报告.txt", "my file.txt", "d/b@2.txt").forEach(name -> write(name, "x"));
    Map.of(
            "a.txt",
            List.of("see @a.txt, please", "(@a.txt).", "＠a.txt", "@a.txt @./a.txt", "@a.txt's"),
            "报告.txt",
            List.of("请读@报告.txt的内容", "@报告.txt。", "@“报告.txt”"),
            "my file.txt",
            List.of(
                "@\"my file.txt\"", "@'my file.txt'", "@{{file}}", "@{{ file }}的", "@'{{file}}'"),
            "d/b@2.txt",
            List.of("`@d/b@2.txt`"))
        .forEach(
            (name, tasks) ->
                tasks.forEach(t -> assertThat(find(t)).as(t).containsExactly(attached(name, "x"))));
    assertThat(find("比较@报告.txt和@a.txt"))
        .containsExactly(attached("报告.txt", "x"), attached("a.txt", "x"));
  }

  @Test
  void allElseIsText() {
    List.of("a.txt", "example.org", "d/x", "报告").forEach(name -> write(name, "x"));
    for (String task :
        List.of(
            "me@example.org",
            "@missing",
            "@a.txt.bak",
            "@a.txt2",
            "@a.txt-old",
            "@报告书",
            "{{text}}",
            "@",
            "@ a.txt",
            "@\"\"",
            "@\0",
            "@\uD83D",
            "@/",
            "@..")) {
      assertThat(find(task)).as(task).isEmpty();
    }
    assertThat(notices)
        .allMatch(notice -> notice.startsWith("There is no `"))
        .anyMatch(notice -> notice.endsWith("Did you mean a.txt?"))
        .noneMatch(notice -> notice.startsWith("There is no `a.txt`"));
  }

  @Test
  void readsTextImagesAndPdfs() {
    workspace.write("wide.txt", ("你好\r\n" + KEY).getBytes(StandardCharsets.UTF_16));
    write("marked.txt", "\uFEFFa\r\n");
    workspace.write("p.png", PNG);
    workspace.write("p.pdf", Pdfs.of("Hello"));
    assertThat(find("@wide.txt @marked.txt @p.png"))
        .containsExactly(
            attached("wide.txt", "你好\n" + Secrets.MASK),
            attached("marked.txt", "a"),
            new Part.Text("[Attached image: p.png]"),
            new Part.Image("image/png", Base64.getEncoder().encodeToString(PNG)));
    assertThat(find("@p.pdf").toString()).contains("[Attached file: p.pdf]", "Hello");
    assertThat(notices).singleElement().asString().contains("may be flattened");
  }

  @Test
  void saysWhatItCannotAttach() throws IOException {
    Path secret = Files.writeString(outer.resolve("out.txt"), "x");
    Files.createSymbolicLink(workspace.root().resolve("link"), secret);
    assertThat(find("@../out.txt, @link @'" + secret + "' ")).isEmpty();
    assertThat(notices).hasSize(3).allMatch(notice -> notice.contains("outside the workspace"));
    workspace.write("latin.txt", "Привет, как дела?".getBytes(Charset.forName("windows-1251")));
    find("@latin.txt");
    assertThat(notices.get(3)).contains("latin.txt", "UTF-8");
    write("a.zip", "PK\0\0");
    assertThatThrownBy(() -> find("@a.zip")).hasMessageContaining("a.zip is a binary file of 4");
  }

  @Test
  void keepsToItsLimits() {
    for (int i = 0; i < 21; i++) {
      write("t" + i, "x".repeat(99_990) + KEY + "y".repeat(9));
    }
    assertThat(find("@t0").toString()).contains("cut after 100,000").doesNotContain("sk-", "yy");
    assertThat(notices).containsExactly("t0 is cut after 100,000 characters.");
    assertThatThrownBy(() -> find(mentions("t", 5))).hasMessageContaining("400,000 characters");
    assertThatThrownBy(() -> find(mentions("t", 21))).hasMessageContaining("20 files");
    for (int i = 0; i < 5; i++) {
      workspace.write("p" + i, Arrays.copyOf(PNG, 3_100_000));
    }
    assertThatThrownBy(() -> find(mentions("p", 5))).hasMessageContaining("15,000,000");
  }

  private static String mentions(String stem, int count) {
    return IntStream.range(0, count).mapToObj(i -> "@" + stem + i).collect(Collectors.joining(" "));
  }

  @Provide
  Arbitrary<String> names() {
    return Combinators.combine(
            Arbitraries.strings().withChars("aZ9报告é_-(,@").ofMinLength(1).ofMaxLength(8),
            Arbitraries.of(".txt", ".tar.md", "/x.c"))
        .as(String::concat);
  }

  @Provide
  Arbitrary<String> prose() {
    return Arbitraries.strings().withChars("q读 \n\"'{}.,。\\/\0").ofMaxLength(12);
  }

  @Property(seed = "4", tries = 150)
  void aFileIsFoundByItsWholeNameOnly(
      @ForAll("names") String name, @ForAll("prose") String before, @ForAll("prose") String after) {
    write(name, "x");
    for (String end : List.of(" ", ", ", ")", ". ", "的", "。", "?")) {
      assertThat(find(before + "(@" + name + end + after)).containsExactly(attached(name, "x"));
    }
    for (String more : List.of("x", "2", ".bak", "_old", "/y")) {
      assertThat(find(before + "(@" + name + more + after)).isEmpty();
    }
  }
}
