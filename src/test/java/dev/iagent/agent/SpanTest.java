package dev.iagent.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.util.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SpanTest {
  private static Span begin(Span parent, Event.Started input) {
    return parent.add(input, Instant.EPOCH).span();
  }

  private static Span ask(Span run, List<Message> messages) {
    return begin(run, new Event.RequestStarted(1, 1, 0, new Request("", messages, List.of())));
  }

  @Test
  void eachRequestComesBackWholeHoweverConversationsGrowShrinkAndInterleave() {
    var random = new Random(22);
    var root = new Span();
    List<Span> runs =
        Stream.generate(() -> begin(root, new Event.RunStarted(Event.Purpose.TASK, Text.NONE)))
            .limit(30)
            .toList();
    Map<Span, List<Message>> sent = new HashMap<>();
    List<Message> messages = new ArrayList<>();
    for (int i = 0; i < 2_000; i++) {
      if (random.nextInt(4) == 0) {
        messages.subList(random.nextInt(messages.size() + 1), messages.size()).clear();
      }
      random.ints(random.nextInt(4), 0, 3).forEach(n -> messages.add(new Message.User("m" + n)));
      sent.put(ask(runs.get(random.nextInt(runs.size())), messages), List.copyOf(messages));
    }

    sent.forEach((span, whole) -> assertThat(span.request().messages()).isEqualTo(whole));
  }

  @Test
  void aStepHoldsOnlyWhatIsNew() {
    Span run = begin(new Span(), new Event.RunStarted(Event.Purpose.TASK, Text.NONE));
    List<Message> messages = new ArrayList<>();
    for (int step = 0; step < 100; step++) {
      messages.add(new Message.User("m" + step));
      assertThat(((Event.RequestStarted) ask(run, messages).input()).news().messages()).hasSize(1);
    }
  }

  @Test
  void theTimeOfWhatACallStartsIsTheCallsButItsTokensCount() {
    Span run = begin(new Span(), new Event.RunStarted(Event.Purpose.TASK, Text.NONE));
    Span call = begin(run, new Event.CallStarted(new ToolCall("", "ann", ""), null, 1));
    Span request =
        ask(begin(call, new Event.RunStarted(Event.Purpose.TASK, Text.verbatim("ann"))), List.of());
    var usage = new Usage(10, 0, 2, null);
    request.add(
        new Event.Replied(new Reply(ScriptedModel.says(""), usage, false, "", Reply.Origin.LIVE)),
        Instant.ofEpochSecond(2));
    call.add(new Event.CallFinished(ToolResult.ok(Text.NONE, "")), Instant.ofEpochSecond(3));
    ask(run, List.of()).add(new Event.Failed(Text.NONE), Instant.ofEpochSecond(1));

    assertThat(Totals.of(run))
        .isEqualTo(new Totals(1, usage, Duration.ofSeconds(1), Duration.ofSeconds(3)));
  }

  @Test
  void conversationsThatTakeTurnsEachHoldOnlyWhatIsNew() {
    var root = new Span();
    List<List<Message>> all = List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    for (int i = 0; i < 60; i++) {
      List<Message> messages = all.get(i % 3);
      messages.add(new Message.User(i < 3 ? "Topic " + i : "Go on."));
      Span request =
          ask(begin(root, new Event.RunStarted(Event.Purpose.REQUEST, Text.NONE)), messages);
      messages.add(ScriptedModel.says("Reply " + i));

      assertThat(((Event.RequestStarted) request.input()).news().messages()).hasSizeLessThan(3);
    }
  }
}
