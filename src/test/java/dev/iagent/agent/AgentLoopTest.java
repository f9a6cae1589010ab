package dev.iagent.agent;

import static dev.iagent.agent.ScriptedModel.calls;
import static dev.iagent.agent.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.iagent.agent.AgentLoop.Transcript;
import dev.iagent.util.Cancellation;
import dev.iagent.util.CancelledException;
import dev.iagent.util.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class AgentLoopTest {
  private final ScriptedModel model = new ScriptedModel();
  private final List<Message> messages = new ArrayList<>(List.of(new Message.User("Go")));
  private final List<Span.Entry> events = new ArrayList<>();
  private final RunContext context = new RunContext(events::add, Person.NOBODY, new Cancellation());

  private String run(int maxSteps, AgentLoop.Reviewer reviewer) {
    Tool ping =
        Tool.of(
            ToolSpec.named("ping", "").build(),
            (arguments, call) -> ToolResult.ok(Text.NONE, "pong"));
    Tool stop =
        Tool.of(
            ToolSpec.named("stop", "").build(),
            (arguments, call) -> {
              call.cancellation().cancel();
              return ToolResult.ok(Text.NONE, "stopped");
            });
    var transcript =
        new Transcript() {
          @Override
          public List<Message> messages() {
            return messages;
          }

          @Override
          public void add(Message message) {
            messages.add(message);
          }
        };
    return new AgentLoop(model, new Toolbox(List.of(ping, stop)), "", 1, maxSteps)
        .run(transcript, reviewer, context);
  }

  @Test
  void resultsGoBackToTheModelUntilItAnswers() {
    model.will(calls("ping", "{}", "pnig", "{}"), says("Pong."));
    assertThat(run(5, AgentLoop.Reviewer.NONE)).isEqualTo("Pong.");
    assertThat(model.sent().get(1))
        .containsExactly("Go", "", "pong", "There is no tool named pnig. Did you mean ping?");
    assertThat(events)
        .extracting(stamped -> stamped.event().getClass().getSimpleName())
        .containsExactly(
            "RequestStarted",
            "Replied",
            "CallStarted",
            "CallFinished",
            "CallStarted",
            "CallFinished",
            "RequestStarted",
            "Replied");
  }

  @Test
  void anObjectionCostsAStep() {
    assertThatThrownBy(() -> run(2, answer -> Optional.of("Again.")))
        .hasMessageContaining("limit of 2 steps");
    assertThat(model.sent().get(1)).containsExactly("Go", "Done.", "Again.");
  }

  @Test
  void everyCallGetsAResultAfterAnInterrupt() {
    model.will(calls("stop", "{}", "ping", "{}"));
    assertThatThrownBy(() -> run(5, AgentLoop.Reviewer.NONE))
        .isInstanceOf(CancelledException.class);
    assertThat(messages.subList(2, 4))
        .extracting(message -> ((Message.Result) message).result().ok())
        .containsExactly(true, false);
  }
}
