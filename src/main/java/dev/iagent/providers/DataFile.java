package dev.iagent.providers;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.core.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** Reads the JSON files that lie beside this package's classes. */
final class DataFile {
  private DataFile() {}

  static JsonNode read(String name) {
    try (InputStream in = Objects.requireNonNull(DataFile.class.getResourceAsStream(name), name)) {
      return Json.parse(new String(in.readAllBytes(), StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
