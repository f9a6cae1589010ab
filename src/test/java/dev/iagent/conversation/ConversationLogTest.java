package dev.iagent.conversation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.agent.Message;
import dev.iagent.agent.Part;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.util.Json;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConversationLogTest {
  private static final Path SAMPLE = Path.of("src/test/resources/formats/conversation-1.jsonl");
  private static final ToolCall CALL = new ToolCall("c1", "calculator", "{\"expression\":\"1+1\"}");
  private static final List<Message> FIRST_TURN =
      List.of(
          new Message.User(
              "算一下", List.of(new Part.Text("A direct call"), new Part.Image("image/png", "AA=="))),
          new Message.Assistant(
              "",
              "Add.",
              List.of(CALL),
              new Message.Raw("scripted", Json.object().put("signature", "s"))),
          new Message.Result(CALL, ToolResult.ok(Text.of("2"), "2")),
          new Message.Assistant("2", "", List.of(), null));

  @Test
  void theSampleOfVersion1OpensWhole() throws IOException {
    var saved = new SavedConversation("sample", Files.readString(SAMPLE));
    List<Turn> turns = saved.answered();

    assertThat(turns).extracting(Turn::agent).containsExactly("", "poet", "");
    assertThat(saved.turns()).containsExactly(turns.get(0));
    assertThat(turns.get(0).messages()).isEqualTo(FIRST_TURN);
  }

  @Test
  void whatIsWrittenIsReadBack(@TempDir Path folder) throws IOException {
    var log = new ConversationLog(folder.resolve("log.jsonl"), folder, "", new Secrets());
    var history = new History(() -> log);
    var start =
        new History.Start(Turn.MAIN_AGENT, history.newRun("a"), History.Giver.USER, false, false);
    try (var turn = new OpenTurn(history, start, 0)) {
      turn.begin((Message.User) FIRST_TURN.get(0));
      FIRST_TURN.stream().skip(1).forEach(turn::add);
    }

    List<Turn> turns = new SavedConversation("log", Files.readString(log.path())).answered();
    assertThat(turns).extracting(Turn::messages).containsExactly(FIRST_TURN);
  }

  @Test
  void aLogTornAnywhereOpensWithAResultForEveryCall() throws IOException {
    String log = Files.readString(SAMPLE);
    int afterFirstReply = log.indexOf('\n', log.indexOf("\"raw\""));
    for (int end = afterFirstReply; end < log.length(); end++) {
      List<Message> messages =
          new SavedConversation("log", log.substring(0, end)).turns().get(0).messages();
      assertThat(messages.get(2)).isInstanceOf(Message.Result.class);
    }
  }
}
