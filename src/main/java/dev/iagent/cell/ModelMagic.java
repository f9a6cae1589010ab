package dev.iagent.cell;

import dev.iagent.agent.Person;
import dev.iagent.agent.Reply;
import dev.iagent.cell.render.Formats;
import dev.iagent.cell.render.Table;
import dev.iagent.cell.render.Views;
import dev.iagent.grammar.Invocation;
import dev.iagent.grammar.Keyboards;
import dev.iagent.model.http.Endpoint;
import dev.iagent.model.http.Preset;
import dev.iagent.model.local.LocalName;
import dev.iagent.model.replay.Recordings;
import dev.iagent.model.replay.Replay;
import dev.iagent.session.AgentDefinition;
import dev.iagent.session.Models;
import dev.iagent.session.NextRequest;
import dev.iagent.session.ToolRegistry;
import dev.iagent.session.settings.Setting;
import dev.iagent.session.settings.Settings;
import dev.iagent.util.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code %model}. */
record ModelMagic(Models models, Settings settings, Recordings recordings, ToolRegistry tools)
    implements Magic {
  @Override
  public Declaration declaration() {
    return new Declaration(
        "%model [PROVIDER/MODEL | local [FILE] | human]",
        "Shows or sets the model. A missing key is asked for in a password prompt, so that it is"
            + " never typed into a cell. `local` needs no key: it runs a model on this computer, from a GGUF file or a 2.5 GB download.",
        Takes.WORDS,
        List.of(),
        "%model deepseek",
        "%model ollama/qwen3:4b",
        "%model local",
        "%model human");
  }

  @Override
  public void run(Invocation call, RunningCell cell) {
    Optional<String> named = named(call.words());
    AgentDefinition agent = named.map(AgentDefinition.MAIN::withModel).orElse(AgentDefinition.MAIN);
    if (models.isHuman(agent)) {
      named.ifPresent(human -> settings.set(Setting.MODEL, human));
      cell.say("The model is `human`: at each step you see the request, and type the reply.");
    } else {
      named.ifPresentOrElse(model -> choose(model, cell), () -> show(cell));
    }
    models.stopUnchosen();
    Optional<String> playing = recordings.replay().map(Replay::name);
    playing.ifPresent(
        name -> cell.say("Tasks that `{0}` holds are replayed until `%replay off`.", name));
  }

  /** The one word that names the model: "local FILE" is short for "local/FILE". */
  private Optional<String> named(List<String> words) {
    int most = !words.isEmpty() && words.get(0).equalsIgnoreCase(LocalName.WORD) ? 2 : 1;
    if (words.size() > most) {
      throw unexpected(words.get(most));
    }
    return words.isEmpty()
        ? Optional.empty()
        : Optional.of(
            most == 1 && !words.get(0).startsWith(LocalName.WORD)
                ? Keyboards.plain(words.get(0))
                : String.join("/", words));
  }

  private void show(RunningCell cell) {
    Endpoint endpoint = models.endpoint(AgentDefinition.MAIN).orElse(null);
    if (endpoint == null) {
      cell.say(
          "No model is set. `%model PROVIDER` or `%model PROVIDER/MODEL` chooses one, and `%model local` runs one on this computer.");
      cell.show(providers(cell));
      return;
    }
    Map<String, String> facts = new LinkedHashMap<>();
    boolean local = models.local(AgentDefinition.MAIN).isPresent();
    facts.put(cell.words("Server"), local ? cell.words("on this computer") : endpoint.baseUrl());
    facts.put(cell.words("Protocol"), endpoint.protocol());
    endpoint
        .missingKey()
        .ifPresent(key -> facts.put(cell.words("Key"), cell.words("{0} is not set", key)));
    cell.show(Views.facts(endpoint.name(), facts));
  }

  private void choose(String model, RunningCell cell) {
    Endpoint endpoint = models.endpoint(AgentDefinition.MAIN.withModel(model)).orElseThrow();
    if (LocalName.of(model).isPresent()) {
      models.chooseLocal(model, cell.context());
      var next = new NextRequest(cell.runner(), AgentDefinition.MAIN, tools.known());
      models.warm(next.request(), cell.context());
    } else {
      settings.set(Setting.MODEL, model);
      endpoint.missingKey().ifPresent(variable -> askForKey(variable, cell));
    }
    cell.say("The model is `{0}`.", endpoint.name());
  }

  private void askForKey(String variable, RunningCell cell) {
    Person person = cell.context().person();
    String key =
        person.isPresent()
            ? person.ask(Text.of("{0}: ", variable), Person.Echo.HIDDEN).strip()
            : "";
    if (key.isEmpty()) {
      cell.warn(
          person.isPresent()
              ? "`{0}` is not set. Put it in the environment or in `.env`."
              : "`{0}` is not set, and with allow_stdin off nobody can be asked. Put it in the environment or in `.env`.",
          variable);
      return;
    }
    settings.setVariable(variable, key);
    if (person.agrees(Text.of("Keep it in your settings? [y/N] "))) {
      cell.say("Kept in `{0}`.", Formats.path(settings.saveForUser(variable, key)));
    }
  }

  private Table providers(RunningCell cell) {
    var table =
        Table.of(
            Table.Column.code(Text.of("Provider")),
            Table.Column.code(Text.of("Default model")),
            Table.Column.code(Text.of("Key")));
    for (var preset : Preset.all()) {
      table.row(
          preset.name(),
          preset.defaultModel(),
          Objects.requireNonNullElse(preset.keyVariable(), cell.words("none")));
    }
    return table;
  }

  static List<String> choices() {
    Stream<String> hosted =
        Preset.all().stream().map(preset -> preset.name() + "/" + preset.defaultModel());
    return Stream.concat(hosted, Stream.of(LocalName.WORD, Reply.HUMAN)).toList();
  }

  @Override
  public List<String> suggest(Typing typing) {
    return choices();
  }
}
