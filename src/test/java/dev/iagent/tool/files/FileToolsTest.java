package dev.iagent.tool.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.agent.ToolResult;
import dev.iagent.tool.FolderWithTools;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileToolsTest {
  @TempDir Path folder;
  private FolderWithTools tools;
  private Path file;

  @BeforeEach
  void open() {
    tools = new FolderWithTools(folder);
    file = folder.resolve("f");
  }

  @AfterEach
  void close() {
    tools.close();
  }

  @Test
  void aDamagedUtf8FileIsNotEditedInAnotherEncoding() throws IOException {
    byte[] bytes = "x=1 这是一份中文文档".getBytes(StandardCharsets.UTF_8);
    Files.write(file, Arrays.copyOf(bytes, bytes.length - 1));
    assertThat(edit("x=1", "é").text()).contains("not valid UTF-8");
  }

  @Test
  void grepNamesAGuessedEncodingOnlyWhereItFindsSomething() throws IOException {
    for (String name : new String[] {"a", "b", "c"}) {
      Files.writeString(folder.resolve(name), name + " 张三,北京市海淀区", Charset.forName("GBK"));
    }
    assertThat(tools.call("grep", "pattern", "^a").text())
        .containsOnlyOnce("The encoding of")
        .contains("of a is assumed", "for 2 other files");
  }

  @Test
  void writesAndNamesTheFileFromTheWorkspace() {
    assertThat(tools.call("write_file", "path", folder + "/a/b.txt", "content", "1\r\n2\n"))
        .isEqualTo(ToolResult.ok(Text.of("2 lines"), "Created a/b.txt (2 lines)."));
    assertThat(folder.resolve("a/b.txt")).hasBinaryContent(new byte[] {'1', '\r', '\n', '2', '\n'});
    tools.call("write_file", "path", "a/b.txt", "content", "");
    assertThat(tools.call("read_file", "path", "a/b.txt").text()).isEqualTo("[a/b.txt is empty]");
    assertThat(tools.call("write_file", "path", "a", "content", "").text()).contains("is a folder");
    assertThat(tools.call("write_file", "path", "a/b.txt/c", "content", "").text())
        .contains("a file is in the way")
        .doesNotContain(folder.toString());
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void aFileWithABomIsReadAsTextAndKeepsExactlyOne(String name) throws IOException {
    Charset charset = Charset.forName(name);
    Files.writeString(file, "\uFEFF甲\r\nb\r\nc\r\n", charset);
    assertThat(read()).isEqualTo(ToolResult.ok(Text.of("3 lines"), "甲\nb\nc\n"));
    assertThat(edit("甲\nb", "a\nx").summary().english()).isEqualTo("1 change");
    edit("a", "first\nsecond");
    assertThat(file).hasBinaryContent("\uFEFFfirst\r\nsecond\r\nx\r\nc\r\n".getBytes(charset));
  }

  @Test
  void followingTheMarkersReadsAllOfALongFile() throws IOException {
    String text =
        IntStream.range(0, 9000).mapToObj(i -> "line " + i + "\n").collect(Collectors.joining());
    Files.writeString(file, text);
    var marker = Pattern.compile("\\[Lines .* offset=(\\d+)\\.]$");
    var all = new StringBuilder();
    String page = read().text();
    for (var next = marker.matcher(page); next.find(); next = marker.matcher(page)) {
      all.append(page, 0, next.start());
      page = tools.call("read_file", "path", "f", "offset", Integer.parseInt(next.group(1))).text();
    }
    assertThat(all).isNotEmpty();
    assertThat(all + page).isEqualTo(text);
    assertThat(tools.call("read_file", "path", "f", "offset", 2, "limit", 1).text())
        .isEqualTo("line 1\n[Lines 2-2 shown. Read on with offset=3.]");
    assertThat(tools.call("read_file", "path", "f", "offset", 9001).text())
        .contains("only 9,000 lines");
    assertThat(tools.call("read_file", "path", "f", "limit", -1).text())
        .contains("limit must be 1");
  }

  @Test
  void whatIsNotTextIsNamedAndNeverWaitedFor() throws IOException {
    Files.write(file, new byte[] {'P', 'K', 3, 4, 0, 0});
    assertThat(read().text()).contains("binary file of 6 bytes");
    assertThat(edit("PK", "x").text()).contains("binary");
    tools.call("bash", "command", "rm f; mkfifo f");
    assertThat(read().text()).contains("pipe");
    assertThat(edit("a", "b").text()).contains("pipe");
    assertThat(tools.call("write_file", "path", "f", "content", "").text())
        .contains("not a regular");
    assertThat(tools.call("read_file", "path", "no").text()).contains("read no: there is no such");
  }

  @Test
  void aKeyIsMaskedBeforeTheCutAndTheMaskIsNotSavedOverIt() throws IOException {
    Files.writeString(file, "x".repeat(15_990) + FolderWithTools.KEY + "y".repeat(9000));
    assertThat(read().text()).doesNotContain("sk-");
    assertThat(tools.call("write_file", "path", "f", "content", Secrets.MASK).ok()).isFalse();
    assertThat(file).content().contains(FolderWithTools.KEY);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "'    cc main.c'|line 2 differs only in whitespace (the file has a tab",
        "main|2 times in f (line 1, 2)",
        "ll|overlapping",
        "'alll: main.c\nother'|its first line is at line 1",
        "absent|old_str is not in f.",
        "new|are the same"
      })
  void aRefusedEditSaysWhyAndChangesNothing(String old, String cause) throws IOException {
    String makefile = "alll: main.c\n\tcc main.c\n";
    Files.writeString(file, makefile);
    assertThat(edit(old, "new").text()).contains(cause);
    assertThat(Files.readString(file)).isEqualTo(makefile);
  }

  @ParameterizedTest
  @CsvSource({"a;, b, a;b;", "a, b;, a;b;", "a, ;b, a;b;", "'', b, b;", "a~;z, b;c, a~;z~;b~;c~;"})
  void withNoOldTextItAddsWholeLines(String saved, String added, String expected)
      throws IOException {
    UnaryOperator<String> lines = text -> text.replace(';', '\n').replace('~', '\r');
    Files.writeString(file, lines.apply(saved));
    assertThat(edit("", lines.apply(added)).text()).startsWith("Added to the end of f");
    assertThat(Files.readString(file)).isEqualTo(lines.apply(expected));
  }

  @Test
  void replacesAllLiterally() throws IOException {
    Files.writeString(file, "a.\r\na.\nab");
    ToolResult result =
        tools.call(
            "edit_file", "path", "f", "old_str", "a.", "new_str", "$1\n\\", "replace_all", true);
    assertThat(result.summary().english()).isEqualTo("2 changes");
    assertThat(Files.readString(file)).isEqualTo("$1\r\n\\\r\n$1\n\\\nab");
  }

  @Test
  void anAssumedEncodingIsNamedAndKeptByAnEdit() throws IOException {
    Charset gbk = Charset.forName("GBK");
    Files.writeString(file, "a = '你好'", gbk);
    assertThat(read().text()).startsWith("a = '你好'").contains("assumed to be GB18030", "encoding=");
    assertThat(edit("你", "您").text()).contains("assumed to be GB18030");
    assertThat(file).hasBinaryContent("a = '您好'".getBytes(gbk));
  }

  private ToolResult read() {
    return tools.call("read_file", "path", "f");
  }

  private ToolResult edit(String old, String replacement) {
    return tools.call("edit_file", "path", "f", "old_str", old, "new_str", replacement);
  }
}
