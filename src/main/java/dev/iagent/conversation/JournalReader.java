package dev.iagent.conversation;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.iagent.agent.Event;
import dev.iagent.agent.FileChange;
import dev.iagent.agent.Message;
import dev.iagent.agent.Part;
import dev.iagent.agent.Request;
import dev.iagent.agent.Span;
import dev.iagent.util.IagentException;
import java.lang.reflect.RecordComponent;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a tree of spans again from the lines that {@link JournalLines} wrote. */
final class JournalReader {
  private final ObjectMapper mapper =
      JsonMapper.builder()
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .addMixIn(Event.class, Typed.class)
          .addMixIn(Message.class, Typed.class)
          .addMixIn(Part.class, Typed.class)
          .addMixIn(FileChange.Content.class, Kept.class)
          .registerSubtypes(
              Stream.of(Event.class, Message.class, Part.class)
                  .flatMap(JournalReader::records)
                  .toList())
          .build();
  private final Span root = new Span();
  private final Map<Long, Span> spans = new HashMap<>();

  Span.Entry add(JsonNode line) {
    try {
      Event event = mapper.treeToValue(line, Event.class);
      requireFields(event);
      if (event instanceof Event.RequestStarted step && line.has("follows")) {
        event = whole(step, line);
      }
      long holder = line.path(event instanceof Event.Started ? "parent" : "span").asLong();
      Span.Entry entry =
          spans.getOrDefault(holder, root).add(event, Instant.parse(line.path("time").asText()));
      spans.put(line.path("span").asLong(), entry.span());
      return entry;
    } catch (JsonProcessingException | ReflectiveOperationException | RuntimeException e) {
      throw new IagentException("It is no event of a run.", "");
    }
  }

  /** A person may have cut something out, and Jackson would leave a null in its place. */
  private static void requireFields(Object value) throws ReflectiveOperationException {
    if (value instanceof List<?> list) {
      for (Object each : list) {
        requireFields(each);
      }
    } else if (value instanceof Record record) {
      for (RecordComponent field : record.getClass().getRecordComponents()) {
        Object inside = field.getAccessor().invoke(record);
        if (inside != null || !field.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
          requireFields(Objects.requireNonNull(inside));
        }
      }
    }
  }

  private Event whole(Event.RequestStarted step, JsonNode line) {
    Request before = Objects.requireNonNull(spans.get(line.path("follows").asLong())).request();
    Request whole =
        step.news()
            .withMessages(
                Stream.concat(
                        before.messages().stream().limit(step.kept()),
                        step.news().messages().stream())
                    .toList());
    return new Event.RequestStarted(
        step.step(),
        step.maxSteps(),
        0,
        line.has("sameSystemAndTools")
            ? whole.withOpening(before.system(), before.tools())
            : whole);
  }

  private static Stream<Class<?>> records(Class<?> type) {
    return type.isSealed()
        ? Stream.of(type.getPermittedSubclasses()).flatMap(JournalReader::records)
        : Stream.of(type);
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
  private interface Typed {}

  @JsonDeserialize(as = KeptContent.class)
  private interface Kept {}

  record KeptContent(long size, @Nullable String text, @Nullable String base64)
      implements FileChange.Content {
    @Override
    public Optional<byte[]> bytes() {
      return text != null
          ? Optional.of(text.getBytes(UTF_8))
          : Optional.ofNullable(base64).map(Base64.getDecoder()::decode);
    }
  }
}
