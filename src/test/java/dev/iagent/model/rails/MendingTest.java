package dev.iagent.model.rails;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.Event;
import dev.iagent.agent.Message;
import dev.iagent.agent.Model;
import dev.iagent.agent.Request;
import dev.iagent.agent.ScriptedModel;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.Cancellation;
import dev.iagent.util.Json;
import dev.iagent.util.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MendingTest {
  private static final List<ToolSpec> TOOLS =
      List.of(
          ToolSpec.named("read_file", "")
              .required("path", "")
              .optional("whole", ToolSpec.Type.BOOLEAN, "")
              .build(),
          ToolSpec.named("todo_read", "").build());
  private static final String READ = "read_file {\"path\":\"a.txt\"}";
  private static final List<String> PIECES =
      List.of(
          "{",
          "}",
          "\"",
          "'",
          "\\",
          "\\u",
          "\n",
          " ",
          "True",
          "```",
          "<think>",
          "</think>",
          "中",
          ".",
          "$1",
          "<tool_call>",
          "</tool_call>",
          "<function=read_file>",
          "\"name\":",
          "[",
          "]",
          ",");

  private final List<Event> events = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"name\": \"read_file\", \"arguments\": {\"path\": \"a.txt\"}}",
        " [{\"name\": \"read_file\", \"parameters\": {\"path\": \"a.txt\"}}]\n",
        "```json\n{\"name\": \"read_file\", \"arguments\": {\"path\": \"a.txt\"}}\n```",
        "{\"type\":\"function\",\"function\":{\"name\":\"read_file\",\"arguments\":\"{\\\"path\\\":\\\"a.txt\\\"}\"}}",
        "<tool_call>\n{\"name\": \"read_file\", \"arguments\": {\"path\": \"a.txt\"}}\n</tool_call>",
        "<tool_call>{'name': 'read_file', 'arguments': {'path': 'a.txt'}}",
        "<tool_call>{\"name\": \"read_file\", \"arguments\": {\"path\": \"a.txt\"}</tool_call>",
        "<tool_call>{\"name\": \"read_file\", \"path\": \"a.txt\"}</tool_call>",
        "<function=read_file>{\"path\":\"a.txt\"}</function>",
        "<tool_call>\n<function=read_file>\n<parameter=path>\na.txt\n</parameter>\n</function>\n</tool_call>",
        "[TOOL_CALLS][{\"name\": \"read_file\", \"arguments\": {\"path\": \"a.txt\"}}]",
        "<|python_tag|>{\"name\": \"functions.read_file\", \"parameters\": {\"path\": \"a.txt\"}}",
        "I should look.\n</think>\n{\"name\": \"read_file\", \"arguments\": {\"path\": \"a.txt\"}}"
      })
  void aReplyThatIsOnlyACallRuns(String text) {
    Message.Assistant mended = mend(text);
    assertThat(calls(mended)).containsExactly(READ);
    assertThat(mended.text()).isEmpty();
    assertThat(events)
        .contains(new Event.Intervened(Text.of("Mended a call that was written as text.")));
  }

  @Test
  void severalCallsAsTextKeepTheirOrder() {
    String read =
        "<tool_call>{\"name\":\"read_file\",\"arguments\":{\"path\":\"a.txt\"}}</tool_call>";
    Message.Assistant mended = mend(read + "\n<tool_call>{\"name\":\"todo_read\"}</tool_call>");
    assertThat(calls(mended)).containsExactly(READ, "todo_read {}");
    assertThat(mended.calls()).extracting(ToolCall::id).doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "A call looks like {\"name\": \"read_file\", \"arguments\": {\"path\": \"a.txt\"}}",
        "Like so:\n<tool_call>{\"name\": \"read_file\", \"arguments\": {}}</tool_call>",
        "<tool_call>{\"name\": \"read_file\", \"arguments\": {}}</tool_call> is how one is written.",
        "<function=read_file>{}</function> is another form.",
        "`{\"name\": \"read_file\", \"arguments\": {}}`",
        "{\"name\": \"delete_all\", \"arguments\": {}}",
        "{\"name\": \"read_file\"}",
        "{\"name\": \"read_file\", \"description\": \"Reads.\", \"parameters\": {}}",
        "{\"name\": \"read_file\", \"parameters\": {\"type\": \"object\", \"properties\": {}}}",
        "[]",
        "The tag </think> ends a thought.",
        "用</think>标签结束思考。",
        "Close it with `</think>`.",
        "It writes:\n<think>\nhm\n</think>\nand then answers.",
        "```\nhm.\n</think>\n```"
      })
  void anAnswerThatOnlyShowsSuchThingsIsLeft(String text) {
    assertThat(mend(text)).isEqualTo(new Message.Assistant(text, "", List.of(), null));
    assertThat(events).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "'Two and two.\n</think>\n\nFour.'|Two and two.",
        "Two and two.</think>Four.|Two and two.",
        "</think>Four.|''",
        "<thinking>Sum</thinking> Four.|Sum",
        "[THINK]Sum[/THINK]Four.|Sum",
        "'<think></think>\n<THINK>Sum</THINK>\nFour.'|Sum",
        "Four.</think>|''",
        "'Four.\n<think>'|''"
      })
  void thinkingLeavesTheAnswer(String text, String thinking) {
    Message.Assistant mended = mend(text);
    assertThat(mended.text()).isEqualTo("Four.");
    assertThat(mended.thinking().strip()).isEqualTo(thinking);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\"{\\\"path\\\": \\\"a.txt\\\"}\"",
        "\"a.txt\"",
        "{'path': 'a.txt',}",
        "{path: \"a.txt\"}",
        "{\"path\": \"a.txt\"",
        "{\"path\": \"a.txt\"}}",
        "{}{\"path\": \"a.txt\"}",
        "{\"path\": \"a.txt\"}{\"path\": \"a.txt\"}",
        "[{\"path\": \"a.txt\"}]",
        "```json\n{\"path\": \"a.txt\"}\n```",
        "{\"arguments\": {\"path\": \"a.txt\"}}",
        "{\"name\": \"read_file\", \"arguments\": \"{\\\"path\\\": \\\"a.txt\\\"}\"}",
        "{\"file_path\": \"a.txt\"}",
        "{\"Path\": [\"a.txt\"]}",
        "{\"path\": {\"type\": \"string\", \"value\": \"a.txt\"}}"
      })
  void argumentsWithOneReadingAreMended(String arguments) {
    assertThat(calls(mend("Read-File", arguments))).containsExactly(READ);
    assertThat(events).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{ \"path\" : \"a.txt\" }",
        "{\"path\": \"a.t",
        "{\"path\": \"a.txt\"}{\"path\": \"b.txt\"}",
        "{\"path\": [\"a.txt\", \"b.txt\"]}",
        "{\"path\": \"a.txt\", \"file\": \"b.txt\"}",
        "{\"file\": \"a.txt\", \"filename\": \"b.txt\"}",
        "{not json"
      })
  void argumentsThatAreRightOrInDoubtAreLeft(String arguments) {
    assertThat(calls(mend("read_file", arguments))).containsExactly("read_file " + arguments);
    assertThat(events).isEmpty();
  }

  @Test
  void pythonsLiteralsAreReadOutsideStringsOnly() {
    assertThat(calls(mend("read_file", "{'path': 'True \\d it\\'s', 'whole': True}")))
        .containsExactly("read_file {\"path\":\"True \\\\d it's\",\"whole\":true}");
    assertThat(calls(mend("todo_read", "null"))).containsExactly("todo_read {}");
  }

  @Test
  void anyValueSurvivesARescueAndNoTextBreaksIt() {
    var random = new Random(7);
    for (int i = 0; i < 2_000; i++) {
      var noise = new StringBuilder();
      random.ints(random.nextInt(12), 0, PIECES.size()).forEach(n -> noise.append(PIECES.get(n)));
      JsonNode arguments = Json.object().put("path", noise.toString());
      JsonNode call = Json.object().put("name", "read_file").set("arguments", arguments);
      assertThat(calls(mend("<tool_call>" + call + "</tool_call>")))
          .containsExactly("read_file " + arguments);
      assertThat(mend(noise.toString()).text().length()).isLessThanOrEqualTo(noise.length());
      assertThat(mend("read_file", noise.toString()).calls()).hasSize(1);
    }
  }

  @Test
  void aLongFileInACallAsTextIsRescued() {
    JsonNode arguments = Json.object().put("path", "print(\"a\\b\")\n".repeat(20_000));
    JsonNode call = Json.object().put("name", "read_file").set("arguments", arguments);
    assertThat(calls(mend(call.toString()))).containsExactly("read_file " + arguments);
  }

  private Message.Assistant mend(String text) {
    return mend(new Message.Assistant(text, "", List.of(), null));
  }

  private Message.Assistant mend(String name, String arguments) {
    return mend(new Message.Assistant("", "", List.of(new ToolCall("1", name, arguments)), null));
  }

  private Message.Assistant mend(Message.Assistant message) {
    Model model = new ScriptedModel().will(message);
    var request = new Request("", List.of(new Message.User("Go")), TOOLS);
    return new MendReplies(/* answersInJson= */ false)
        .around(model)
        .reply(request, events::add, new Cancellation())
        .message();
  }

  private static List<String> calls(Message.Assistant message) {
    return message.calls().stream().map(call -> call.name() + " " + call.arguments()).toList();
  }
}
