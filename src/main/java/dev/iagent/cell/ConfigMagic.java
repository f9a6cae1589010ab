package dev.iagent.cell;

import dev.iagent.cell.render.Table;
import dev.iagent.grammar.Flag;
import dev.iagent.grammar.Invocation;
import dev.iagent.grammar.Words;
import dev.iagent.session.settings.Setting;
import dev.iagent.session.settings.Settings;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** {@code %config}. */
final class ConfigMagic extends Magic {

  private static final Flag TRUST =
      new Flag(
          "trust",
          "",
          "Asks again about what the files beside the notebook ask for and you have not allowed.");

  ConfigMagic() {
    super(
        "config",
        "[NAME=VALUE … | --trust]",
        "Shows the settings and where each value came from, or sets some for this notebook."
            + " `NAME=` takes the notebook's value away.",
        Takes.WORDS,
        List.of(TRUST),
        "%config max_steps=10 system_prompt=\"Explain as you go.\"");
  }

  @Override
  void run(Invocation call, RunningCell cell) {
    if (call.has(TRUST)) {
      if (!call.words().isEmpty()) {
        throw unexpected(call.words().get(0));
      }
      if (!cell.session().trust().askAgain()) {
        cell.say("Nothing waits for your consent.");
      }
      return;
    }
    Settings settings = cell.settings();
    Set<Setting> named = new HashSet<>();
    Set<Setting> cleared = new HashSet<>();
    Map<Setting, String> changes = new LinkedHashMap<>();
    for (String word : call.words()) {
      Optional<Words.Pair> pair = Words.Pair.of(word);
      Setting setting = Setting.named(pair.map(Words.Pair::name).orElse(word));
      named.add(setting);
      if (pair.isPresent() && pair.get().value().isEmpty()) {
        cleared.add(setting);
      } else {
        pair.ifPresent(change -> changes.put(setting, change.value()));
      }
    }
    // All are checked first, so that a slip changes nothing.
    changes.forEach(Settings::check);
    cleared.forEach(settings::unset);
    changes.forEach(settings::set);
    cell.show(table(settings, setting -> named.isEmpty() || named.contains(setting)));
    if (changes.containsKey(Setting.API_KEY) || changes.containsKey(Setting.HEADERS)) {
      cell.warn("A key in a cell is saved with the notebook. Use `%model` or `.env` instead.");
    }
  }

  private static Table table(Settings settings, Predicate<Setting> shown) {
    var table =
        Table.of(
            Table.Column.code("Setting"), Table.Column.text("Value"), Table.Column.quiet("From"));
    settings.entries().stream()
        .filter(entry -> shown.test(entry.setting()))
        .forEach(entry -> table.row(entry.setting().key(), entry.shownValue(), entry.source()));
    return table;
  }

  @Override
  List<String> suggest(Typing typing) {
    boolean atValue = typing.word().contains("=");
    return Stream.of(Setting.values())
        .flatMap(
            setting ->
                (atValue ? setting.choices().stream() : Stream.of(""))
                    .map(value -> setting.key() + "=" + value))
        .toList();
  }
}
