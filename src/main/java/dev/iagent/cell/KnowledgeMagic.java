package dev.iagent.cell;

import dev.iagent.cell.render.IndexingView;
import dev.iagent.cell.render.Table;
import dev.iagent.grammar.Invocation;
import dev.iagent.session.Workbenches;
import dev.iagent.session.settings.Settings;
import dev.iagent.tool.knowledge.IndexedDocument;
import dev.iagent.tool.knowledge.Knowledge;
import dev.iagent.tool.knowledge.Source;
import dev.iagent.util.Cancellation;
import dev.iagent.util.CancelledException;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.util.List;

/** {@code %knowledge}. */
record KnowledgeMagic(Workbenches workbenches, Settings settings) implements Magic {
  private static final List<String> ACTIONS = List.of("add", "remove");

  @Override
  public Declaration declaration() {
    return new Declaration(
        "%knowledge [add PATH… | remove PATH…]",
        "Indexes files and folders of text, code, PDF, Office files and notebooks for"
            + " `search_knowledge`, or lists what is indexed.",
        Takes.WORDS,
        List.of(),
        "%knowledge add handbook",
        "%knowledge",
        "%knowledge remove handbook");
  }

  @Override
  public void run(Invocation call, RunningCell cell) {
    Knowledge knowledge = workbenches.current().knowledge();
    Cancellation cancellation = cell.context().cancellation();
    if (call.words().isEmpty()) {
      list(knowledge.documents(cancellation), cell);
      return;
    }
    String action = call.words().get(0);
    switch (action) {
      case "add" -> add(knowledge, sources(call), cell);
      case "remove" -> {
        int removed = knowledge.remove(sources(call), cancellation);
        cell.say("Took {#0} document(s) out of the index.", removed);
      }
      default ->
          throw misuse("%knowledge takes add or remove, not '{0}'.", Texts.cutEnd(action, 60));
    }
  }

  private List<Source> sources(Invocation call) {
    List<String> paths = call.words().subList(1, call.words().size());
    if (paths.isEmpty() || paths.contains("")) {
      throw misuse("%knowledge {0} needs a file or a folder.", call.words().get(0));
    }
    return paths.stream().map(path -> new Source(settings.file(path), path)).toList();
  }

  private void add(Knowledge knowledge, List<Source> sources, RunningCell cell) {
    var view = new IndexingView(cell.trace());
    try {
      view.finished(knowledge.add(sources, view::progress, cell.context().cancellation()));
    } catch (CancelledException e) {
      view.interrupted();
      throw e;
    }
    knowledge.embedPassages(cell.context());
  }

  private void list(List<IndexedDocument> documents, RunningCell cell) {
    if (documents.isEmpty()) {
      cell.say("No documents yet. `%knowledge add PATH` indexes a file or a folder.");
      return;
    }
    var table =
        Table.of(Table.Column.code(Text.of("Document")), Table.Column.number(Text.of("Passages")));
    documents.forEach(each -> table.row(each.source().name(), Integer.toString(each.passages())));
    cell.show(table);
  }

  @Override
  public List<String> suggest(Typing typing) {
    return typing.before().isEmpty() ? ACTIONS : typing.files();
  }
}
