"""What is particular to Java cells, in a real kernel."""

import base64
import json
import subprocess

import pytest
from kernel_driver import JAVA, TIMEOUT


@pytest.fixture
def java(shared_agent):
    return lambda code: shared_agent.run("%%java\n" + code)


def test_none_of_the_kernels_libraries_can_be_seen(java):
    for name in ("com.fasterxml.jackson.databind.JsonNode", "kotlin.Unit", "dev.iagent.Agent"):
        assert java(f'Class.forName("{name}")').ename == "ClassNotFoundException"


def test_errors_point_at_the_cells_line(java):
    wrong = java('int kept = 21;\n\n  int n = "x";')
    assert 'line 3\n    int n = "x";\n            ^\nerror: incompatible types' in wrong.traceback
    failed = java('// Why.\n\nint m = 1;\n/* So. */\nassert m == 2 : "not yet";')
    assert (failed.ename, failed.evalue) == ("AssertionError", "not yet")
    assert "line 5" in failed.traceback
    overloads = java("""
int f(int n, int m) {
  n++;
  return n / 0;
}
int f(String text) {
  return f(text.length(), 1);
}
f("a")""")
    quoted = [line.strip() for line in overloads.traceback.splitlines()[2::2]]
    assert quoted == ["return n / 0;", "return f(text.length(), 1);", 'f("a")']
    assert "Integer.parseInt" in java('Integer.parseInt("x")').traceback
    assert "cannot find method later()" in java("int g() { return later(); }\ng()").evalue
    lost = java("var t = new Thread(() -> {\n  throw new Error();\n});\nt.start(); t.join();")
    assert "line 2\n    throw new Error();" in lost.printed


def test_a_pasted_file_runs_with_its_package_and_its_records_constructor(java):
    pasted = """/* Licence. */
package com.example.shop;
record Age(Years years) {
  Age {
    assert years.n() >= 0 : "unborn";
  }
}
record Years(int n) { Years(int n) { this.n = n; } }
public class Main {
  public static void main(String[] args) { System.out.print(new Age(new Years(3))); }
}
Main.main(null)"""
    for _ in range(2):
        assert java(pasted).printed == "Age[years=Years[n=3]]"
    assert "line 5\n    assert years.n()" in java("new Age(new Years(-1))").traceback
    assert "throws clause" in java("record R(int n) { R(int n) throws Error {} }").traceback


def test_an_answer_fills_a_class_by_its_constructor_or_is_not_asked_for(java, shared_model):
    java("""class Shift {
  final String from, to; final LocalTime at; final char grade;
  Shift(String to, String from, LocalTime at, char grade) {
    this.from = from; this.to = to; this.at = at; this.grade = grade;
  }
}
class Closed { private String name; }
class Odd { String name; Odd(int size) {} }""")
    answer = {"from": "a", "to": "b", "at": "10:30:00Z", "grade": "A"}
    shared_model.will(json.dumps(answer), json.dumps(answer | {"grade": "A+"}))
    assert java('var s = llm("?", Shift.class); s.from + s.to + s.at + s.grade').value == "ab10:30A"
    assert "grade" in java('llm("?", Shift.class)').evalue
    shared_model.will("Lima", "Quito")
    assert java('llm("?", String.class) + agent("?", String.class)').value == "LimaQuito"
    shared_model.will('{"note": null}')
    java("record Slip(Optional<String> note) {}\nrecord Tree(List<Tree> below) {}")
    assert java('llm("?", Slip.class)').value == "Slip[note=Optional.empty]"
    asked = len(shared_model.requests)
    endless = java('llm("?", Tree.class)').traceback
    assert "holds itself" in endless and "java.util.stream" not in endless
    assert "only private fields" in java('llm("?", Closed.class)').evalue
    assert "needs a constructor" in java('llm("?", Odd.class)').evalue
    assert len(shared_model.requests) == asked


def test_a_stack_quotes_the_source_that_ran(shared_agent, java):
    java(
        '@Tool("Old.") int halve(int n) {\n  return 1 / n; // old\n}\n'
        "IntUnaryOperator op = n -> 1 / n;"
    )
    java("var before = op;")
    java("\nIntUnaryOperator op = n -> {\n\nreturn 2; };")
    assert "op = n -> 1 / n;" in java("before.applyAsInt(0)").traceback
    java('@Tool("New.") int halve(int n) {\n  return "new";\n}')
    assert "1 / n; // old" in shared_agent.run("%tool halve n=0").text


