package dev.iagent.tool.knowledge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.iagent.agent.Embedder;
import dev.iagent.agent.Unwatched;
import dev.iagent.tool.Pdfs;
import dev.iagent.util.Cancellation;
import dev.iagent.util.CancelledException;
import dev.iagent.util.Json;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.PDPageContentStream;
import org.apache.pdfbox.pdmodel.font.PDType1Font;
import org.apache.pdfbox.pdmodel.font.Standard14Fonts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KnowledgeTest {
  @TempDir Path folder;
  private final Secrets secrets = new Secrets();
  private final Cancellation cancellation = new Cancellation();

  private Knowledge knowledge() {
    return new Knowledge(folder.resolve(".iagent"), folder, secrets, Embedder.NONE);
  }

  private Path write(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  private List<Source> docs() {
    return List.of(new Source(folder.resolve("docs"), "docs"));
  }

  private Update.Report add() {
    return knowledge().add(docs(), progress -> {}, cancellation);
  }

  private String best(String query) throws IOException {
    var context = Unwatched.context(text -> {}, cancellation);
    return knowledge()
        .tools()
        .get(0)
        .call(Json.object().put("query", query).put("limit", 1), context)
        .text();
  }

  private void writePdf(String name, String... pages) throws IOException {
    try (var pdf = new PDDocument()) {
      for (String text : pages) {
        var page = new PDPage();
        pdf.addPage(page);
        try (var content = new PDPageContentStream(pdf, page)) {
          content.beginText();
          content.setFont(new PDType1Font(Standard14Fonts.FontName.HELVETICA), 12);
          content.showText(text);
          content.endText();
        }
      }
      pdf.save(folder.resolve(name).toFile());
    }
  }

  @Test
  void eachKindOfFileIsCitedInItsOwnWay() throws IOException {
    write(
        "docs/a.MD",
        "\uFEFF---\r\nx: y\r\n---\r\n# Tea\r\n## Black\r\nBoil\r\n## Green\r\n```\r\n# code\r\n```\r\nsencha");
    write("docs/b.html", "<script>hidden()</script><h1>Fruit</h1><p>quince</p>");
    write("docs/c.txt", "filler\n".repeat(100) + "\n" + "walnut ".repeat(100));
    write(
        "docs/d.ipynb",
        "{\"cells\":[{\"cell_type\":\"markdown\",\"source\":[\"# Plot\"]},{\"source\":\"# histogram\"}]}");
    writePdf("docs/e.pdf", "first", "volcano");

    assertThat(add().faults()).isEmpty();

    assertThat(best("sencha")).startsWith("[Source: docs/a.MD, Tea > Green]");
    assertThat(best("quinces")).startsWith("[Source: docs/b.html, Fruit]");
    assertThat(best("walnut")).startsWith("[Source: docs/c.txt, line 102]");
    assertThat(best("histogram")).startsWith("[Source: docs/d.ipynb, cell 2, Plot]");
    assertThat(best("volcano")).isEqualTo("[Source: docs/e.pdf, page 2]\nvolcano");
    assertThat(best("hidden")).startsWith("No passage");
    assertThat(best("tea")).doesNotEndWith("# Tea");
  }

  @Test
  void questionsFindTheirAnswers() throws IOException {
    write("docs/1.md", "What is it that you do when you are in the hall? How do I know?");
    write("docs/2.md", "Borrowed books are returned within three weeks.");
    write("docs/3.md", "猫喜欢吃鱼，平均寿命是十五年。");
    write("docs/4.md", "狗喜欢吃肉，平均寿命是十二年。");
    write("docs/5.md", "这是什么？为什么？学生的桌子在哪里？");
    write("docs/6.md", "图书馆的WiFi密\n码贴在门口。");
    add();
    Map<String, Integer> answers =
        Map.of(
            "When do I return a book?",
            2,
            "猫吃什么？",
            3,
            "狗的寿命是多少",
            4,
            "猫的寿命是多少",
            3,
            "密码",
            6,
            "ｗｉｆｉ在哪里",
            6,
            "狗",
            4,
            "\"books\" AND (NEAR* -x:",
            2);
    for (var answer : answers.entrySet()) {
      assertThat(best(answer.getKey())).as(answer.getKey()).contains("docs/" + answer.getValue());
    }
    assertThat(best("量子力学")).startsWith("No passage");
    assertThatThrownBy(() -> best("?!")).hasMessageContaining("no words");
  }

  @Test
  void onlyWhatChangedIsRedone() throws IOException {
    for (String name : List.of("same", "edited", "gone", ".hidden/a", "node_modules/a")) {
      write("docs/" + name + ".txt", "old");
    }
    assertThat(add().indexed()).isEqualTo(3);
    write("docs/edited.txt", "newer");
    write("docs/photo.png", "");
    Files.delete(folder.resolve("docs/gone.txt"));

    assertThat(add()).isEqualTo(new Update.Report(1, 1, 1, List.of("docs/photo.png"), List.of()));
    assertThat(best("newer")).contains("edited.txt");
    assertThat(best("gone")).startsWith("No passage");
    assertThat(knowledge().remove(docs(), cancellation)).isEqualTo(2);
    assertThat(knowledge().tools()).isEmpty();
  }

  @Test
  void unreadableFilesAreNamedAndTheRestIndexed() throws IOException {
    write("docs/a.pdf", "%PDF-1.7 torn");
    write("docs/b.ipynb", "{");
    Files.write(write("docs/c.txt", ""), new byte[] {(byte) 0xD6, (byte) 0xD0});
    write("docs/d.txt", "fine");
    Update.Report report = add();
    assertThat(report.indexed()).isEqualTo(2);
    assertThat(Text.join("\n", report.faults()).english())
        .contains(
            "docs/a.pdf is a damaged", "docs/b.ipynb is not a valid", "docs/c.txt is assumed");
  }

  @Test
  void anInterruptKeepsWhatWasDone() throws IOException {
    write("docs/a.txt", "one");
    write("docs/b.txt", "two");
    var stop = new Cancellation();
    Consumer<Update.Progress> atTheSecond =
        progress -> {
          if (progress.number() == 2) {
            stop.cancel();
          }
        };
    assertThatThrownBy(() -> knowledge().add(docs(), atTheSecond, stop))
        .isInstanceOf(CancelledException.class);
    assertThat(add()).isEqualTo(new Update.Report(1, 1, 0, List.of(), List.of()));
  }

  @Test
  void aDocumentThatAnEarlierReleaseIndexedIsReadAnew() throws IOException {
    Path pdf = Files.write(write("docs/a.pdf", ""), Pdfs.of("whole"));
    new Index(folder.resolve(".iagent"), cancellation)
        .put(
            new Source(pdf, "docs/a.pdf"),
            Files.size(pdf) + " " + Files.getLastModifiedTime(pdf),
            List.of(new Passage("", "", "torn")));
    assertThat(best("whole")).contains("a.pdf");
  }

  @Test
  void keysAreNotStored() throws IOException {
    secrets.add("sk-abcdef123456");
    write("docs/a.md", "# sk-abcdef123456\n" + "x".repeat(975) + "sk-abcdef123456");
    add();
    byte[] store = Files.readAllBytes(folder.resolve(".iagent/knowledge.db"));
    assertThat(new String(store, StandardCharsets.ISO_8859_1))
        .contains(Secrets.MASK)
        .doesNotContain("abcd");
  }

  @Test
  void versionOneIsReadAndANewerOrDamagedStoreIsLeftAlone() throws IOException {
    byte[] sample;
    try (InputStream in = getClass().getResourceAsStream("/formats/knowledge-v1.db")) {
      sample = in.readAllBytes();
    }
    Path store = Files.write(write(".iagent/knowledge.db", ""), sample);
    // As the sample last saw it, so that the passage comes from the store.
    Files.setLastModifiedTime(
        write("tea.md", "x".repeat(54)),
        FileTime.from(Instant.parse("2026-12-25T20:39:29.386507871Z")));
    assertThat(best("绿茶")).startsWith("[Source: tea.md, Tea]");

    write("docs/a.txt", "new");
    int userVersionOffset = 60;
    byte[] newer = ByteBuffer.wrap(sample.clone()).putInt(userVersionOffset, 3).array();
    byte[] torn = Arrays.copyOf(sample, sample.length / 2);
    for (var bad : Map.of("newer iagent", newer, "is damaged", torn).entrySet()) {
      Files.write(store, bad.getValue());
      assertThatThrownBy(this::add).hasMessageContaining(bad.getKey());
      assertThat(store).hasBinaryContent(bad.getValue());
    }
  }
}
