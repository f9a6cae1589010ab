package dev.iagent.cell;

import dev.iagent.cell.render.Table;
import dev.iagent.grammar.Flag;
import dev.iagent.grammar.Invocation;
import dev.iagent.grammar.Words;
import dev.iagent.session.settings.Setting;
import dev.iagent.session.settings.Settings;
import dev.iagent.session.trust.Trust;
import dev.iagent.util.Text;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** {@code %config}. */
record ConfigMagic(Settings settings, Trust trust) implements Magic {
  private static final Flag TRUST =
      new Flag(
          "trust",
          "",
          "Asks again about what the files beside the notebook ask for and you have not allowed.");

  @Override
  public Declaration declaration() {
    return new Declaration(
        "%config [NAME=VALUE … | --trust]",
        "Shows the settings and where each value came from, or sets some for this notebook."
            + " `NAME=` takes the notebook's value away.",
        Takes.WORDS,
        List.of(TRUST),
        "%config max_steps=10 system_prompt=\"Explain as you go.\"");
  }

  @Override
  public void run(Invocation call, RunningCell cell) {
    if (call.has(TRUST)) {
      if (!call.words().isEmpty()) {
        throw unexpected(call.words().get(0));
      }
      if (!trust.askAgain()) {
        cell.say("Nothing waits for your consent.");
      }
      return;
    }
    Set<Setting> named = new HashSet<>();
    Map<Setting, String> changes = new LinkedHashMap<>();
    for (String word : call.words()) {
      Optional<Words.Pair> pair = Words.Pair.of(word);
      Setting setting = Setting.named(pair.map(Words.Pair::name).orElse(word));
      named.add(setting);
      pair.ifPresent(change -> changes.put(setting, change.value()));
    }
    List<Setting> cleared =
        changes.keySet().stream().filter(each -> "".equals(changes.get(each))).toList();
    cleared.forEach(changes::remove);
    // All are checked first, so that a slip changes nothing.
    changes.forEach(Settings::check);
    cleared.forEach(settings::unset);
    changes.forEach(settings::set);
    var table =
        Table.of(
            Table.Column.code(Text.of("Setting")),
            Table.Column.text(Text.of("Value")),
            Table.Column.quiet(Text.of("From")));
    settings.entries().stream()
        .filter(entry -> named.isEmpty() || named.contains(entry.setting()))
        .forEach(entry -> table.row(entry.setting().key(), entry.shownValue(), entry.source()));
    cell.show(table);
    if (Stream.of(Setting.API_KEY, Setting.HEADERS, Setting.OTLP_HEADERS)
        .anyMatch(changes::containsKey)) {
      cell.warn("A key in a cell is saved with the notebook. Use `%model` or `.env` instead.");
    }
  }

  @Override
  public List<String> suggest(Typing typing) {
    boolean atValue = typing.word().contains("=");
    return Stream.of(Setting.values())
        .flatMap(
            setting ->
                (atValue ? setting.choices().stream() : Stream.of(""))
                    .map(value -> setting.key() + "=" + value))
        .toList();
  }
}
