package dev.iagent.workspace.documents;

import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.TemporaryNames;
import dev.iagent.util.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.tika.exception.TikaException;
import org.apache.tika.extractor.EmbeddedDocumentExtractor;
import org.apache.tika.io.TikaInputStream;
import org.apache.tika.metadata.Metadata;
import org.apache.tika.metadata.Office;
import org.apache.tika.metadata.PDF;
import org.apache.tika.metadata.TikaCoreProperties;
import org.apache.tika.parser.ParseContext;
import org.apache.tika.parser.Parser;
import org.apache.tika.parser.microsoft.OfficeParser;
import org.apache.tika.parser.microsoft.OfficeParserConfig;
import org.apache.tika.parser.microsoft.ooxml.OOXMLParser;
import org.apache.tika.parser.odf.OpenDocumentParser;
import org.jspecify.annotations.Nullable;
import org.xml.sax.ContentHandler;
import org.xml.sax.SAXException;

/** Has Tika read one document, and starts the text with notes on what was assumed or left out. */
record Reading(String name, Cancellation cancellation, Set<Note> notes)
    implements EmbeddedDocumentExtractor {
  String ofPdf(byte[] bytes) {
    return read(DocumentKind.PDF, () -> TikaInputStream.get(bytes));
  }

  String of(Path file, DocumentKind kind) {
    if (kind == DocumentKind.PDF) {
      return read(kind, () -> TikaInputStream.get(file));
    }
    Path folder =
        Io.get(Text.of("make a temporary folder"), () -> TemporaryNames.newFolder("document"));
    try {
      return read(kind, () -> TikaInputStream.get(mended(file, kind, folder.resolve("mended"))));
    } finally {
      FileUtils.deleteQuietly(folder.toFile());
    }
  }

  @Override
  public boolean shouldParseEmbedded(Metadata file, ParseContext context) {
    if (!"THUMBNAIL".equals(file.get(TikaCoreProperties.EMBEDDED_RESOURCE_TYPE))) {
      notes.add(Note.EMBEDDED);
    }
    return false;
  }

  @Override
  public void parseEmbedded(
      TikaInputStream in, ContentHandler to, Metadata file, ParseContext context, boolean asHtml) {}

  private Path mended(Path file, DocumentKind kind, Path copy) throws IOException {
    if (kind == DocumentKind.OLD_OFFICE) {
      OldOffice.mend(file, copy, name, notes);
    } else {
      MendedCopy.write(file, copy, name, notes, cancellation);
    }
    return copy;
  }

  private String read(DocumentKind kind, Io.Call<TikaInputStream> source) {
    var office = new OfficeParserConfig();
    office.setIncludeGlossary(false);
    office.setConcatenatePhoneticRuns(false);
    office.setExtractThumbnail(false);
    var context = new ParseContext();
    context.set(OfficeParserConfig.class, office);
    context.set(EmbeddedDocumentExtractor.class, this);
    Parser parser =
        switch (kind) {
          case PDF -> new PdfParser(name);
          case OFFICE -> new OOXMLParser();
          case OLD_OFFICE -> new OfficeParser();
          case OPEN_DOCUMENT -> new OpenDocumentParser();
        };
    var text = new XhtmlText(kind, name, cancellation);
    var facts = new Metadata();
    try (TikaInputStream stream = source.get()) {
      parser.parse(stream, text, facts, context);
    } catch (IOException | SAXException | TikaException | RuntimeException e) {
      throw explained(e, kind);
    } catch (NoClassDefFoundError e) {
      // It needs a library that the jar leaves out, as a PDF that is locked by a certificate does.
      throw new IagentException(
          "{0} uses a feature that cannot be read.", "Save a plain copy of it.", name);
    }
    note(facts.get(TikaCoreProperties.TIKA_META_EXCEPTION_WARNING), Note.DAMAGED);
    note(facts.get(PDF.TOTAL_UNMAPPED_UNICODE_CHARS), Note.SYMBOLS);
    note(facts.get(Office.HAS_HIDDEN_ROWS), Note.HIDDEN_ROWS);
    note(facts.get(Office.HAS_HIDDEN_COLUMNS), Note.HIDDEN_COLUMNS);
    note(facts.get(Office.HAS_HIDDEN_SLIDES), Note.HIDDEN_SLIDES);
    if (kind == DocumentKind.OPEN_DOCUMENT) {
      notes.add(Note.LOSSY_FORMAT);
    } else if (kind == DocumentKind.PDF) {
      notes.add(Note.FLATTENED);
    }
    return text.headedBy(notes);
  }

  private void note(@Nullable String fact, Note note) {
    if (fact != null && !fact.matches("0|false")) {
      notes.add(note);
    }
  }

  private IagentException explained(Exception failure, DocumentKind kind) {
    for (Throwable cause : ExceptionUtils.getThrowables(failure)) {
      if (cause instanceof IagentException ours) {
        return ours;
      }
      // Tika and POI each have several classes of this name.
      if (cause.getClass().getSimpleName().startsWith("Encrypted")) {
        return new IagentException(
            "{0} is encrypted with a password.", "Save a copy without one.", name);
      }
    }

    return new IagentException(
        kind == DocumentKind.PDF
            ? "{0} is a damaged PDF that cannot be read."
            : "{0} is a damaged Office file that cannot be read.",
        "Download or save it again.",
        name);
  }
}
