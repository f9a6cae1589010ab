package dev.iagent.cell;

import dev.iagent.cell.render.IndexingView;
import dev.iagent.cell.render.Table;
import dev.iagent.grammar.Invocation;
import dev.iagent.tool.knowledge.IndexedDocument;
import dev.iagent.tool.knowledge.Knowledge;
import dev.iagent.tool.knowledge.Source;
import dev.iagent.util.Cancellation;
import dev.iagent.util.CancelledException;
import dev.iagent.util.Texts;
import java.util.List;

/** {@code %knowledge}. */
final class KnowledgeMagic extends Magic {
  private static final List<String> ACTIONS = List.of("add", "remove");

  KnowledgeMagic() {
    super(
        "knowledge",
        "[add PATH… | remove PATH…]",
        "Indexes files and folders of text, code, PDF, Office files and notebooks for"
            + " `search_knowledge`, or lists what is indexed.",
        Takes.WORDS,
        List.of(),
        "%knowledge add handbook",
        "%knowledge",
        "%knowledge remove handbook");
  }

  @Override
  void run(Invocation call, RunningCell cell) {
    Knowledge knowledge = cell.session().workbench().knowledge();
    Cancellation cancellation = cell.context().cancellation();
    if (call.words().isEmpty()) {
      list(knowledge.documents(cancellation), cell);
      return;
    }
    String action = call.words().get(0);
    switch (action) {
      case "add" -> add(knowledge, sources(call, cell), cell);
      case "remove" -> {
        int removed = knowledge.remove(sources(call, cell), cancellation);
        cell.say("Took " + Texts.count(removed, "document") + " out of the index.");
      }
      default ->
          throw misuse("%knowledge takes add or remove, not '" + Texts.cutEnd(action, 60) + "'.");
    }
  }

  private List<Source> sources(Invocation call, RunningCell cell) {
    List<String> paths = call.words().subList(1, call.words().size());
    if (paths.isEmpty() || paths.contains("")) {
      throw misuse("%knowledge " + call.words().get(0) + " needs a file or a folder.");
    }
    return paths.stream().map(path -> new Source(cell.settings().file(path), path)).toList();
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
    var table = Table.of(Table.Column.code("Document"), Table.Column.number("Passages"));
    documents.forEach(each -> table.row(each.source().name(), Integer.toString(each.passages())));
    cell.show(table);
  }

  @Override
  List<String> suggest(Typing typing) {
    return typing.before().isEmpty() ? ACTIONS : typing.files();
  }
}
