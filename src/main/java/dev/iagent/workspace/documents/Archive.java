package dev.iagent.workspace.documents;

import dev.iagent.util.Cancellation;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.util.Set;
import java.util.function.Consumer;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.tika.exception.TikaException;
import org.apache.tika.utils.XMLReaderUtils;
import org.jsoup.nodes.Element;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.XMLReader;

/** The parts of a zipped document, each read as a stream. */
record Archive(ZipFile zip, Set<Note> notes, Cancellation cancellation) {

  /** Passes each of a part's elements that has one of the names, and all within it, to a reader. */
  void read(String part, Set<String> names, Consumer<Element> reader) {
    if (zip.getEntry(part) != null) {
      rewrite(part, names, reader, Writer.nullWriter());
    }
  }

  /** Whether all of the part could be mended. If not, a note says so. */
  boolean rewrite(String part, Set<String> units, Consumer<Element> mend, Writer out) {
    try (InputStream in = open(part)) {
      XMLReader reader = XMLReaderUtils.getXMLReader();
      reader.setFeature("http://xml.org/sax/features/namespace-prefixes", true);
      var rewriter = new XmlRewriter(units, mend, out, cancellation);
      reader.setContentHandler(rewriter);
      reader.setErrorHandler(rewriter);
      reader.parse(new InputSource(in));
      return true;
    } catch (IOException | SAXException | TikaException | RuntimeException e) {
      cancellation.throwIfCancelled();
      notes.add(Note.UNMENDED);
      return false;
    }
  }

  // Bounded, since an archive may lie about its sizes.
  InputStream open(String part) throws IOException {
    ZipEntry entry = zip.getEntry(part);
    var bounded = BoundedInputStream.builder().setMaxCount(entry.getSize());
    return bounded.setInputStream(zip.getInputStream(entry)).get();
  }
}
