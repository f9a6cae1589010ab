package dev.iagent.tool.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.re2j.Matcher;
import dev.iagent.tool.files.LineReader;
import dev.iagent.util.IagentException;
import dev.iagent.util.Regexes;
import dev.iagent.util.Secrets;
import dev.iagent.util.Texts;
import dev.iagent.workspace.TextFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.Optional;

/** Searches files line by line in bounded memory. A long line is searched in overlapping pieces. */
final class LineSearch {
  private static final int PIECE = 8_000;
  private static final int OVERLAP = 1_000;
  private static final int SHOWN = 300;
  private static final int SHOWN_BEFORE = 100;
  private static final int MAX_COUNTED = 10_000;

  private final Matcher matcher;
  private final Optional<Sieve> sieve;
  private final Secrets secrets;
  private final SearchBudget budget;
  private final Findings findings;

  LineSearch(String regex, Secrets secrets, SearchBudget budget, Findings findings) {
    this.matcher = Regexes.compile(regex).matcher("");
    this.sieve = Sieve.of(regex);
    this.secrets = secrets;
    this.budget = budget;
    this.findings = findings;
  }

  void in(WalkEntry entry) {
    if (!entry.attributes().isRegularFile()) {
      findings.skip(entry.attributes().isSymbolicLink() ? "link" : "special file");
      return;
    }
    try {
      TextFile file = TextFile.at(entry.path(), entry.name());
      if (file.isBinary()) {
        findings.skip("binary file");
      } else {
        long before = findings.count();
        try {
          search(file);
        } finally {
          findings.searched(file, findings.count() > before);
        }
      }
    } catch (IagentException e) {
      budget.check();
      findings.notice("Not searched: " + e.problem());
    } catch (IOException e) {
      findings.skip("unreadable path");
    }
  }

  private void search(TextFile file) throws IOException {
    if (sieve.isEmpty() || file.document() != null || !file.charset().equals(UTF_8)) {
      search(file, file.reader(budget.cancellation()), 1);
      return;
    }
    Sieve.Lines sifted = (lines, first) -> search(file, new InputStreamReader(lines, UTF_8), first);
    try (InputStream bytes = file.bytes()) {
      sieve.get().sift(bytes, budget, sifted);
    }
  }

  private void search(TextFile file, Reader text, long first) throws IOException {
    try (var lines = new LineReader(text, budget.cancellation())) {
      for (long number = first; lines.hasMore(); number++) {
        Optional<String> match = searchLine(lines);
        if (match.isPresent()) {
          findings.add(file.name() + ":" + number + ":" + match.get());
        }
        if (findings.count() == MAX_COUNTED) {
          throw new SearchBudget.Spent("counting there");
        }
      }
    }
  }

  /** Reads one line to its end, and gives what to show of it if it matches. */
  private Optional<String> searchLine(LineReader lines) throws IOException {
    var window = new StringBuilder();
    // Keys are masked before the search, or patterns could spell one out letter by letter.
    Secrets.MaskingStream masking = secrets.masking(window::append);
    Optional<String> found = Optional.empty();
    int from = 0;
    while (true) {
      budget.check();
      String piece = lines.read(PIECE);
      boolean isLast = piece.endsWith("\n") || !lines.hasMore();
      if (found.isEmpty()) {
        masking.accept(piece.endsWith("\n") ? piece.substring(0, piece.length() - 1) : piece);
        if (isLast) {
          masking.close();
        }
        found = find(window.toString(), from, isLast);
        // One more character stays, so that ^ and \b see what came before.
        window.delete(0, Math.max(0, window.length() - OVERLAP - 1));
        from = Math.min(1, window.length());
      }
      if (isLast) {
        return found;
      }
    }
  }

  private Optional<String> find(String text, int from, boolean isLast) {
    // A match in the overlap waits for the next piece, since $ must not match at a piece's end.
    if (!matcher.reset(text).find(from)
        || (!isLast && matcher.start() >= text.length() - OVERLAP)) {
      return Optional.empty();
    }
    if (from == 0 && text.length() <= SHOWN) {
      return Optional.of(text);
    }
    findings.notice("Long lines are cut at ….");
    int start = Math.max(0, matcher.start() - SHOWN_BEFORE);
    start += Character.isLowSurrogate(text.charAt(start)) ? 1 : 0;
    return Optional.of((start + from > 0 ? "…" : "") + Texts.cutEnd(text.substring(start), SHOWN));
  }
}
