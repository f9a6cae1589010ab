package dev.iagent.session.settings;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import dev.iagent.session.settings.Layer.Assignment;
import dev.iagent.util.IagentException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/** Reads the top level of a YAML file, each value as typed, so that a key such as 0123 survives. */
final class FlatYaml {
  private FlatYaml() {}

  /** The file's assignments in order. A list, a mapping or an alias has no value. */
  static List<Assignment> parse(String text) {
    try (YAMLParser parser = new YAMLFactory().createParser(text)) {
      List<Assignment> found = new ArrayList<>();
      while (parser.nextToken() != null) {
        if (parser.hasToken(JsonToken.START_OBJECT)) {
          while (parser.nextToken() == JsonToken.FIELD_NAME) {
            found.add(assignment(parser));
          }
        } else if (!"".equals(value(parser))) {
          throw invalid(parser.currentTokenLocation().getLineNr());
        }
      }
      return found;
    } catch (IOException e) {
      // The library's own message quotes the line, which may hold a key.
      throw invalid(lineOf(e));
    }
  }

  private static Assignment assignment(YAMLParser parser) throws IOException {
    String name = parser.currentName();
    int line = parser.currentTokenLocation().getLineNr();
    parser.nextToken();
    return new Assignment(name, value(parser), line);
  }

  private static @Nullable String value(YAMLParser parser) throws IOException {
    if (parser.currentToken().isStructStart() || parser.isCurrentAlias()) {
      parser.skipChildren();
      return null;
    }
    return parser.hasToken(JsonToken.VALUE_NULL) ? "" : parser.getText();
  }

  private static int lineOf(IOException e) {
    if (e.getCause() instanceof MarkedYAMLException yaml) {
      // An unclosed quote or a missing colon is noticed late; the context is where it began.
      boolean late = String.valueOf(yaml.getContext()).startsWith("while scanning a");
      return (late ? yaml.getContextMark() : yaml.getProblemMark()).getLine() + 1;
    }
    return e instanceof JsonProcessingException json && json.getLocation() != null
        ? json.getLocation().getLineNr()
        : 1;
  }

  private static IagentException invalid(int line) {
    return new IagentException(
        "Line {0} is not valid YAML.",
        "Write each setting as \"name: value\", with a plain space after the colon and no tabs.",
        line);
  }
}
