package dev.iagent.cell;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.ToolSpec;
import dev.iagent.cell.render.Output;
import dev.iagent.cell.render.Table;
import dev.iagent.cell.render.Views;
import dev.iagent.grammar.Flag;
import dev.iagent.session.Session;
import dev.iagent.session.settings.Setting;
import dev.iagent.util.Language;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Help pages, in Markdown made from the declarations. The reference in docs/ is the same text. */
final class Help {
  private Help() {}

  /** The page of a magic, a tool or a setting. */
  static Optional<Output> on(String name, List<Magic> magics, Session session) {
    Language language = session.settings().language();
    Supplier<Optional<String>> tool =
        () ->
            session.tools().known().specs().stream()
                .filter(spec -> spec.name().equals(name))
                .findFirst()
                .map(spec -> tool(spec, language));
    Supplier<Optional<String>> setting =
        () ->
            Stream.of(Setting.values())
                .filter(candidate -> candidate.key().equals(name))
                .findFirst()
                .map(found -> settings(List.of(found), language));
    return magics.stream()
        .filter(magic -> magic.name.equals(name))
        .findFirst()
        .map(magic -> magic(magic, language))
        .or(tool)
        .or(setting)
        .map(Views::markdown);
  }

  static String magic(Magic magic, Language language) {
    var page =
        new StringBuilder(
            "### `" + magic.synopsis() + "`\n\n" + language.say(magic.summary) + "\n");
    if (!magic.flags.isEmpty()) {
      page.append("\n" + head(language, "Flag", "Meaning"));
      for (Flag flag : magic.flags) {
        page.append(
            row(code((flag.typed() + " " + flag.value()).strip()), language.say(flag.meaning())));
      }
    }
    magic.examples.forEach(example -> page.append("\n```\n").append(example).append("\n```\n"));
    return page.toString();
  }

  static String tool(ToolSpec spec, Language language) {
    var page = new StringBuilder("### `" + spec.signature() + "`\n\n" + spec.description() + "\n");
    if (!spec.parameters().isEmpty()) {
      page.append("\n" + head(language, "Parameter", "Type", "Meaning"));
      for (String name : spec.parameters()) {
        JsonNode schema = spec.parameter(name);
        String type = schema.path("type").asText("any");
        page.append(
            row(
                code(name),
                spec.required().contains(name) ? type + ", required" : type,
                schema.path("description").asText()));
      }
    }
    return page.toString();
  }

  static String settings(List<Setting> settings, Language language) {
    var page = new StringBuilder(head(language, "Setting", "Default", "Meaning"));
    for (Setting setting : settings) {
      String fallback = setting.defaultValue().map(Help::code).orElse("");
      page.append(row(code(setting.key()), fallback, language.say(setting.description())));
    }
    return page.toString();
  }

  private static String head(Language language, String... titles) {
    return row(Stream.of(titles).map(language::say).toArray(String[]::new))
        + "|---".repeat(titles.length)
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

  static Table list(List<Magic> magics, Language language) {
    var table = Table.of(Table.Column.code("Magic"), Table.Column.text("Does"));
    for (Magic magic : magics) {
      String forms = "%" + magic.name + (magic.takesBody() ? ", %%" + magic.name : "");
      table.row(
          forms,
          language.say(magic.summary.replaceFirst("(?s)(?<=\\.)\\s.*", "")).replace("`", ""));
    }
    return table;
  }
}
