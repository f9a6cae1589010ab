package dev.iagent.workspace;

import dev.iagent.core.Cancellation;
import dev.iagent.core.IagentException;
import dev.iagent.core.Stopwatch;
import java.io.IOException;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.contentstream.operator.Operator;
import org.apache.pdfbox.cos.COSBase;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.encryption.InvalidPasswordException;
import org.apache.pdfbox.pdmodel.font.FontMappers;
import org.apache.pdfbox.text.PDFTextStripper;
import org.apache.pdfbox.text.TextPosition;

/** Takes the text out of one PDF, page by page, within limits of time and size. */
final class PdfText extends PDFTextStripper {
  private static final Duration LONGEST_TIME = Duration.ofSeconds(60);
  private static final int MOST_CHARACTERS = 10_000_000;
  private static final int MOST_ON_A_PAGE = 200_000;

  static {
    FontMappers.set(new StandInFont());
  }

  private final String name;
  private final Cancellation cancellation;
  private final Stopwatch stopwatch = new Stopwatch();
  private final StringWriter text = new StringWriter();
  private int onThisPage;
  private boolean hasText;

  private PdfText(String name, Cancellation cancellation) {
    this.name = name;
    this.cancellation = cancellation;
    setLineSeparator("\n");
    setPageEnd("\n");
  }

  static String of(byte[] bytes, String name, Cancellation cancellation) {
    try (PDDocument pdf = Loader.loadPDF(bytes)) {
      return new PdfText(name, cancellation).read(pdf);
    } catch (InvalidPasswordException e) {
      throw new IagentException(
          name + " is a PDF that is encrypted with a password.", "Save a copy without one.");
    } catch (IagentException e) {
      throw e;
    } catch (IOException | RuntimeException | StackOverflowError e) {
      throw new IagentException(
          name + " is a damaged PDF that cannot be read.", "Download or export it again.");
    } catch (OutOfMemoryError e) {
      // A few compressed bytes can stand for gigabytes, which PDFBox unpacks in one go.
      throw tooMuch(name);
    }
  }

  private String read(PDDocument pdf) throws IOException {
    writeText(pdf, text);
    if (!hasText) {
      throw new IagentException(
          name + " is a PDF with no text in it, so it is probably a scan.",
          "Run OCR on it, or save its pages as images.");
    }
    return text.toString();
  }

  @Override
  protected void startPage(PDPage page) {
    onThisPage = 0;
    checkLimits();
    text.write("[Page " + getCurrentPageNo() + " of " + document.getNumberOfPages() + "]\n");
  }

  @Override
  protected void processOperator(Operator operator, List<COSBase> operands) throws IOException {
    checkLimits();
    super.processOperator(operator, operands);
  }

  @Override
  protected void processTextPosition(TextPosition position) {
    onThisPage++;
    checkLimits();
    hasText = hasText || !position.getUnicode().isBlank();
    super.processTextPosition(position);
  }

  private void checkLimits() {
    cancellation.throwIfCancelled();
    if (onThisPage > MOST_ON_A_PAGE
        || text.getBuffer().length() > MOST_CHARACTERS
        || stopwatch.elapsed().compareTo(LONGEST_TIME) > 0) {
      throw tooMuch(name);
    }
  }

  private static IagentException tooMuch(String name) {
    return new IagentException(
        name + " is a PDF that holds too much to read at once.", "Split it into smaller ones.");
  }
}
