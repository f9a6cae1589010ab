package dev.iagent.grammar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.iagent.grammar.CellParser.Command;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JavaCellTest {
  private static final List<String> NAMES =
      List.of("agent", "set", "tool", "java", "python", "help");

  private static List<Command> parse(String code) {
    return PlainCells.JAVA.parse(code, NAMES);
  }

  private static Command java(String body) {
    return new Command("java", "", body);
  }

  @Test
  void commandsStandBetweenStatementsAndEachLineKeepsItsNumber() {
    assertThat(
            parse(
                "// Setup\r\n%set a 1\r\nint x = 1;\n!ls \\\n -l\nvoid f() {}\n  %agent Go\nx\n%set b 2"))
        .containsExactly(
            new Command("set", "a 1", null),
            java("\n\nint x = 1;\n"),
            new Command("tool", "bash", "ls \\\n -l"),
            java("\n\n\n\n\nvoid f() {}\n"),
            new Command("agent", "Go", null),
            java("\n\n\n\n\n\n\nx\n"),
            new Command("set", "b 2", null));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "var s = \"\"\"\n%set a 1\n\\\"\"\"\n!ls\n\"\"\";",
        "/* ;\n%set a 1\n!ls\n*/ f();",
        "int r = a\n%b;",
        "boolean b =\n!done;",
        "f(a, // ;\n!done);",
        "!list.isEmpty()",
        "!(a && b)",
        "var s = \"};\" + '}' +\n!done;"
      })
  void theseAreAllJava(String code) {
    assertThat(parse(code)).containsExactly(java(code));
  }

  @Test
  void bracketsAndQuotesInLiteralsAndCommentsOpenNothing() {
    assertThat(parse("f(\"{\\\"\", '(', '\\''); // it's {\n!ls"))
        .last()
        .isEqualTo(new Command("tool", "bash", "ls"));
  }

  @Test
  void aCommandMayTakeSeveralLines() {
    assertThat(parse("%tool ls {\n\"path\": \".\"}\nf();\n%%agent\nIt's\n%set {"))
        .containsExactly(
            new Command("tool", "ls {\n\"path\": \".\"}", null),
            java("\n\nf();\n"),
            new Command("agent", "", "It's\n%set {"));
  }

  @Test
  void theBodyOfTheJavaMagicIsReadTheSameInEveryKernel() {
    for (PlainCells kernel : PlainCells.values()) {
      assertThat(kernel.parse("%%java\n%set a 1\nf();", NAMES))
          .containsExactly(new Command("set", "a 1", null), java("\nf();"));
    }
  }

  @Test
  void slipsAreFoundBeforeAnythingRuns() {
    assertThatThrownBy(() -> parse("f();\n%agnet Go"))
        .hasMessageContaining("no magic named %agnet");
    assertThatThrownBy(() -> parse("for (;;) {\n  %agent Go\n}"))
        .hasMessageContaining("line 2 is inside brackets");
  }

  @Test
  void anyMixOfStatementsAndMagicsKeepsBothInPlace() {
    List<String> statements =
        List.of(
            "f();",
            "void g() {\n  h('}');\n}",
            "/*\n%set no\n*/",
            "s = \"\"\"\n!no\n\"\"\";",
            "// \"",
            "");
    var random = new Random(1);
    for (int round = 0; round < 300; round++) {
      List<String> parts =
          random
              .ints(8, -3, statements.size())
              .mapToObj(i -> i < 0 ? "%set a 1" : statements.get(i))
              .toList();
      List<String> lines = String.join("\n", parts).lines().toList();
      List<Command> commands = parse(String.join("\n", parts));
      assertThat(commands)
          .filteredOn(each -> each.name().equals("set"))
          .hasSize(Collections.frequency(parts, "%set a 1"));
      for (Command command : commands) {
        List<String> own = Objects.toString(command.body(), "").lines().toList();
        for (int i = 0; i < own.size(); i++) {
          assertThat(own.get(i)).isIn("", lines.get(i));
        }
      }
    }
  }
}
