package dev.iagent.workspace.documents;

import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.jsoup.nodes.Element;

/**
 * Copies a zipped document for Tika to read. What Tika would miss or misread is written out as
 * plain text.
 */
record MendedCopy(Archive archive) {
  private static final long MAX_UNPACKED = 200_000_000;

  static void write(Path file, Path copy, String name, Set<Note> notes, Cancellation cancellation)
      throws IOException {
    try (var zip = new ZipFile(file.toFile());
        var out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(copy)))) {
      if (zip.stream().mapToDouble(ZipEntry::getSize).sum() > MAX_UNPACKED) {
        throw new IagentException(
            "{0} unpacks to over 200 MB.", "Split it into smaller ones.", name);
      }
      out.setLevel(Deflater.NO_COMPRESSION);
      new MendedCopy(new Archive(zip, notes, cancellation))
          .copyTo(out, copy.resolveSibling("part"));
    }
  }

  private void copyTo(ZipOutputStream out, Path draft) throws IOException {
    var runs = new TextRuns(archive);
    var text = new TextMends(runs, archive.notes());
    var sheets = new SheetMends(archive, runs);
    for (ZipEntry entry : Collections.list(archive.zip().entries())) {
      String part = entry.getName();
      boolean isMended = false;
      try (Writer xml = Files.newBufferedWriter(draft)) {
        if (part.equals("ppt/_rels/presentation.xml.rels")) {
          isMended = archive.rewrite(part, Set.of("Relationship"), slideOrder(), xml);
        } else if (part.matches("xl/(worksheets/)?[^/]+\\.xml|xl/comments/.*")) {
          isMended = archive.rewrite(part, SheetMends.UNITS, sheets.of(part), xml);
        } else if (part.matches("(word|xl|ppt|_rels)/.*\\.(xml|rels)")) {
          isMended = archive.rewrite(part, TextMends.UNITS, unit -> text.mend(unit, part), xml);
        }
      }
      out.putNextEntry(new ZipEntry(part));
      try (InputStream in = isMended ? Files.newInputStream(draft) : archive.open(part)) {
        in.transferTo(out);
      }
    }
  }

  /** Tika takes slides in the order of their ids, which is not always the order of the talk. */
  private Consumer<Element> slideOrder() {
    List<String> ids = new ArrayList<>();
    archive.read("ppt/presentation.xml", Set.of("sldId"), slide -> ids.add(slide.attr("r:id")));
    return link -> {
      int place = ids.indexOf(link.attr("Id"));
      link.attr("Id", place < 0 ? link.attr("Id") : "slide" + (1_000_000 + place));
    };
  }
}
