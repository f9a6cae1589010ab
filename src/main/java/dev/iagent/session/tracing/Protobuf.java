package dev.iagent.session.tracing;

import static java.util.Map.entry;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import okio.Buffer;
import okio.ByteString;

/** OTLP's JSON as Protocol Buffers, for a collector that takes nothing else, as Phoenix does. */
final class Protobuf {
  // The wire types.
  private static final int VARINT = 0;
  private static final int FIXED64 = 1;
  private static final int SIZED = 2;

  // Each message's fields in the order of their numbers, by the field that holds that message.
  private static final Map<String, String> FIELDS =
      Map.ofEntries(
          entry("", "resourceSpans"),
          entry("resourceSpans", "resource scopeSpans"),
          entry("resource", "attributes"),
          entry("scopeSpans", "scope spans schemaUrl"),
          entry("scope", "name"),
          entry(
              "spans",
              "traceId spanId - parentSpanId name kind startTimeUnixNano endTimeUnixNano"
                  + " attributes - - - links - status"),
          entry("links", "traceId spanId"),
          entry("status", "- message code"),
          entry("attributes", "key value"),
          entry("value", "stringValue boolValue intValue - arrayValue"),
          entry("arrayValue", "values"),
          entry("values", "stringValue"));

  private Protobuf() {}

  static ByteString of(JsonNode document) {
    return message("", document);
  }

  private static ByteString message(String holder, JsonNode json) {
    var out = new Buffer();
    List<String> names = List.of(Objects.requireNonNull(FIELDS.get(holder)).split(" "));
    json.forEachEntry(
        (name, value) ->
            (value.isArray() ? value : List.of(value))
                .forEach(each -> field(out, names.indexOf(name) + 1, name, each)));
    return out.readByteString();
  }

  private static void field(Buffer out, int number, String name, JsonNode value) {
    if (name.endsWith("UnixNano")) {
      varint(out, number << 3 | FIXED64).writeLongLe(value.asLong());
    } else if (value.isNumber() || value.isBoolean() || name.equals("intValue")) {
      varint(varint(out, number << 3 | VARINT), value.asLong());
    } else {
      ByteString bytes =
          value.isObject()
              ? message(name, value)
              : name.endsWith("Id")
                  ? ByteString.decodeHex(value.asText())
                  : ByteString.encodeUtf8(value.asText());
      varint(varint(out, number << 3 | SIZED), bytes.size()).write(bytes);
    }
  }

  /** Seven bits to a byte, the lowest first. The eighth says that more follow. */
  private static Buffer varint(Buffer out, long value) {
    long rest = value;
    for (; rest >>> 7 != 0; rest >>>= 7) {
      out.writeByte((int) (rest & 0x7F) | 0x80);
    }
    return out.writeByte((int) rest);
  }
}
