package dev.iagent.cell;

import dev.iagent.agent.Event;
import dev.iagent.agent.Span;
import dev.iagent.agent.Totals;
import dev.iagent.agent.Usage;
import dev.iagent.cell.render.Formats;
import dev.iagent.cell.render.RunDiff;
import dev.iagent.cell.render.RunView;
import dev.iagent.cell.render.ShownRun;
import dev.iagent.cell.render.Table;
import dev.iagent.cell.render.Viewer;
import dev.iagent.grammar.Flag;
import dev.iagent.grammar.Invocation;
import dev.iagent.grammar.Keyboards;
import dev.iagent.session.RunFile;
import dev.iagent.session.Runs;
import dev.iagent.session.TaskSteps;
import dev.iagent.session.settings.Settings;
import dev.iagent.session.tracing.OtlpFile;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code %runs}. */
record RunsMagic(Runs runs, Settings settings) implements Magic {
  private static final int GIST = 80;
  private static final Flag FILES =
      new Flag("files", "", "Lists the journal of each run, for `iagent show`.");

  @Override
  public Declaration declaration() {
    return new Declaration(
        "%runs [--files | show [N|FILE] | diff [A [B]] | export FILE]",
        "Lists this kernel's runs and forks, numbered. `show` draws one again under a timeline, by default the last. `diff` sets two side by side, by default the last fork and the run that it came from. `export` writes them all as OTLP JSON.",
        Takes.WORDS,
        List.of(FILES),
        "%runs show 2",
        "%runs diff 1 2",
        "%runs export runs.json");
  }

  @Override
  public void run(Invocation call, RunningCell cell) {
    String action = Keyboards.plain(call.word().orElse(""));
    List<String> named = call.words().stream().skip(1).toList();
    if (!action.isEmpty()) {
      call.allowOnly(action);
    }
    switch (action) {
      case "" -> list(call.has(FILES), cell);
      case "show" -> show(atMost(1, named), cell);
      case "diff" -> diff(atMost(2, named), cell);
      case "export" -> export(atMost(1, named), cell);
      default -> throw unexpected(action);
    }
  }

  private List<String> atMost(int most, List<String> words) {
    if (words.size() > most) {
      throw unexpected(words.get(most));
    }
    return words;
  }

  private void list(boolean asFiles, RunningCell cell) {
    if (runs.all().isEmpty()) {
      cell.say("This kernel has made no run yet.");
    } else {
      cell.show(asFiles ? files(cell) : overview(cell));
    }
  }

  private Table overview(RunningCell cell) {
    var table =
        Table.of(
            Table.Column.number(Text.of("Run")),
            Table.Column.text(Text.of("Task")),
            Table.Column.text(Text.of("End")),
            Table.Column.quiet(Text.of("Model")),
            Table.Column.number(Text.of("Steps")),
            Table.Column.number(Text.of("Tokens")),
            Table.Column.number(Text.of("Cost")));
    Viewer viewer = cell.trace().viewer();
    for (Runs.Run run : runs.all()) {
      var shown = new ShownRun(Text.NONE, run.span, List.of());
      Totals totals = Totals.of(run.span);
      Usage usage = totals.usage();
      table.row(
          String.valueOf(run.number),
          cell.words(run.forkOf > 0 ? shown.origin() : task(run)),
          Texts.cutEnd(shown.outcome(viewer), GIST),
          shown.models(viewer),
          Texts.number(totals.steps()),
          Texts.number(usage.tokens()),
          usage.dollars() == null ? "" : Formats.dollars(usage.dollars()));
    }
    return table;
  }

  private Text task(Runs.Run run) {
    boolean isOfCode = run.span.isFor(Event.Purpose.CODE);
    String words = settings.secrets().mask(isOfCode ? ShownRun.asked(run.span) : run.prompt);
    return Text.of(
        isOfCode ? "From code: {0}" : "{0}",
        Texts.cutEnd(words.strip().replaceAll("\\s+", " "), GIST));
  }

  private Table files(RunningCell cell) {
    var table =
        Table.of(Table.Column.number(Text.of("Run")), Table.Column.code(Text.of("Journal")));
    runs.all()
        .forEach(
            run ->
                table.row(
                    String.valueOf(run.number),
                    run.file().map(Formats::path).orElse(cell.words("none"))));
    return table;
  }

  private void show(List<String> named, RunningCell cell) {
    String word = named.isEmpty() ? String.valueOf(last().number) : named.get(0);
    ShownRun run = open(word, cell);
    cell.show(RunView.inCell(run, cell.trace().viewer()));
    // The name differs at each run of a lesson.
    numbered(word)
        .filter(any -> run.isTimed())
        .flatMap(Runs.Run::file)
        .ifPresent(
            file -> cell.say("To write this as a page: `iagent show {0}`", Formats.path(file)));
  }

  private void diff(List<String> named, RunningCell cell) {
    List<String> both = named;
    if (named.size() < 2) {
      Runs.Run fork =
          (named.isEmpty() ? runs.last(run -> run.forkOf > 0) : numbered(named.get(0)))
              .filter(run -> run.forkOf > 0)
              .orElseThrow(
                  () ->
                      new IagentException(
                          "There is no fork to set beside its run.",
                          "Name two runs, as in %runs diff 1 2."));
      both = List.of(String.valueOf(fork.forkOf), String.valueOf(fork.number));
    }
    cell.show(
        new RunDiff(open(both.get(0), cell), open(both.get(1), cell), cell.trace().viewer())
            .draw());
  }

  private void export(List<String> named, RunningCell cell) {
    String name =
        named.stream().findFirst().orElseThrow(() -> misuse("Name a file, such as runs.json."));
    OtlpFile.write(runs.spans(), name, settings).ifPresent(cell::say);
    cell.say("Wrote {#0} run(s) to `{1}`.", runs.all().size(), name);
  }

  private Runs.Run last() {
    return runs.last(any -> true)
        .orElseThrow(
            () ->
                new IagentException(
                    "This kernel has made no run yet.", "Run a task first, or name a file."));
  }

  /** Empty if the word is a file's name. */
  private Optional<Runs.Run> numbered(String word) {
    return Optional.of(Keyboards.plain(word))
        .filter(plain -> plain.matches("-?\\d{1,9}"))
        .map(Integer::valueOf)
        .map(runs::numbered);
  }

  private ShownRun open(String word, RunningCell cell) {
    Runs.Run run = numbered(word).orElse(null);
    if (run == null) {
      RunFile file = RunFile.read(settings.file(word), word);
      file.warnings().forEach(cell::warn);
      return new ShownRun(Text.verbatim(word), file.root(), List.of());
    }
    List<Span> earlier = run.steps().map(TaskSteps::takenOver).orElse(List.of());
    return new ShownRun(Text.of("Run {0}", run.number), run.span, earlier);
  }

  @Override
  public List<String> suggest(Typing typing) {
    return Stream.concat(Stream.of("show", "diff", "export"), typing.files().stream()).toList();
  }
}
