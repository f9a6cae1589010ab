package dev.iagent.workspace.documents;

import dev.iagent.util.IagentException;
import dev.iagent.util.Texts;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.apache.poi.hssf.usermodel.HSSFHeader;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;
import org.apache.poi.poifs.filesystem.POIFSFileSystem;
import org.apache.poi.ss.usermodel.Cell;
import org.apache.poi.ss.usermodel.CellType;
import org.apache.poi.ss.usermodel.Font;
import org.apache.poi.ss.usermodel.FormulaError;
import org.apache.poi.ss.usermodel.HeaderFooter;
import org.apache.poi.ss.usermodel.Row;
import org.apache.poi.ss.usermodel.Sheet;
import org.apache.poi.ss.util.CellRangeAddress;
import org.apache.poi.ss.util.CellUtil;
import org.apache.tika.parser.microsoft.OfficeParser.POIFSDocumentType;

/** Copies an Office 2003 file. A workbook is mended as {@link SheetMends} mends a newer one. */
final class OldOffice {
  private OldOffice() {}

  static void mend(Path file, Path copy, String name, Set<Note> notes) throws IOException {
    try (var parts = new POIFSFileSystem(file.toFile(), /* readOnly= */ true);
        OutputStream out = Files.newOutputStream(copy)) {
      switch (POIFSDocumentType.detectType(parts)) {
        case WORKBOOK -> mended(new HSSFWorkbook(parts), notes).write(out);
        case WORDDOCUMENT, POWERPOINT, ENCRYPTED -> {
          Files.copy(file, out);
          notes.add(Note.LOSSY_FORMAT);
        }
        default ->
            throw new IagentException(
                "{0} is not a Word, Excel or PowerPoint file.",
                "Use a command that knows its format.", name);
      }
    }
  }

  private static HSSFWorkbook mended(HSSFWorkbook book, Set<Note> notes) {
    boolean from1904 = book.getInternalWorkbook().isUsing1904DateWindowing();
    for (Sheet sheet : book) {
      int index = book.getSheetIndex(sheet);
      if (book.isSheetHidden(index) || book.isSheetVeryHidden(index)) {
        String start = Texts.cutEnd(sheet.getSheetName(), 21); // A name has room for 31 characters.
        book.getInternalWorkbook().setSheetName(index, start + " (hidden)");
      }
      for (HeaderFooter line : List.of(sheet.getHeader(), sheet.getFooter())) {
        // Codes such as &P stand for the page's number, and only in print.
        line.setLeft(HSSFHeader.stripFields(line.getLeft()));
        line.setCenter(HSSFHeader.stripFields(line.getCenter()));
        line.setRight(HSSFHeader.stripFields(line.getRight()));
      }
      for (Row row : sheet) {
        for (Cell cell : row) {
          Font font = book.getFontAt(cell.getCellStyle().getFontIndex());
          asText(cell, font.getFontName(), from1904);
          if (font.getStrikeout()) {
            notes.add(Note.STRUCK);
          }
        }
      }
      for (CellRangeAddress range : sheet.getMergedRegions()) {
        int column = range.getFirstColumn();
        Cell top = CellUtil.getCell(CellUtil.getRow(range.getFirstRow(), sheet), column);
        for (int row = range.getFirstRow() + 1; row <= range.getLastRow(); row++) {
          CellUtil.createCell(CellUtil.getRow(row, sheet), column, top.toString());
          notes.add(Note.MERGED);
        }
      }
    }
    return book;
  }

  private static void asText(Cell cell, String font, boolean from1904) {
    boolean isComputed = cell.getCellType() == CellType.FORMULA;
    CellType type = isComputed ? cell.getCachedFormulaResultType() : cell.getCellType();
    var style = cell.getCellStyle();
    String text =
        switch (type) {
          case NUMERIC ->
              CellValue.inFormat(style.getDataFormat(), style.getDataFormatString(), from1904)
                  .of(Double.toString(cell.getNumericCellValue()), isComputed);
          case BOOLEAN -> cell.getBooleanCellValue() ? "TRUE" : "FALSE";
          case ERROR -> "ERROR:" + FormulaError.forInt(cell.getErrorCellValue()).getString();
          default -> TextRuns.typed(cell.getStringCellValue(), font, font);
        };
    // A formula's result, once it is text, is what Tika reads.
    cell.setCellValue(text);
  }
}
