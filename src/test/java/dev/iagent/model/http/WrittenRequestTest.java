package dev.iagent.model.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.agent.Message;
import dev.iagent.agent.Request;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class WrittenRequestTest {
  private static final List<ToolSpec> TOOLS = List.of(FakeProvider.TOOL);
  private static final Message TASK = new Message.User("Weather?");

  @Property(seed = "6", tries = 200)
  void anExtendedRequestIsTheOneWrittenAfresh(
      @ForAll Protocol protocol, @ForAll("growth") List<List<Message>> growth) {
    Route route = route(protocol);
    var messages = new ArrayList<>(List.of(TASK));
    var kept = new WrittenRequest(route, new Request("Be brief.", messages, TOOLS));
    for (List<Message> more : growth) {
      messages.addAll(more);
      var next = new Request("Be brief.", messages, TOOLS);
      var fresh = new WrittenRequest(route, next);
      if (!kept.extendTo(route, next)) {
        assertThat(Dialogue.startsOutput(more.get(0))).isFalse();
        kept = new WrittenRequest(route, next);
      }
      assertThat(kept.bytes(kept.fields()).readUtf8()).isEqualTo(fresh.tree().toString());
    }
  }

  @Example
  void aRequestWithAnotherPastIsNoExtension() {
    Message reply = new Message.Assistant("Sun.", "", List.of(), null);
    var written = new WrittenRequest(route(Protocol.CHAT), new Request("", List.of(TASK), TOOLS));
    assertThat(
            List.of(
                new Request("Be brief.", List.of(TASK, reply), TOOLS),
                new Request("", List.of(TASK, reply), List.of()),
                new Request("", List.of(Message.User.aside("A summary."), reply), TOOLS),
                new Request("", List.of(), TOOLS)))
        .noneMatch(next -> written.extendTo(route(Protocol.CHAT), next));
    assertThat(written.extendTo(route(Protocol.CHAT), new Request("", List.of(TASK, reply), TOOLS)))
        .isTrue();
  }

  @Provide
  Arbitrary<List<List<Message>>> growth() {
    Arbitrary<String> text = Arbitraries.of("", " ", "晴 \"sun\"\n😀");
    Arbitrary<ToolCall> call =
        Combinators.combine(Arbitraries.of("0", "a:b", "call00001"), Arbitraries.of("{}", "{oops"))
            .as((id, arguments) -> new ToolCall(id, "weather", arguments));
    Arbitrary<List<Message>> step =
        Combinators.combine(text, call.list().ofMaxSize(2)).as(WrittenRequestTest::step);
    Arbitrary<List<Message>> task = text.map(words -> List.of(new Message.User(words)));
    return Arbitraries.oneOf(step, step, task).list().ofMaxSize(8);
  }

  private static List<Message> step(String text, List<ToolCall> calls) {
    var messages = new ArrayList<Message>(List.of(new Message.Assistant(text, "", calls, null)));
    calls.forEach(call -> messages.add(new Message.Result(call, ToolResult.ok(Text.NONE, text))));
    return messages;
  }

  private static Route route(Protocol protocol) {
    var options =
        new ModelOptions(
            "m",
            "http://localhost/v1",
            null,
            protocol.label(),
            null,
            null,
            null,
            null,
            any -> Optional.empty(),
            Map.of());
    return new RouteFinder(options).find().orElseThrow();
  }
}
