package dev.iagent.front.jupyter;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.gson.TypeAdapter;
import com.google.gson.annotations.JsonAdapter;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/**
 * JSON that is sent as it is. The library would drop its nulls, which mean something in a chart.
 */
@JsonAdapter(Verbatim.Writer.class)
record Verbatim(String json) {
  // The library would escape each < and > in six bytes, which makes HTML slow to send and sign.
  static Verbatim of(String text) {
    return new Verbatim(
        '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"');
  }

  static Map<String, Object> fieldsOf(JsonNode object) {
    Map<String, Object> fields = new HashMap<>();
    object.forEachEntry((name, value) -> fields.put(name, new Verbatim(value.toString())));
    return fields;
  }

  static final class Writer extends TypeAdapter<Verbatim> {
    @Override
    public void write(JsonWriter out, Verbatim value) throws IOException {
      out.jsonValue(value.json());
    }

    @Override
    public Verbatim read(JsonReader in) {
      throw new UnsupportedOperationException();
    }
  }
}
