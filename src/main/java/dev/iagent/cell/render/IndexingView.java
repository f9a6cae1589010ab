package dev.iagent.cell.render;

import dev.iagent.tool.knowledge.Update;
import dev.iagent.util.Text;
import java.util.ArrayList;
import java.util.List;

/** Shows documents being indexed: one live line, which the outcome then replaces. */
public final class IndexingView {
  private static final int MAX_NAMED = 10;

  private final Trace trace;

  public IndexingView(Trace trace) {
    this.trace = trace;
  }

  public void progress(Update.Progress at) {
    trace.showForNow(Text.of("Indexing {0} of {1}: {2}", at.number(), at.total(), at.name()));
  }

  public void interrupted() {
    trace.show(message(Text.of("Stopped. What was indexed is kept; run the cell again to go on.")));
  }

  public void finished(Update.Report report) {
    List<Output> outputs = new ArrayList<>();
    Text counts =
        Text.join(
            "; ",
            List.of(
                Text.of("Indexed {#0} document(s)", report.indexed()),
                report.unchanged() == 0 ? Text.NONE : Text.of("{0} unchanged", report.unchanged()),
                report.dropped() == 0 ? Text.NONE : Text.of("{0} dropped", report.dropped())));
    outputs.add(message(Text.of("{0}.", counts)));
    if (!report.leftOut().isEmpty()) {
      outputs.add(
          message(
              Text.of(
                  "Left out, as links or other kinds of file: {0}.",
                  Text.someOf(report.leftOut(), MAX_NAMED))));
    }
    report.faults().forEach(fault -> outputs.add(Views.warning(trace.viewer().say(fault))));
    trace.show(Views.stack(outputs));
  }

  private Output message(Text text) {
    return Views.message(trace.viewer().say(text));
  }
}
