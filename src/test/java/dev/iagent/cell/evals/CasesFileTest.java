package dev.iagent.cell.evals;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.util.Cancellation;
import dev.iagent.util.Text;
import dev.iagent.workspace.documents.OfficeFiles;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CasesFileTest {
  @TempDir Path folder;
  private final List<Text> warnings = new ArrayList<>();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      q,n/a,1/b,2/Total,3 | row 3 may be a total
      q,n/甲,1/乙,2/合计,3 | row 3 may be a total
      q,n/a,1/b,2/c,4/,7 | row 4 may be a total
      q,n/,kg/a,1/b,2 | row 1 may hold units
      q;n/a;900.899/b;12 | the dot in 900.899
      Week 1/q,n/a,1 | the header is taken to be `q,n`
      1,2/3,4 | the header is taken to be `1,2`
      """)
  void aDoubtIsNamed(String lines, String doubt) throws IOException {
    read(lines, "UTF-8");
    assertThat(warnings).singleElement().asString().contains(doubt);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      q/Hello, world/Yes, please | Hello, world
      q/1,5/2,5 | 1,5
      q/a,b/c/d/e | a,b
      q,n/a,900.899/b,0.5 | a
      """)
  void aPlainTableIsReadInSilence(String lines, String first) throws IOException {
    assertThat(read(lines, "UTF-8").get(0).path("q").asText()).isEqualTo(first);
    assertThat(warnings).isEmpty();
  }

  @Test
  void anAssumedEncodingIsNamed() throws IOException {
    assertThat(read("q,city/Li,北京", "GBK").get(0).path("city").asText()).isEqualTo("北京");
    assertThat(warnings).singleElement().asString().contains("GB18030");
  }

  @Test
  void aSheetsValuesArriveAsWritten() throws IOException {
    String sheet =
        """
        <sheetData><row><c t='str'><v>q</v></c></row><row><c><v>1.23456785E7</v></c></row>
        <row><c><v>5.0E-4</v></c></row><row><c s='1'><v>7</v></c></row>
        <row><c t='str'><v>a, "b"
        c</v></c></row></sheetData><headerFooter><oddFooter>Draft</oddFooter></headerFooter>
        """;
    assertThat(read(OfficeFiles.workbook(sheet, "000").save(folder.resolve("f"))))
        .extracting(row -> row.path("q").asText())
        .containsExactly("12345678.5", "0.0005", "007", "a, \"b\"\nc");
  }

  @Test
  void aCellBesideASheetsOnlyColumnIsNotJoinedToIt() throws IOException {
    String sheet =
        "<sheetData><row><c t='str'><v>q</v></c></row><row><c><v>1</v></c><c><v>5</v></c></row></sheetData>";
    Path file = OfficeFiles.workbook(sheet).save(folder.resolve("f"));
    assertThatThrownBy(() -> read(file)).hasMessageContaining("more values than the header");
  }

  private List<ObjectNode> read(String lines, String encoding) throws IOException {
    return read(
        Files.writeString(
            folder.resolve("f"), lines.replace('/', '\n'), Charset.forName(encoding)));
  }

  private List<ObjectNode> read(Path file) {
    return Cases.read(file, "f", warnings::add, new Cancellation());
  }
}
