package dev.iagent.conversation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.agent.Message;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.util.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class ContextWindowTest {
  /** Each number is a reply with that many calls; 0 is an answer, after which a new task comes. */
  private static List<Message> conversation(List<Integer> replies) {
    List<Message> whole = new ArrayList<>(List.of(new Message.User("task 0")));
    for (int calls : replies) {
      List<ToolCall> made =
          IntStream.range(0, calls)
              .mapToObj(i -> new ToolCall(whole.size() + "." + i, "t", "{}"))
              .toList();
      whole.add(new Message.Assistant("text", "", made, null));
      made.forEach(call -> whole.add(new Message.Result(call, ToolResult.ok(Text.NONE, "result"))));
      if (calls == 0) {
        whole.add(new Message.User("task " + whole.size()));
      }
    }
    return whole;
  }

  @Property(seed = "6")
  void noCutPartsACallFromItsResultOrLosesTheTask(
      @ForAll @Size(max = 12) List<@IntRange(max = 3) Integer> replies,
      @ForAll @IntRange(max = 4) int turns,
      @ForAll @IntRange(max = 100) int keep) {
    List<Message> whole = conversation(replies);
    var window = new ContextWindow(whole, new Summaries(), turns);
    window.cutKeeping(keep).ifPresent(cut -> window.adopt(cut, "first"));
    window.cutKeeping(keep / 2).ifPresent(cut -> window.adopt(cut, "second"));

    List<Message> sent = window.messages();
    var calls =
        sent.stream()
            .flatMap(m -> m instanceof Message.Assistant a ? a.calls().stream() : Stream.empty());
    var answered =
        sent.stream()
            .flatMap(m -> m instanceof Message.Result r ? Stream.of(r.call()) : Stream.empty());
    assertThat(calls.toList()).isEqualTo(answered.toList());
    assertThat(sent.get(0)).isInstanceOf(Message.User.class);
    assertThat(sent)
        .contains(
            whole.stream().filter(Message.User.class::isInstance).reduce((a, b) -> b).orElseThrow())
        .endsWith(whole.get(whole.size() - 1));
  }
}