def test_values_are_shown_as_what_they_are(java):
    assert java('"two\\nlines";').value == "two\nlines"
    assert java("new int[][] {{1, 2}}").value == "[[1, 2]]"
    assert java("(Object) null").outputs == []
    [picture] = java("new java.awt.image.BufferedImage(3, 2, 1)").outputs
    assert base64.b64decode(picture["image/png"]).startswith(b"\x89PNG")
    table = java('record Row(String name, int n) {}\nList.of(new Row("<i>", 7))').html
    assert "<th>name</th><th>n</th>" in table and "<td>&lt;i></td><td>7</td>" in table
    assert java('display("**a**", "text/markdown")').outputs == [
        {"text/markdown": "**a**", "text/plain": "**a**"}
    ]
    [chart] = java('render("{\\"a\\": [1]}", "application/json")').outputs
    assert chart["application/json"] == {"a": [1]}
    assert "not a MIME type" in java('display("a", "html")').evalue
    broken = java("new Object() { public String toString() { throw new Error(); } }")
    assert broken.ename == "Error"


def test_a_package_that_is_imported_wins_over_our_names(start_kernel, tmp_path):
    (tmp_path / "Tool.java").write_text("package theirs; public @interface Tool { int rank(); }")
    subprocess.run(
        [f"{JAVA}c", "-d", "lib", "Tool.java"], cwd=tmp_path, timeout=TIMEOUT, check=True
    )
    kernel = start_kernel(env={"CLASSPATH": tmp_path / "lib"})
    code = "%%java\nimport theirs.*;\nclass Shop { @Tool(rank = 1) void buy() {} }\nTool.class"
    assert kernel.run(code).value == "interface theirs.Tool"


def test_tab_and_shift_tab(shared_agent, java):
    def ask(kind, code):
        cell = "%%java\nint one = 1;\n" + code
        return shared_agent.request(kind, code=cell.replace("|", ""), cursor_pos=cell.index("|"))

    found = ask("complete_request", "Math.hyp|")
    assert (found["matches"], found["cursor_end"] - found["cursor_start"]) == (["hypot("], 3)
    java("/** Gives {@code n} twice. */\nint twice(int n) { return 2 * n; }")
    pages = {
        "tw|ice(2)": "int twice(int n)\n\nGives n twice.",
        "llm(|": "Sends the model one request",
        "tools.call|": "Runs a tool",
        "Math.hypot(1, |": "double Math.hypot(double",
    }
    for code, words in pages.items():
        assert words in ask("inspect_request", code)["data"]["text/plain"]


def test_a_loop_is_interrupted_and_the_state_kept(shared_agent, java):
    java("int base = 21;")
    looping = '%%java\n{ System.out.println("under way"); while (true) {} }'
    assert "variables are kept" in shared_agent.interrupt_at("under way", looping).text
    (shared_agent.cwd / "a.jsh").write_bytes("\ufeff// 注\r\nbase * 2001\r\n".encode())
    assert "42021" in shared_agent.run("%java --file a.jsh").text


def test_a_runtime_without_jshell_says_what_to_install(start_kernel):
    kernel = start_kernel(env={"JDK_JAVA_OPTIONS": "--limit-modules java.se,jdk.unsupported"})
    assert "Install a full JDK" in kernel.run("%java 1").evalue
    assert "42" in kernel.run("%tool calculator expression=6*7").text


def test_a_tool_is_mended_by_changing_its_parameters(shared_agent, java):
    run = shared_agent.run
    java('int base = 1;\n@Tool("Old.") int grow(int n) { return base + n; }')
    java("""enum Unit { KG, G }
record Load(double size, Unit unit, Optional<LocalDate> day) {}
@Tool("New.") String grow(List<Load> loads) { return base + " " + loads; }""")
    java("long base = 2;")
    loads = [{"size": "3", "unit": "KG", "day": "2020-01-02"}]
    text = run("%tool grow " + json.dumps({"loads": loads})).text
    assert "2 [Load[size=3.0, unit=KG, day=Optional[2020-01-02]]]" in text
    assert "KG" in run('%tool grow {"loads": [{"size": 1, "unit": "T"}]}').evalue
    assert "JSON has no Thread" in java('@Tool("No.") void join(Thread t) {}').evalue
    assert "2 passed" in run("%%compare fake other\nHi.").text


def test_a_cell_that_runs_again_leaves_other_variables_their_values(java):
    first = "record City(String name) {}\nvar lima = new City(null);\n"
    first += "int one() { return 1; }\nint a = 1;"
    java(first)
    java("int b = a + one();\nvar cities = List.of(lima);")
    again = java(first.replace("return 1", "return 5").replace("name", "title"))
    assert "lost until their cells run again: cities" in again.text
    assert java("b").value == "2"
    assert java("int b;\nb").value == "0"
