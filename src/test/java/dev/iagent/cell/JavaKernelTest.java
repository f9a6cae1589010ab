package dev.iagent.cell;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.grammar.PlainCells;
import dev.iagent.util.Cancellation;
import dev.iagent.util.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** The kernel iagent-java, on a real JShell. Each test starts one, so they are few. */
class JavaKernelTest extends NotebookFixture {
  @Test
  void plainCellsAreJavaWithMagicsAmongThem() throws IOException {
    Notebook notebook = start(PlainCells.JAVA);
    assertThat(notebook.ok("int n = 6;\n!echo shell\n%agent Hello\nn * 7").text())
        .containsSubsequence("shell", "OK", "42");
    assertThat(notebook.error("n++;\n%set a 1\n\nn / (n - 7)")).contains("by zero", "line 4");
    assertThat(notebook.attempt("Write a poem about rain.", null, null).text())
        .contains("run as Java", "%agent");
    assertThat(notebook.attempt("String name = 1;", null, null).text()).doesNotContain("%agent");
    assertThat(notebook.ok("%help").text()).contains("A cell is Java");

    assertThat(notebook.error("llm(\"x\", Map.of(\"tools\", List.of(\"nope\")))"))
        .doesNotContain("java.util.stream");
    assertThat(
            notebook.error("int wrap() { throw new Error(new Error(\"Lo\" + \"st\")); }\nwrap()"))
        .containsOnlyOnce("Lost")
        .containsOnlyOnce("line 2");
    notebook.ok("import java.util.zip.* // No semicolon");
    assertThat(notebook.ok("System.out.printf(\"%d\", 5);").text().strip()).isEqualTo("5");
    assertThat(notebook.error("var none = List.of().get(0);")).containsOnlyOnce("line 1");

    Files.writeString(folder.resolve("a.jsh"), "int a = 1;\n%load 'b c.ipynb'\n");
    Files.writeString(
        folder.resolve("b c.ipynb"),
        """
        {"cells": [{"cell_type": "markdown", "source": "Words"}, {"cell_type": "code", "source": ["int b", " = 2;"]}]}""");
    assertThat(notebook.ok("%load a.jsh\na + b + 100").text()).contains("103");

    String typed = "%set a 1\nMath.sq\n%set b 2";
    Completions found = notebook.runner.complete(typed, typed.indexOf("sq") + 2);
    assertThat(found.matches()).containsExactly("sqrt(");
    assertThat(found.start()).isEqualTo(typed.indexOf("sq"));
    assertThat(notebook.runner.complete("f();\n%hist", 10).matches()).containsExactly("%history");
    assertThat(notebook.runner.isComplete("!ls\nvoid f() {")).isFalse();
    assertThat(notebook.runner.isComplete("void f() {}\n!ls")).isTrue();

    assertThat(notebook.ok("%time Thread.sleep(200)\n%%time\nn * 2").text())
        .containsPattern("(?s)Wall time: (?!0.0|0.1).*Wall time.*14");
    assertThat(notebook.error("%%time\n\nmissing()")).contains("line 3");
  }

  @Test
  void tasksAndChecksShareJavasVariables() {
    Notebook notebook = start(PlainCells.JAVA);
    notebook.ok(
        "record City(String name, int people) {}\nvar city = new City(\"Lima\", 9);\nint n = 1;");
    assertThat(notebook.ok("%agent --into answer Is {{city}} large?\nanswer.toLowerCase()").text())
        .endsWith("ok");
    assertThat(lastSent())
        .last()
        .asString()
        .startsWith("Is {\"name\":\"Lima\",\"people\":9} large?");
    assertThat(
            notebook
                .ok(
                    "answer = \"mine\";\nagent(\"{{answer}}\", Map.of(\"into\", \"next\"));\nnext + 1")
                .text())
        .endsWith("OK1");
    assertThat(lastSent()).last().asString().startsWith("mine");
    assertThat(notebook.ok("%set n two\nn + 41").text()).contains("Your int n stays", "42");

    notebook.ok(
        "%set odd a\"\\u0022 b\n%check java {{odd}}.equals(odd) && \"<{{odd}}>\".length() == odd.length() + 2");
    notebook.ok("%check java run.answer().equals(\"OK\") && city.people() == 9");
    assertThat(notebook.error("%check java n > 1")).contains("Its value was false");
    assertThat(notebook.error("%check not java missing()")).contains("cannot find symbol");
    assertThat(notebook.error("%check not java n")).contains("boolean");

    JsonNode values =
        notebook.runner.report(
            Json.object().put("a", "n + 1").put("b", "n / 0"), new Cancellation());
    assertThat(values.at("/a/data/text~1plain").asText()).isEqualTo("2");
    assertThat(values.at("/b/ename").asText()).isEqualTo("ArithmeticException");
    assertThat(notebook.runner.isComplete("void f() {}\n!ls")).isTrue();
  }

  @Test
  void theUsersNamesWinOverThoseThatAreImportedAlready() throws IOException {
    Path source =
        Files.writeString(folder.resolve("Stream.java"), "package own; public class Stream {}");
    assertThat(
            javax.tools.ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "-d",
                    folder.resolve("classes").toString(),
                    source.toString()))
        .isZero();
    Notebook notebook = start(PlainCells.JAVA);
    assertThat(notebook.ok("%classpath classes\nimport own.*;\nStream.class.getName()").text())
        .contains("own.Stream");

    notebook.ok("record Result(int n) {}\nimport javax.xml.transform.*;\nimport javax.tools.*;");
    assertThat(notebook.ok("Tool.class.getName()").text()).contains("javax.tools.Tool");
    assertThat(notebook.ok("record Tool(int n) {}\nnew Tool(1).n() + new Result(76).n()").text())
        .contains("77");
  }
}
