package dev.iagent.workspace.tables;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class DataTablePropertiesTest {
  @Property(seed = "15", tries = 300)
  void rowsComeBackAsTheyWereWritten(
      @ForAll("rows") List<List<String>> rows, @ForAll boolean hasTitle) {
    String text =
        rows.stream()
            .map(DataTable::line)
            .collect(
                Collectors.joining("\n", (hasTitle ? "Week one,,\n\n" : "") + "a,b,c\n", "\n"));

    List<List<String>> read = new ArrayList<>();
    DataTable table = DataTable.parse(text, read).orElseThrow();

    assertThat(table.header()).containsExactly("a", "b", "c");
    assertThat(read).isEqualTo(rows);
  }

  @Provide
  Arbitrary<List<List<String>>> rows() {
    return Arbitraries.strings()
        .withChars("x好,;\t\"\n|")
        .ofMaxLength(6)
        .map(cell -> "x" + cell + "x")
        .list()
        .ofSize(3)
        .list()
        .ofMinSize(1)
        .ofMaxSize(8);
  }
}
