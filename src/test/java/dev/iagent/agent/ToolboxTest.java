package dev.iagent.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.iagent.util.Cancellation;
import dev.iagent.util.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class ToolboxTest {
  @Test
  void neighbouringReadsRunTogetherAndResultsKeepTheirOrder() {
    var bothStarted = new CountDownLatch(2);
    List<String> finished = new CopyOnWriteArrayList<>();
    Tool read =
        Tool.of(
            ToolSpec.named("read", "").readOnly().build(),
            (arguments, context) -> {
              bothStarted.countDown();
              await().until(() -> bothStarted.getCount() == 0);
              finished.add("read");
              return ToolResult.ok(Text.NONE, "");
            });
    Tool write =
        Tool.of(
            ToolSpec.named("write", "").build(),
            (arguments, context) -> ToolResult.ok(Text.NONE, "after " + finished));
    List<ToolCall> calls =
        List.of(
            new ToolCall("1", "read", ""),
            new ToolCall("2", "read", ""),
            new ToolCall("3", "write", ""),
            new ToolCall("4", "read", ""));
    var reply =
        new Reply(
            new Message.Assistant("", "", calls, null),
            Usage.NONE,
            false,
            "scripted",
            Reply.Origin.LIVE);

    List<Message.Result> results = new ArrayList<>();
    var context = new RunContext(event -> {}, Person.NOBODY, new Cancellation());
    new Toolbox(List.of(read, write)).runCallsOf(reply, context, results::add);

    assertThat(results).extracting(Message.Result::call).isEqualTo(calls);
    assertThat(results).allMatch(result -> result.result().ok());
    assertThat(results.get(2).result().text()).isEqualTo("after [read, read]");
  }
}
