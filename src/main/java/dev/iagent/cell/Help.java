package dev.iagent.cell;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.ToolSpec;
import dev.iagent.cell.render.Output;
import dev.iagent.cell.render.Table;
import dev.iagent.cell.render.Viewer;
import dev.iagent.cell.render.Views;
import dev.iagent.grammar.Flag;
import dev.iagent.session.ToolRegistry;
import dev.iagent.session.settings.Setting;
import dev.iagent.session.settings.Settings;
import dev.iagent.util.Language;
import dev.iagent.util.Text;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Help pages, in Markdown made from the declarations. The reference in docs/ is the same text. */
record Help(Collection<Magic> magics, ToolRegistry tools, Settings settings) {

  /** The page of a magic, a tool or a setting. */
  Optional<Output> on(String name) {
    return Optional.ofNullable(pages().get(name))
        .map(Supplier::get)
        .map(page -> Views.markdown(page, new Viewer(settings.secrets(), settings::language)));
  }

  List<String> subjects() {
    return List.copyOf(pages().keySet());
  }

  private Map<String, Supplier<String>> pages() {
    Language language = settings.language();
    Map<String, Supplier<String>> pages = new LinkedHashMap<>();
    magics.forEach(each -> pages.put(each.name(), () -> magic(each.declaration(), language)));
    tools
        .known()
        .specs()
        .forEach(each -> pages.putIfAbsent(each.name(), () -> tool(each, language)));
    for (Setting each : Setting.values()) {
      pages.putIfAbsent(each.key(), () -> settings(List.of(each), language));
    }
    return pages;
  }

  static String magic(Magic.Declaration magic, Language language) {
    var page =
        new StringBuilder(
            "### `" + magic.synopsis() + "`\n\n" + language.say(magic.summary()) + "\n");
    if (!magic.flags().isEmpty()) {
      page.append("\n" + head(language, Text.of("Flag")));
      for (Flag flag : magic.flags()) {
        page.append(
            row(code((flag.typed() + " " + flag.value()).strip()), language.say(flag.meaning())));
      }
    }
    magic.examples().forEach(example -> page.append("\n```\n").append(example).append("\n```\n"));
    return page.toString();
  }

  static String tool(ToolSpec spec, Language language) {
    var page = new StringBuilder("### `" + spec.signature() + "`\n\n" + spec.description() + "\n");
    if (!spec.parameters().isEmpty()) {
      page.append("\n" + head(language, Text.of("Parameter"), Text.of("Type")));
      for (String name : spec.parameters()) {
        JsonNode schema = spec.parameter(name);
        String type = schema.path("type").asText("any");
        page.append(
            row(
                code(name),
                spec.required().contains(name)
                    ? language.say(Text.of("{0}, required", type))
                    : type,
                schema.path("description").asText()));
      }
    }
    return page.toString();
  }

  static String settings(List<Setting> settings, Language language) {
    var page = new StringBuilder(head(language, Text.of("Setting"), Text.of("Default")));
    for (Setting setting : settings) {
      String fallback = setting.defaultValue().map(Help::code).orElse("");
      page.append(row(code(setting.key()), fallback, language.say(setting.description())));
    }
    return page.toString();
  }

  /** The head of a table whose last column is the meaning. */
  private static String head(Language language, Text... titles) {
    Stream<Text> all = Stream.concat(Stream.of(titles), Stream.of(Text.of("Meaning")));
    return row(all.map(language::say).toArray(String[]::new))
        + "|---".repeat(titles.length + 1)
        + "|\n";
  }

  private static String code(String text) {
    return "`" + text + "`";
  }

  private static String row(String... cells) {
    return Stream.of(cells)
        .map(cell -> cell.replace("|", "\\|").replace("\n", " "))
        .collect(joining(" | ", "| ", " |\n"));
  }

  /** Each magic, with the first sentence of its summary. */
  Table list() {
    var table = Table.of(Table.Column.code(Text.of("Magic")), Table.Column.text(Text.of("Does")));
    for (Magic magic : magics) {
      String summary = settings.language().say(magic.declaration().summary());
      table.row(
          "%" + magic.name() + (magic.takesBody() ? ", %%" + magic.name() : ""),
          summary.replaceAll("(?s)(?<=\\.)\\s.*|(?<=。).*|`", ""));
    }
    return table;
  }
}
