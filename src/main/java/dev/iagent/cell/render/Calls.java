package dev.iagent.cell.render;

import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Cards in the order of their calls, however the calls overlap, with notices between them. */
final class Calls {
  private record Entry(ToolCall call, CallCard card, List<Supplier<Block>> notices) {}

  private final Caller caller;
  private final Viewer viewer;
  private final List<Entry> entries = new ArrayList<>();
  private final List<Supplier<Block>> firstNotices = new ArrayList<>();
  private List<Supplier<Block>> latestNotices = firstNotices;

  Calls(Caller caller, Viewer viewer) {
    this.caller = caller;
    this.viewer = viewer;
  }

  void expect(List<ToolCall> calls, List<ToolSpec> tools) {
    for (ToolCall call : calls) {
      CallCard card = add(call).card();
      tools.stream().filter(tool -> tool.name().equals(call.name())).forEach(card::describeBy);
    }
  }

  void start(ToolCall call, @Nullable ToolSpec tool) {
    find(call, card -> !card.isStarted()).start(tool);
  }

  Stream<CallCard> running() {
    return entries.stream().map(Entry::card).filter(card -> card.isStarted() && !card.isFinished());
  }

  void print(ToolCall call, String text) {
    find(call, card -> true).print(text);
  }

  void finish(ToolCall call, ToolResult result, String time) {
    find(call, card -> true).finish(result, time);
  }

  void showInstead(ToolCall call, Block drawing) {
    find(call, card -> true).showInstead(drawing);
  }

  /** Adds a notice under the call that was last heard from. */
  void notice(Supplier<Block> notice) {
    latestNotices.add(notice);
  }

  boolean areFinished() {
    return entries.stream().allMatch(entry -> entry.card().isFinished());
  }

  Block draw(boolean over) {
    List<Block> blocks = new ArrayList<>();
    firstNotices.forEach(notice -> blocks.add(notice.get()));
    for (Entry entry : entries) {
      blocks.add(entry.card().draw(over));
      entry.notices().forEach(notice -> blocks.add(notice.get()));
    }
    return Block.stack(blocks);
  }

  // Not a map: a model may make the same call, with the same id, twice.
  private CallCard find(ToolCall call, Predicate<CallCard> fits) {
    Entry found =
        entries.stream()
            .filter(entry -> !entry.card().isFinished() && entry.call().equals(call))
            .filter(entry -> fits.test(entry.card()))
            .findFirst()
            .orElseGet(() -> add(call));
    latestNotices = found.notices();
    return found.card();
  }

  private Entry add(ToolCall call) {
    var entry = new Entry(call, new CallCard(call, caller, viewer), new ArrayList<>());
    entries.add(entry);
    return entry;
  }
}
