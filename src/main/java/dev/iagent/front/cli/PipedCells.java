package dev.iagent.front.cli;

import dev.iagent.cell.CellRunner;
import dev.iagent.front.cli.ExitCode.MisuseException;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Cells from a pipe or a file, which end where they would if they were typed. */
record PipedCells(BufferedReader input, CellRunner runner) {
  /** The next whole cell; empty at the end of the input. */
  Optional<String> next() {
    List<String> lines = new ArrayList<>();
    for (String line = readLine(); line != null; line = readLine()) {
      lines.add(Texts.withoutBom(line));
      boolean indentedGap = !line.isEmpty() && line.isBlank();
      if (!indentedGap && runner.isComplete(String.join("\n", lines))) {
        break;
      }
    }
    return lines.isEmpty() ? Optional.empty() : Optional.of(String.join("\n", lines));
  }

  private @Nullable String readLine() {
    try {
      String line = input.readLine();
      if (line != null && (line.contains(Utf8.GARBLED) || line.contains("\0"))) {
        throw new MisuseException("The input is not UTF-8 text.", "Convert it to UTF-8.");
      }
      return line;
    } catch (IOException e) {
      throw IagentException.couldNot(Text.of("read standard input"), e);
    }
  }
}
