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
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** The parts of a zipped document, each read as a stream. */
record Archive(ZipFile zip, Cancellation cancellation) {

  /** Passes each of a part's elements that has one of the names, and all within it, to a reader. */
  void read(String part, Set<String> names, Consumer<Element> reader) throws IOException {
    if (zip.getEntry(part) != null) {
      rewrite(part, names, reader, null);
    }
  }

  void rewrite(String part, Set<String> units, Consumer<Element> mend, @Nullable Writer out)
      throws IOException {
    try (InputStream in = open(part)) {
      new XmlRewriter(units, mend, out, cancellation).rewrite(in);
    }
  }

  // Bounded, since an archive may lie about its sizes.
  InputStream open(String part) throws IOException {
    ZipEntry entry = zip.getEntry(part);
    return BoundedInputStream.builder()
        .setInputStream(zip.getInputStream(entry))
        .setMaxCount(entry.getSize())
        .get();
  }
}
