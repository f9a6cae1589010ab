package dev.iagent.front.jupyter;

import dev.iagent.cell.CellRunner;
import dev.iagent.cell.Completions;
import io.github.spencerpark.jupyter.messages.request.CompleteRequest;
import io.github.spencerpark.jupyter.messages.request.InspectRequest;
import io.github.spencerpark.jupyter.messages.request.IsCompleteRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Answers what an editor asks during typing. Jupyter counts code points; Java counts UTF-16. */
record EditorHelp(Supplier<CellRunner> runner) {
  Map<String, Object> complete(CompleteRequest request) {
    String code = request.getCode();
    Completions found = runner.get().complete(code, utf16Offset(code, request.getCursorPos()));
    int start = code.codePointCount(0, found.start());
    int end = code.codePointCount(0, found.end());
    List<Map<String, Object>> types = new ArrayList<>();
    for (String match : found.matches()) {
      Completions.Kind kind = found.kindOf(match);
      types.add(
          Map.of(
              "start",
              start,
              "end",
              end,
              "text",
              match,
              "type",
              kind.type(),
              "signature",
              kind.signature()));
    }
    return Map.of(
        "status",
        "ok",
        "matches",
        found.matches(),
        "cursor_start",
        start,
        "cursor_end",
        end,
        "metadata",
        Map.of("_jupyter_types_experimental", types));
  }

  Map<String, Object> inspect(InspectRequest request) {
    String code = request.getCode();
    var help =
        runner
            .get()
            .inspect(code, utf16Offset(code, request.getCursorPos()), request.getDetailLevel());
    return Map.of("status", "ok", "found", !help.isEmpty(), "data", help, "metadata", Map.of());
  }

  Map<String, Object> isComplete(IsCompleteRequest request) {
    return runner.get().isComplete(request.getCode())
        ? Map.of("status", "complete")
        : Map.of("status", "incomplete", "indent", "");
  }

  private static int utf16Offset(String code, int codePoints) {
    int length = code.codePointCount(0, code.length());
    return code.offsetByCodePoints(0, Math.max(0, Math.min(codePoints, length)));
  }
}
