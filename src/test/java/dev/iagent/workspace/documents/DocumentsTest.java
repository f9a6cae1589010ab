package dev.iagent.workspace.documents;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.tool.Pdfs;
import dev.iagent.util.Cancellation;
import dev.iagent.workspace.TextFile;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.cos.COSName;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.PDPageContentStream;
import org.apache.pdfbox.pdmodel.graphics.image.LosslessFactory;
import org.apache.pdfbox.pdmodel.interactive.form.PDAcroForm;
import org.apache.pdfbox.pdmodel.interactive.form.PDTextField;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;
import org.apache.poi.ss.util.CellRangeAddress;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DocumentsTest {
  private Path file;

  @BeforeEach
  void name(@TempDir Path folder) {
    file = folder.resolve("f");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
      {5 }<w:r><w:sym w:font='Symbol' w:char='F06D'/></w:r>{g} => 5 µg
      <w:r><w:rPr><w:rFonts w:ascii='Symbol'/></w:rPr><w:t>a</w:t></w:r> => α
      <w:r><w:sym w:font='Wingdings' w:char='F0FC'/><w:sym w:font='Webdings' w:char='F021'/></w:r> => ✓[Symbol F021 in Webdings]
      <w:r><w:rPr><w:strike/></w:rPr><w:t>80</w:t></w:r>{60} => ~~80~~60
      <w:r><w:rPr><w:dstrike/></w:rPr><w:t>80</w:t></w:r>{60} => ~~80~~60
      <w:r><w:rPr><w:strike w:val='0'/></w:rPr><w:t>80</w:t></w:r> => 80
      <w:del><w:r><w:delText>80</w:delText></w:r></w:del><w:ins>{60}</w:ins> => ~~80~~60
      {10}<w:r><w:rPr><w:vertAlign w:val='superscript'/></w:rPr><w:t>-6</w:t></w:r> => 10^{-6}
      {101}<w:r><w:rPr><w:vertAlign w:val='subscript'/></w:rPr><w:t>2</w:t></w:r> => 101_{2}
      {2}<w:r><w:rPr><w:vertAlign w:val='superscript'/></w:rPr><w:t>-</w:t></w:r><w:r><w:rPr><w:vertAlign w:val='superscript'/></w:rPr><w:t>3</w:t></w:r>{5} => 2^{-3}5
      {10}<w:r><w:rPr><w:position w:val='8'/></w:rPr><w:t>6</w:t></w:r> => 10^{6}
      {12}<w:r><w:ptab/></w:r>{34} => 12 34
      <w:r><w:ruby><w:rt>{hàn}</w:rt><w:rubyBase>{汉}</w:rubyBase></w:ruby></w:r> => 汉 (hàn)
      <w:r><w:instrText>eq \\f(1,2)</w:instrText></w:r> => [Equation field, not read]
      {a}<w:r><w:sym w:font='Symbol'/></w:r> => a[Symbol 0 in Symbol]
      {CO}<w:r><w:rPr><w:vertAlign w:val='subscript'/></w:rPr><w:t>2</w:t></w:r> => CO2
      <w:r><w:rPr><w:vanish/></w:rPr><w:t>key</w:t></w:r> => [Hidden: key]
      {Solve }<m:oMath><m:f><m:num>{1}</m:num><m:den><m:rad><m:deg/><m:e>{x}</m:e></m:rad></m:den></m:f></m:oMath>{.} => Solve $\\frac{1}{\\sqrt{x}}$.
      <m:oMath><m:sSup><m:e><m:d><m:e>{x-1}</m:e></m:d></m:e><m:sup>{2}</m:sup></m:sSup></m:oMath> => $(x-1)^{2}$
      {1}<w:r><w:txbxContent><w:p>{2}</w:p></w:txbxContent></w:r>{3} => 1 [Text box: 2] 3
      <w:r><w:fldChar><w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData></w:fldChar></w:r>{Yes} => ☒Yes
      """)
  void aParagraphKeepsItsMeaning(String xml, String expected) throws IOException {
    assertThat(text(OfficeFiles.word(paragraph(xml)).save(file)))
        .isEqualToNormalizingWhitespace(expected);
  }

  @Test
  void footnotesCommentsFootersAndHeadingNumbersAreRead() throws IOException {
    String heading = paragraph("<w:pPr><w:pStyle w:val='H'/></w:pPr>{Aims}");
    OfficeFiles.word(
            heading
                + heading
                + paragraph(
                    "{12}<w:r><w:footnoteReference w:id='2'/><w:commentReference w:id='1'/></w:r>"))
        .with(
            "styles",
            "styles",
            "w:styles",
            "<w:style w:styleId='H'><w:name w:val='heading 1'/><w:pPr><w:numPr><w:numId w:val='1'/></w:numPr></w:pPr></w:style>")
        .with(
            "numbering",
            "numbering",
            "w:numbering",
            "<w:abstractNum w:abstractNumId='0'><w:lvl w:ilvl='0'><w:start w:val='1'/><w:numFmt w:val='decimal'/><w:lvlText w:val='%1.'/></w:lvl></w:abstractNum><w:num w:numId='1'><w:abstractNumId w:val='0'/></w:num>")
        .with(
            "footnotes",
            "footnotes",
            "w:footnotes",
            "<w:footnote w:id='2'>" + paragraph("{34 at most}") + "</w:footnote>")
        .with(
            "comments",
            "comments",
            "w:comments",
            "<w:comment w:id='1'>" + paragraph("{Sure?}") + "</w:comment>")
        .with("footer", "footer", "w:ftr", paragraph("{Draft}"))
        .save(file);
    assertThat(text(file))
        .contains("# 1. Aims", "# 2. Aims", "[Footnote: 34 at most]", "[Comment: Sure?]", "Draft");
  }

  @Test
  void mergedAndNestedCellsStayInTheirColumns() throws IOException {
    String inner = "<w:tc>" + table(cell("", "12") + cell("", "34")) + "</w:tc>";
    OfficeFiles.word(
            table(
                cell("<w:vMerge w:val='restart'/>", "North")
                    + cell("<w:gridSpan w:val='2'/>", "Both"),
                cell("<w:vMerge/>", "") + inner + cell("", "5"),
                "<w:trPr><w:gridBefore w:val='2'/></w:trPr>" + cell("", "6")))
        .save(file);
    assertThat(text(file))
        .isEqualTo(
            """
        | North | Both |  |
        |---|---|---|
        | [as above] | \\| 12 \\| 34 \\| | 5 |
        |  |  | 6 |
        """);
  }

  @Test
  void aWorkbookIsReadAsShownEvenIfStrict() throws IOException {
    var book =
        OfficeFiles.workbook(
            """
        <sheetData><row r='1'><c r='A1' t='inlineStr'><is><t>North</t></is></c><c r='B1' s='1'><v>7</v></c></row>
        <row r='2'><c r='B2'><v>1234567890.1234567</v></c><c r='C2'><f>0.1+0.2</f><v>0.30000000000000004</v></c></row>
        </sheetData><mergeCells><mergeCell ref='A1:A2'/></mergeCells>
        """,
            "0\\%");
    assertThat(List.of(text(book.save(file)), text(book.saveAsStrict(file))))
        .allSatisfy(
            text ->
                assertThat(text)
                    .endsWith("[Sheet S]\nNorth,7%\nNorth,1234567890.1234567,0.3\n")
                    .contains("merged"));
  }

  @Test
  void aCellsWordsKeepTheirPowersAndStrikes() throws IOException {
    OfficeFiles.workbook("<sheetData><row><c t='s'><v>0</v></c></row></sheetData>")
        .with(
            "sharedStrings",
            "sharedStrings",
            "sst",
            "<si><r><rPr><strike/></rPr><t>80</t></r><r><t>10</t></r><r><rPr><vertAlign val='superscript'/></rPr><t>6</t></r></si>")
        .save(file);
    assertThat(text(file)).isEqualTo("[Sheet S]\n~~80~~10^{6}\n");
  }

  @Test
  void aParagraphsStyleAndADeletedRowAreMarked() throws IOException {
    OfficeFiles.word(
            paragraph("<w:pPr><w:pStyle w:val='S'/></w:pPr>{80}")
                + table("<w:trPr><w:del/></w:trPr>" + cell("<w:gridSpan w:val='1.0'/>", "60")))
        .with(
            "styles",
            "styles",
            "w:styles",
            "<w:style w:styleId='S'><w:rPr><w:strike/><w:vanish/></w:rPr></w:style>")
        .save(file);
    assertThat(text(file)).contains("[Hidden: ~~80~~]", "| ~~60~~ |");
  }

  @Test
  void chineseListNumbersAreSaidToBeGivenAsDigits() throws IOException {
    OfficeFiles.word(paragraph("{总则}"))
        .with(
            "numbering",
            "numbering",
            "w:numbering",
            "<w:abstractNum w:abstractNumId='0'><w:lvl w:ilvl='0'><w:numFmt w:val='chineseCounting'/></w:lvl></w:abstractNum>")
        .save(file);
    assertThat(Documents.notes(text(file))).singleElement().asString().contains("given as 1, 2, 3");
  }

  @Test
  void aPartThatCannotBeMendedIsLeftAsItIs() throws IOException {
    OfficeFiles.word(paragraph("{Sound}"))
        .with("unused", "unknown", "w:unused", "<open>")
        .save(file);
    assertThat(text(file)).startsWith("[Note: A part is faulty").endsWith("Sound\n");
  }

  @Test
  void aCellsEscapesAndSymbolFontAreDecoded() throws IOException {
    OfficeFiles.workbook(
            "<sheetData><row><c t='s'><v>0</v></c><c t='s' s='1'><v>1</v></c><c s='-1'><v>2</v></c></row></sheetData>")
        .with(
            "styles",
            "styles",
            "styleSheet",
            "<fonts><font/><font><name val='Wingdings'/></font></fonts><cellXfs><xf/><xf fontId='1'/></cellXfs>")
        .with(
            "sharedStrings",
            "sharedStrings",
            "sst",
            "<si><t>a_x000D_b_x005F_x000D_</t></si><si><t>ü</t></si>")
        .save(file);
    assertThat(text(file)).isEqualTo("[Sheet S]\n\"a\nb_x000D_\",✓,2\n");
  }

  @Test
  void aChartsCategoriesStayAsTheyAreWritten() throws IOException {
    String values = "<val><numCache>" + points("10", "20") + "</numCache></val>";
    String texts = "<cat><strCache>" + points("2025.10", "007") + "</strCache></cat>";
    String levels =
        "<cat><lvl>" + points("Q1", "Q2") + "</lvl><lvl>" + points("2025") + "</lvl></cat>";
    assertThat(slide("<ser>" + texts + values + "</ser><ser>" + levels + values + "</ser>"))
        .contains("2025.10 = 10; 007 = 20", "2025 Q1 = 10; 2025 Q2 = 20");
  }

  @Test
  void aSlidesListIsNumbered() throws IOException {
    String item =
        "<a:p><a:pPr><a:buAutoNum type='arabicPeriod' startAt='5'/></a:pPr><a:r><a:t>Go</a:t></a:r></a:p>";
    assertThat(slide("<p:txBody>" + item + item + "</p:txBody>")).contains("5. Go", "6. Go");
  }

  @Test
  void anOldWorkbookIsReadAsShown() throws IOException {
    try (var book = new HSSFWorkbook()) {
      var sheet = book.createSheet("S");
      var style = book.createCellStyle();
      style.setDataFormat(book.createDataFormat().getFormat("0\\%"));
      sheet.createRow(0).createCell(0).setCellValue("North");
      sheet.getRow(0).createCell(1).setCellValue(7);
      sheet.getRow(0).getCell(1).setCellStyle(style);
      sheet.createRow(1).createCell(1).setCellValue(1234567890.1234567);
      sheet.getRow(1).createCell(2).setCellFormula("0.1+0.2");
      sheet.getRow(1).getCell(2).setCellValue(0.1 + 0.2);
      sheet.addMergedRegion(CellRangeAddress.valueOf("A1:A2"));
      book.createSheet("H").createRow(0).createCell(0).setCellValue(true);
      sheet.getFooter().setCenter("&P");
      book.setSheetHidden(1, true);
      book.write(file.toFile());
    }
    assertThat(text(file))
        .endsWith("[Sheet S]\nNorth,7%\nNorth,1234567890.1234567,0.3\n[Sheet H (hidden)]\nTRUE\n");
  }

  @Test
  void aLongDeckIsReadInOrder() throws IOException {
    assertThat(text(OfficeFiles.deck(520).saveAsStrict(file)))
        .contains("[Slide 2 of 520]\nPoint 2\n", "[Slide 520 of 520]\nPoint 520\n");
  }

  @Test
  void aPdfGivesItsFilledFormAndMarksAScannedPage() throws IOException {
    try (PDDocument pdf = Loader.loadPDF(Pdfs.of("Name:"))) {
      var form = new PDAcroForm(pdf);
      var field = new PDTextField(form);
      field.setPartialName("name");
      field.getCOSObject().setString(COSName.V, "张三");
      form.setFields(List.of(field));
      pdf.getDocumentCatalog().setAcroForm(form);
      pdf.addPage(new PDPage());
      try (var scan = new PDPageContentStream(pdf, pdf.getPage(1))) {
        scan.drawImage(
            LosslessFactory.createFromImage(
                pdf, new BufferedImage(9, 9, BufferedImage.TYPE_INT_RGB)),
            0,
            0);
      }
      pdf.save(file.toFile());
    }
    assertThat(text(file)).contains("name: 张三", "[Page 2 of 2]\n[Picture]");
  }

  @Test
  void anOpenDocumentTextIsReadWithAWordOnWhatItMayLose() throws IOException {
    try (var zip = new ZipOutputStream(Files.newOutputStream(file))) {
      zip.putNextEntry(new ZipEntry("mimetype"));
      zip.write("application/vnd.oasis.opendocument.text".getBytes(UTF_8));
      zip.putNextEntry(new ZipEntry("content.xml"));
      zip.write("<p xmlns='urn:oasis:names:tc:opendocument:xmlns:text:1.0'>你好</p>".getBytes(UTF_8));
    }
    assertThat(text(file)).startsWith("[Note: From this format").endsWith("你好\n");
  }

  private static String text(Path file) {
    return TextFile.find(file, "f").whole(1_000_000, new Cancellation());
  }

  private String slide(String xml) throws IOException {
    return text(OfficeFiles.deck(1).with("slides/1", "slide", "p:sld", xml).save(file));
  }

  private static String points(String... values) {
    return IntStream.range(0, values.length)
        .mapToObj(i -> "<pt idx='" + i + "'><v>" + values[i] + "</v></pt>")
        .collect(Collectors.joining());
  }

  /** Each {text} becomes a plain run. */
  private static String paragraph(String xml) {
    return "<w:p>" + xml.replaceAll("\\{(.*?)}", "<w:r><w:t>$1</w:t></w:r>") + "</w:p>";
  }

  private static String table(String... rows) {
    return "<w:tbl><w:tr>" + String.join("</w:tr><w:tr>", rows) + "</w:tr></w:tbl>";
  }

  private static String cell(String properties, String text) {
    return "<w:tc><w:tcPr>" + properties + "</w:tcPr>" + paragraph("{" + text + "}") + "</w:tc>";
  }
}
