package dev.iagent.cell.render;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.iagent.util.Json;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DataViewTest {
  private static Block draw(String singleQuoted) throws JsonProcessingException {
    return DataView.draw(Json.parse(singleQuoted.replace('\'', '"')), FakeScreen.viewer());
  }

  @Test
  void flatRecordsAreATable() throws JsonProcessingException {
    String rows = "[{'city':'<b>','n':5},{'n':120,'ok':true}]";
    assertThat(draw(rows).text()).isEqualTo("city    n  ok\n<b>     5\n      120  true");
    assertThat(draw(rows).html().markup()).contains("<table", "&lt;b&gt;").doesNotContain("<b>");
    assertThat(draw("{'cities':" + rows + "}").text()).isEqualTo("cities\n" + draw(rows).text());
  }

  @Test
  void allElseIsColouredJson() throws JsonProcessingException {
    assertThat(draw("{'a':[1,'北京'],'b':{}}").text())
        .isEqualTo("{\n  \"a\": [\n    1,\n    \"北京\"\n  ],\n  \"b\": {}\n}");
    assertThat(draw("[7]").html().markup()).contains(Accent.AMBER.text().of("7").markup());
    for (String json :
        List.of("[]", "[{}]", "null", "[{'a':[1]}]", "[{'a':1},2]", "{'a':[{'b':1}],'c':2}")) {
      assertThat(draw(json).html().markup()).doesNotContain("<table");
      assertThat(draw(json).text().replaceAll("\\s", "")).isEqualTo(json.replace('\'', '"'));
    }
  }

  @Test
  void largeValuesAreCutAndSaySo() throws JsonProcessingException {
    var row = Json.object();
    IntStream.range(0, 25).forEach(i -> row.put("f" + i, i));
    assertThat(
            DataView.draw(Json.array().addAll(Collections.nCopies(130, row)), FakeScreen.viewer())
                .text())
        .contains("30 more rows", "5 more columns")
        .hasLineCount(103);
    assertThat(draw("[" + "1,".repeat(997) + "1]").text()).contains("700 more lines");
    assertThat(draw("[{'a':'" + "x".repeat(9_000) + "'}]").text()).hasSizeLessThan(600);
  }
}
