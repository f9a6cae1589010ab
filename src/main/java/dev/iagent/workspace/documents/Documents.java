package dev.iagent.workspace.documents;

import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.OptionalLibraries;
import dev.iagent.util.Text;
import dev.iagent.util.Threads;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Takes the text out of a file that is not plain text, within limits of time and size. */
public final class Documents {
  private static final Pattern OFFICE_PART = Pattern.compile("^(word|xl|ppt)/\\w+\\.xml$");
  private static final int MAX_SECONDS = 60;
  private static final int MAX_BYTES = 50_000_000;

  private Documents() {}

  /** {@code start} is the file's first bytes. */
  public static Optional<DocumentKind> kindOf(Path file, byte[] start) {
    if (isPdf(start)) {
      return Optional.of(DocumentKind.PDF);
    }
    if (startsWith(start, "\u00D0\u00CF\u0011\u00E0")) {
      return Optional.of(DocumentKind.OLD_OFFICE);
    }
    return startsWith(start, "PK\3\4") ? kindOfArchive(file) : Optional.empty();
  }

  public static boolean isPdf(byte[] start) {
    return startsWith(start, "%PDF-");
  }

  /**
   * A line such as {@code [Page 2 of 9]}, {@code [Slide 2 of 9]} or {@code [Sheet Sales]} stands
   * before each part.
   *
   * @throws IagentException if it is locked, damaged, too large or has no text
   */
  public static String text(Path file, DocumentKind kind, String name, Cancellation cancellation) {
    if (file.toFile().length() > MAX_BYTES) {
      throw new IagentException("{0} is over 50 MB.", "Split it into smaller ones.", name);
    }
    OptionalLibraries.DOCUMENTS.require();
    return bounded(reading -> reading.of(file, kind), name, cancellation);
  }

  /** The same for a PDF that is in no file. */
  public static String pdfText(byte[] bytes, String name, Cancellation cancellation) {
    OptionalLibraries.DOCUMENTS.require();
    return bounded(reading -> reading.ofPdf(bytes), name, cancellation);
  }

  /** What the start of a document's text says was assumed or left out. */
  public static List<Text> notes(String text) {
    return text.lines()
        .takeWhile(line -> line.startsWith("[Note: "))
        .flatMap(line -> Stream.of(Note.values()).filter(note -> note.line().equals(line)))
        .map(note -> note.text)
        .toList();
  }

  private static boolean startsWith(byte[] bytes, String mark) {
    int length = Math.min(bytes.length, mark.length());
    return new String(bytes, 0, length, StandardCharsets.ISO_8859_1).equals(mark);
  }

  private static Optional<DocumentKind> kindOfArchive(Path file) {
    try (var zip = new ZipFile(file.toFile())) {
      ZipEntry type = zip.getEntry("mimetype");
      if (type != null) {
        var name = new String(zip.getInputStream(type).readNBytes(100), StandardCharsets.UTF_8);
        return Optional.of(DocumentKind.OPEN_DOCUMENT)
            .filter(kind -> name.matches("(?s).*opendocument\\.(text|presentation).*"));
      }
      return Optional.of(DocumentKind.OFFICE)
          .filter(kind -> zip.stream().map(ZipEntry::getName).anyMatch(OFFICE_PART.asPredicate()));
    } catch (IOException e) {
      return Optional.empty(); // A damaged archive is a binary file like any other.
    }
  }

  // On a thread of its own, since nothing can stop a library while it unpacks or skips a stream.
  private static String bounded(
      Function<Reading, String> work, String name, Cancellation cancellation) {
    var stop = new Cancellation();
    var text =
        CompletableFuture.supplyAsync(
            () -> work.apply(new Reading(name, stop, new LinkedHashSet<>())),
            job -> Threads.start("document", job));
    try (var unused = cancellation.onCancel(() -> text.cancel(false))) {
      return text.orTimeout(MAX_SECONDS, TimeUnit.SECONDS).join();
    } catch (CancellationException | CompletionException e) {
      stop.cancel();
      cancellation.throwIfCancelled();
      if (e.getCause() instanceof TimeoutException || e.getCause() instanceof VirtualMachineError) {
        throw new TooLargeException(name);
      }
      throw e.getCause() instanceof IagentException cause ? cause : e;
    }
  }
}
