package dev.iagent.cell;

import static dev.iagent.agent.ScriptedModel.calls;
import static dev.iagent.agent.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.grammar.PlainCells;
import org.junit.jupiter.api.Test;

class ChecksOfCodeTest extends NotebookFixture {
  private static final String LOOP =
      "from iagent import llm, agent, tools\nfor i in range(2): llm('Hi', tools=[tools.calculator])";

  private void loopWillCall() {
    model.will(calls("calculator", "{'expression': '1+1'}"), says("2"));
  }

  @Test
  void calledAndMaxStepsLookAtTheLastRunWhetherATaskOrCode() {
    Notebook notebook = start("a.ipynb");
    loopWillCall();
    notebook.ok("%%python\n" + LOOP + "\nprint('Out')");
    notebook.ok("%check called calculator\n%check called python\n%check equals Out");

    model.will(calls("get_current_time", "{}"), calls("todo_read", "{}"), says("Noon."));
    notebook.ok("When?");
    notebook.ok("%python 1 + 1");
    notebook.ok("%check called todo_read\n%check not called calculator\n%check not max-steps 2");

    loopWillCall();
    notebook.ok("%%python\n" + LOOP);
    notebook.ok("%python 1 + 1");
    notebook.ok("%check python llm('Hi').text == 'OK'");
    assertThat(notebook.ok("%check called calculator\n%check max-steps 2").text())
        .doesNotContain("last task");
    assertThat(notebook.error("%check called todo_read")).contains("called only calculator.");
    assertThat(notebook.error("%check max-steps 1")).contains("2 steps");
    assertThat(notebook.ok("%check equals Noon.").text()).contains("looks at the last task");

    notebook.error("%python llm('Hi'); 1 / 0");
    assertThat(notebook.error("%check max-steps 5")).contains("ended in an error");
    assertThat(notebook.ok("%check called todo_read").text()).contains("looks at the last task");
    assertThat(notebook.error("%reset\n%check max-steps 5")).contains("Nothing has run");
  }

  @Test
  void theRunIsAllThatOneCellAskedForButForItsChecks() {
    Notebook notebook = start(PlainCells.PYTHON);
    loopWillCall();
    model.will(says("pass"), calls("todo_read", "{}"), says("Done."));

    notebook.ok(LOOP + "\n%check called calculator\n%check judge Fine.\nagent('Go.')");
    notebook.ok("%check called calculator\n%check called todo_read\n%check equals Done.");
    assertThat(notebook.error("%check max-steps 1")).contains("4 steps");
  }

  @Test
  void aFrameworksCallsAreSeenThroughTheGateway() {
    Notebook notebook = start("a.ipynb");
    model.will(calls("weather", "{}"));

    notebook.ok(
        """
        %config gateway=on
        %%python
        import json, os, urllib.request
        tool = {"type": "function", "function": {"name": "weather", "parameters": {"type": "object"}}}
        body = {"model": "x", "messages": [{"role": "user", "content": "Hi"}], "tools": [tool]}
        url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
        urllib.request.urlopen(url, json.dumps(body).encode()).read()
        """);
    notebook.ok("%check called weather\n%check max-steps 1");
  }

  @Test
  void javaCodeIsARunToo() {
    Notebook notebook = start(PlainCells.JAVA);

    notebook.ok("llm(\"a\"); llm(\"b\");");
    assertThat(notebook.error("%check max-steps 1")).contains("2 steps");
  }
}
