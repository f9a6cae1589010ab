package dev.iagent.workspace.documents;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Makes the smallest Office files that hold some XML. */
public final class OfficeFiles {
  private static final String SCHEMAS = "http://schemas.openxmlformats.org/";
  private static final String LINKS = SCHEMAS + "officeDocument/2006/relationships";
  private static final String NAMES =
      (" xmlns='@spreadsheetml/2006/main' xmlns:w='@wordprocessingml/2006/main'"
              + " xmlns:m='@officeDocument/2006/math' xmlns:a='@drawingml/2006/main'"
              + " xmlns:p='@presentationml/2006/main' xmlns:r='@officeDocument/2006/relationships'")
          .replace("@", SCHEMAS);

  private final Map<String, String> parts = new LinkedHashMap<>();
  private final StringBuilder types = new StringBuilder();
  private final StringBuilder links = new StringBuilder();
  private final String folder;
  private final String family;
  private final String main;

  private OfficeFiles(String main, String family, String type, String root, String xml) {
    this.folder = main.substring(0, main.indexOf('/') + 1);
    this.family = family;
    this.main = main;
    put(main, type + ".main", root, xml);
  }

  public static OfficeFiles word(String body) {
    return new OfficeFiles(
        "word/document.xml",
        "wordprocessingml",
        "document",
        "w:document",
        "<w:body>" + body + "</w:body>");
  }

  /** Its cell styles, from 1, have the formats. */
  public static OfficeFiles workbook(String sheet, String... formats) {
    var codes = new StringBuilder();
    var styles = new StringBuilder("<xf numFmtId='0'/>");
    for (int i = 0; i < formats.length; i++) {
      codes.append("<numFmt numFmtId='%d' formatCode='%s'/>".formatted(200 + i, formats[i]));
      styles.append("<xf numFmtId='%d'/>".formatted(200 + i));
    }
    return new OfficeFiles(
            "xl/workbook.xml",
            "spreadsheetml",
            "sheet",
            "workbook",
            "<sheets><sheet name='S' sheetId='1' r:id='worksheets1'/></sheets>")
        .with("worksheets/1", "worksheet", "worksheet", sheet)
        .with(
            "styles",
            "styles",
            "styleSheet",
            "<numFmts>" + codes + "</numFmts><cellXfs>" + styles + "</cellXfs>");
  }

  public static OfficeFiles deck(int slides) {
    var order = new StringBuilder();
    for (int i = 1; i <= slides; i++) {
      order.append("<p:sldId r:id='slides" + i + "'/>");
    }
    var deck =
        new OfficeFiles(
            "ppt/presentation.xml",
            "presentationml",
            "presentation",
            "p:presentation",
            "<p:sldIdLst>" + order + "</p:sldIdLst>");
    for (int i = 1; i <= slides; i++) {
      deck.with(
          "slides/" + i, "slide", "p:sld", "<a:p><a:r><a:t>Point " + i + "</a:t></a:r></a:p>");
      deck.parts.put("ppt/slides/_rels/" + i + ".xml.rels", relationships(""));
    }
    return deck;
  }

  /** Adds or replaces a part that the main one links to. */
  public OfficeFiles with(String name, String type, String root, String xml) {
    if (!parts.containsKey(folder + name + ".xml")) {
      links.append(link(name.replace("/", ""), type, name + ".xml"));
    }
    put(folder + name + ".xml", type, root, xml);
    return this;
  }

  public Path save(Path file) throws IOException {
    return save(file, UnaryOperator.identity());
  }

  public Path saveAsStrict(Path file) throws IOException {
    return save(
        file,
        xml ->
            xml.replaceAll(
                SCHEMAS + "(\\w+ml|officeDocument)/2006/", "http://purl.oclc.org/ooxml/$1/"));
  }

  private Path save(Path file, UnaryOperator<String> change) throws IOException {
    parts.put("_rels/.rels", relationships(link("main", "officeDocument", main)));
    parts.put(main.replace("/", "/_rels/") + ".rels", relationships(links.toString()));
    parts.put(
        "[Content_Types].xml",
        "<Types xmlns='%spackage/2006/content-types'><Default Extension='rels' ContentType='application/vnd.openxmlformats-package.relationships+xml'/>%s</Types>"
            .formatted(SCHEMAS, types));
    try (var zip = new ZipOutputStream(Files.newOutputStream(file))) {
      for (var part : parts.entrySet()) {
        zip.putNextEntry(new ZipEntry(part.getKey()));
        zip.write(change.apply(part.getValue()).getBytes(UTF_8));
      }
    }
    return file;
  }

  private void put(String part, String type, String root, String xml) {
    if (parts.put(part, "<" + root + NAMES + ">" + xml + "</" + root + ">") != null) {
      return;
    }
    types.append(
        "<Override PartName='/%s' ContentType='application/vnd.openxmlformats-officedocument.%s.%s+xml'/>"
            .formatted(part, family, type));
  }

  private static String link(String id, String type, String target) {
    return "<Relationship Id='%s' Type='%s/%s' Target='%s'/>".formatted(id, LINKS, type, target);
  }

  private static String relationships(String links) {
    return "<Relationships xmlns='%spackage/2006/relationships'>%s</Relationships>"
        .formatted(SCHEMAS, links);
  }
}
