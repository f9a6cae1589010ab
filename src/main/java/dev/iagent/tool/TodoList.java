package dev.iagent.tool;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.CallContext;
import dev.iagent.agent.Event;
import dev.iagent.agent.Event.Todo;
import dev.iagent.agent.Tool;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import dev.iagent.workspace.Rewindable;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongPredicate;
import java.util.stream.Stream;

/** The agent's plan for a long task, which it writes and reads through two tools. */
public final class TodoList implements Rewindable {
  private static final int MAX_ITEMS = 100;
  private static final int ITEM_CHARACTERS = 500;
  private static final String FORM =
      "Write each as {\"content\": \"…\", \"status\": \"pending\", \"in_progress\" or \"completed\"}.";

  // Each list that was written, by the number of the change. The last is the present one.
  private final NavigableMap<Long, List<Todo>> versions = new ConcurrentSkipListMap<>();
  private final AtomicLong nextChange = new AtomicLong();

  public List<Tool> tools() {
    ToolSpec read = ToolSpec.named("todo_read", "Read your to-do list.").readOnly().build();
    return List.of(
        Tool.of(writeSpec(), this::write), Tool.of(read, (arguments, context) -> show(context)));
  }

  public List<Todo> items() {
    var latest = versions.lastEntry();
    return latest == null ? List.of() : latest.getValue();
  }

  public void set(List<Todo> items) {
    versions.put(nextChange.getAndIncrement(), items);
  }

  @Override
  public long checkpoint() {
    return nextChange.get();
  }

  @Override
  public Reverted revert(LongPredicate changes) {
    var before = new TreeMap<>(versions);
    versions.keySet().removeIf(changes::test);
    return new Reverted(before.size() - versions.size(), Map.of(), () -> versions.putAll(before));
  }

  private static ToolSpec writeSpec() {
    ObjectNode item = Json.object().put("type", "object");
    ObjectNode fields = item.putObject("properties");
    fields.putObject("content").put("type", "string");
    ArrayNode statuses = fields.putObject("status").put("type", "string").putArray("enum");
    Stream.of(Todo.Status.values()).map(TodoList::word).forEach(statuses::add);
    item.putArray("required").add("content").add("status");

    ObjectNode schema = Json.object().put("type", "object");
    ObjectNode todos = schema.putObject("properties").putObject("todos");
    todos.put("type", "array").put("description", "The whole list").set("items", item);
    schema.putArray("required").add("todos");
    return ToolSpec.of(
            "todo_write",
            "Replace your to-do list, to plan a long task.",
            schema,
            ToolSpec.Risk.HARMLESS)
        .lenient();
  }

  private ToolResult write(JsonNode arguments, CallContext context) {
    JsonNode todos = arguments.path("todos");
    if (todos.size() > MAX_ITEMS) {
      throw new IagentException("The list has over {0} items.", "Group them.", MAX_ITEMS);
    }
    List<Todo> items = todos.valueStream().map(TodoList::item).toList();
    set(items);
    return show(context);
  }

  private ToolResult show(CallContext context) {
    List<Todo> now = items();
    if (now.isEmpty()) {
      return ToolResult.ok(Text.of("empty"), "The to-do list is empty.");
    }
    context.run().emit(new Event.TodosShown(now));
    long done = now.stream().filter(todo -> todo.status() == Todo.Status.COMPLETED).count();
    return ToolResult.ok(
        Text.of("{0} of {1} done", done, now.size()),
        now.stream()
            .map(todo -> "[" + word(todo.status()) + "] " + todo.content())
            .collect(joining("\n")));
  }

  private static Todo item(JsonNode json) {
    String content = (json.isTextual() ? json : json.path("content")).asText("").strip();
    if (content.isEmpty()) {
      throw new IagentException("An item has no content.", FORM);
    }
    String status =
        json.path("status").asText("pending").toLowerCase(Locale.ROOT).replaceAll("[ -]", "_");
    return Stream.of(Todo.Status.values())
        .filter(known -> word(known).equals(status.equals("done") ? "completed" : status))
        .findFirst()
        .map(known -> new Todo(Texts.cutEnd(content, ITEM_CHARACTERS), known))
        .orElseThrow(
            () -> new IagentException("There is no status {0}.", FORM, Texts.cutEnd(status, 40)));
  }

  private static String word(Todo.Status status) {
    return status.name().toLowerCase(Locale.ROOT);
  }
}
