package dev.iagent.util;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds and reads the JSON in what a person or a model wrote. */
public final class JsonText {
  private static final int MAX_DEPTH = 64;
  private static final int MAX_CANDIDATES = 20;
  private static final ObjectMapper MAPPER =
      new ObjectMapper(
              JsonFactory.builder()
                  .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
                  .build())
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
  // Loose enough for broken JSON, lest a whole part of it be taken for the answer.
  private static final Pattern START =
      Pattern.compile(
          "\\{\\s*+(?:[\"'“}/]|[\\p{L}\\w]++\\s*+:)|\\[\\s*+(?:[-\\d\"'\\[\\]{/]|true|false|null)");

  private JsonText() {}

  public static JsonNode parse(String text) throws JsonProcessingException {
    return Json.parseAsWritten(MAPPER, text);
  }

  /** What is wrong and where. */
  public static Text fault(JsonProcessingException e) {
    if (e.getOriginalMessage().contains("nesting depth")) {
      return Text.of("it is nested more than {0} deep", MAX_DEPTH);
    }
    Text fault =
        e instanceof MismatchedInputException
            ? Text.of("Text after the value")
            : Text.verbatim(Json.fault(e));
    JsonLocation at = e.getLocation();
    return at == null
        ? fault
        : Text.of("{0} at line {1}, column {2}", fault, at.getLineNr(), at.getColumnNr());
  }

  /** The pieces of an answer that may be its JSON, longest first, so that a "[1]" comes last. */
  public static List<String> candidates(String answer) {
    if (isJson(answer)) {
      return List.of(answer);
    }
    List<String> fenced = fenced(answer);
    return (fenced.isEmpty() ? bracketed(answer) : fenced)
        .stream()
            .sorted(Comparator.comparingInt(String::length).reversed())
            .limit(MAX_CANDIDATES)
            .toList();
  }

  public static boolean isJson(String text) {
    try {
      return !parse(text).isMissingNode();
    } catch (JsonProcessingException e) {
      return false;
    }
  }

  /** The bodies of the code fences that hold JSON, or something like it. */
  private static List<String> fenced(String answer) {
    String[] pieces = answer.split("(?m)^[ \\t]*+```++[\\w-]*+[ \\t]*+$\\R?", -1);
    return IntStream.iterate(1, i -> i < pieces.length - 1, i -> i + 2)
        .mapToObj(i -> pieces[i].strip())
        .filter(body -> START.matcher(body).lookingAt() || isJson(body))
        .toList();
  }

  private static List<String> bracketed(String answer) {
    var spans = new ArrayList<String>();
    Matcher start = START.matcher(answer);
    int end = 0;
    while (start.find(end)) {
      end = Json.endOfBrackets(answer, start.start());
      end = end < 0 ? answer.length() : end;
      spans.add(answer.substring(start.start(), end));
    }
    return spans;
  }
}
