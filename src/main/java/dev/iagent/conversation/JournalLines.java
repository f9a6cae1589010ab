package dev.iagent.conversation;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.iagent.agent.Event;
import dev.iagent.agent.FileChange;
import dev.iagent.agent.Message;
import dev.iagent.agent.Part;
import dev.iagent.agent.Request;
import dev.iagent.agent.Span;
import dev.iagent.util.Json;
import dev.iagent.util.Text;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A journal's lines. Each is one event, with its record's name and fields, its span and its time.
 * The tests keep a sample of each version, so a rename that would change the format fails.
 */
final class JournalLines {
  private static final int MAX_FILES = 20;
  private static final int MAX_FILE_BYTES = 500_000;

  private static final Map<Class<?>, RecordComponent[]> FIELDS = new ConcurrentHashMap<>();

  private final Set<Long> requestsWritten = new HashSet<>();
  private int filesSeen;

  ObjectNode write(Span.Entry entry) {
    filesSeen = 0;
    Span span = entry.span();
    Event event = entry.event();
    ObjectNode line = Json.object().put("span", span.id()).put("time", entry.time().toString());
    if (event instanceof Event.Started) {
      line.put("parent", span.parent().orElseThrow().id());
    }
    if (event instanceof Event.RequestStarted step) {
      event = request(step, span, line);
      requestsWritten.add(span.id());
    }
    return line.setAll(fields((Record) event));
  }

  /**
   * Notes in {@code line} what a request shares with the one that it follows, and gives the rest.
   */
  private Event request(Event.RequestStarted step, Span span, ObjectNode line) {
    // Parallel requests may arrive out of order, so refer only to one that is already written.
    Optional<Span> followed =
        span.follows().filter(earlier -> requestsWritten.contains(earlier.id()));
    if (followed.isEmpty()) {
      return new Event.RequestStarted(step.step(), step.maxSteps(), 0, span.request());
    }
    line.put("follows", followed.get().id());
    Request before = ((Event.RequestStarted) followed.get().input()).news();
    if (!before.system().equals(step.news().system())
        || !before.tools().equals(step.news().tools())) {
      return step;
    }
    line.put("sameSystemAndTools", true);
    return new Event.RequestStarted(
        step.step(), step.maxSteps(), step.kept(), step.news().withOpening("", List.of()));
  }

  // Jackson could do this too, but would first spend a tenth of a second in studying the classes.
  private JsonNode tree(Object value) {
    if (value instanceof JsonNode json) {
      return json;
    } else if (value instanceof Text text) {
      return text.toJson();
    } else if (value instanceof FileChange change) {
      return file(change);
    } else if (value instanceof Record record) {
      return fields(record);
    } else if (value instanceof List<?> list) {
      return Json.array().addAll(list.stream().map(this::tree).toList());
    } else if (value instanceof Map<?, ?> map) {
      ObjectNode json = Json.object();
      map.forEach((key, each) -> json.set(key.toString(), tree(each)));
      return json;
    }
    return value instanceof Number || value instanceof Boolean
        ? Json.object().rawValueNode(new RawValue(value.toString()))
        : TextNode.valueOf(value.toString());
  }

  private ObjectNode fields(Record record) {
    ObjectNode json = Json.object();
    if (record instanceof Event || record instanceof Message || record instanceof Part) {
      json.put("type", record.getClass().getSimpleName());
    }
    for (RecordComponent field :
        FIELDS.computeIfAbsent(record.getClass(), Class::getRecordComponents)) {
      try {
        Object value = field.getAccessor().invoke(record);
        if (value != null) {
          json.set(field.getName(), tree(value));
        }
      } catch (ReflectiveOperationException e) {
        throw new LinkageError(field.toString(), e);
      }
    }
    return json;
  }

  private JsonNode file(FileChange change) {
    filesSeen++;
    ObjectNode json = Json.object().put("path", change.path());
    Optional.ofNullable(change.before())
        .ifPresent(content -> json.set("before", content(content, change)));
    Optional.ofNullable(change.after())
        .ifPresent(content -> json.set("after", content(content, change)));
    return json;
  }

  /** A small file's text, in which keys can be masked, or a picture. No other bytes are drawn. */
  private JsonNode content(FileChange.Content content, FileChange of) {
    ObjectNode json = Json.object().put("size", content.size());
    if (filesSeen <= MAX_FILES && content.size() <= MAX_FILE_BYTES) {
      content
          .bytes()
          .ifPresent(
              bytes -> {
                String text = new String(bytes, UTF_8);
                if (Arrays.equals(text.getBytes(UTF_8), bytes)) {
                  json.put("text", text);
                } else if (of.imageType().isPresent()) {
                  json.put("base64", bytes);
                }
              });
    }
    return json;
  }
}
