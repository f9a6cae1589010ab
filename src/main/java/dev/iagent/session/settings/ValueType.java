package dev.iagent.session.settings;

import dev.iagent.grammar.Keyboards;
import dev.iagent.model.http.ModelOptions.ExtraHeaders;
import dev.iagent.util.Template;
import dev.iagent.util.Text;
import java.net.URL;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** The values that a setting takes. As a record, its first comparison would slow the start. */
final class ValueType {
  static final ValueType TEXT = matching("Give some text.", "(?s).+");
  static final ValueType PATH =
      matching("Give the path of a file or folder.", "[^\\p{Cntrl}*?\"<>|]+");
  static final ValueType KEY = matching("Give the key alone, with no spaces.", "\\p{Graph}+");
  static final ValueType HEADERS =
      matching("Give headers such as X-Team: blue; X-Key: 123, in ASCII.", ExtraHeaders.FORM);
  static final ValueType NAMES =
      matching(
          "Give the names of variables, such as HF_TOKEN,WANDB_API_KEY.",
          "[A-Za-z_]\\w*+([,\\s]++[A-Za-z_]\\w*+)*+");
  static final ValueType COUNT = matching("Give a whole number from 1 up.", "[1-9]\\d{0,8}");
  static final ValueType WHOLE = matching("Give a whole number from 0 up.", "\\d{1,9}");
  static final ValueType DECIMAL =
      matching("Give a number from 0 up, such as 0.7.", "\\d{1,9}(\\.\\d*)?|\\.\\d+");
  static final ValueType PORT =
      matching(
          "Give a port from 0 to 65535.",
          "[0-5]?\\d{1,4}|6[0-4]\\d{3}|65[0-4]\\d\\d|655[0-2]\\d|6553[0-5]");
  static final ValueType SWITCH = oneOf("on", "off");
  static final ValueType URL =
      matching("Give an address such as http://localhost:8080/v1.", "(?i)https?://[^\\s/]\\S*");

  private final Text remedy;
  private final Pattern form;
  private final List<String> choices;

  private ValueType(Text remedy, Pattern form, List<String> choices) {
    this.remedy = remedy;
    this.form = form;
    this.choices = choices;
  }

  /** For a value that does not fit. */
  Text remedy() {
    return remedy;
  }

  List<String> choices() {
    return choices;
  }

  static ValueType oneOf(String... choices) {
    return new ValueType(
        Text.of("Give one of {0}.", String.join(", ", choices)),
        Pattern.compile(String.join("|", choices)),
        List.of(choices));
  }

  private static ValueType matching(@Template String remedy, String form) {
    return new ValueType(Text.of(remedy), Pattern.compile(form), List.of());
  }

  Optional<String> parse(String typed) {
    String plain =
        List.of(TEXT, PATH, KEY, HEADERS, URL).contains(this) ? typed : Keyboards.plain(typed);
    String word = plain.toLowerCase(Locale.ROOT);
    String value = choices.isEmpty() ? plain : usual(word);
    return Optional.of(value).filter(form.asMatchPredicate());
  }

  // YAML's booleans, and what other programs call the levels of LOG_LEVEL.
  private static String usual(String word) {
    return switch (word) {
      case "true", "yes" -> "on";
      case "false", "no" -> "off";
      case "warning" -> "warn";
      case "trace" -> "debug";
      case "critical" -> "error";
      default -> word;
    };
  }
}
