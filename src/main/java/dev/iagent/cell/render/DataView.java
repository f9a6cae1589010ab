package dev.iagent.cell.render;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.iagent.cell.render.Table.Column;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;

/** A JSON value: a table if it is a list of flat records, and else coloured JSON. */
final class DataView {
  private static final int MAX_ROWS = 100;
  private static final int MAX_COLUMNS = 20;
  private static final int MAX_CELL_LENGTH = 500;

  private DataView() {}

  static Block draw(JsonNode value, Viewer viewer) {
    if (value.isObject() && value.size() == 1) {
      var field = value.properties().iterator().next();
      if (isTable(field.getValue())) {
        Block title = Block.of(Style.BOLD, shortened(field.getKey())).inside(Style.INSET);
        return Block.stack(title, table(field.getValue(), viewer));
      }
    }
    return isTable(value) ? table(value, viewer) : Listing.draw(indented(value), "json", viewer);
  }

  private static boolean isTable(JsonNode value) {
    return value.isArray() && !value.isEmpty() && value.valueStream().allMatch(DataView::isFlat);
  }

  private static boolean isFlat(JsonNode row) {
    return row.isObject() && !row.isEmpty() && row.valueStream().allMatch(JsonNode::isValueNode);
  }

  private static Block table(JsonNode array, Viewer viewer) {
    List<JsonNode> rows = array.valueStream().limit(MAX_ROWS).toList();
    List<String> fields =
        rows.stream().flatMap(JsonNode::propertyStream).map(Map.Entry::getKey).distinct().toList();
    List<String> shown = fields.stream().limit(MAX_COLUMNS).toList();
    Table table = Table.of(shown.stream().map(field -> column(field, rows)).toArray(Column[]::new));
    for (JsonNode row : rows) {
      table.row(
          shown.stream().map(field -> shortened(row.path(field).asText())).toArray(String[]::new));
    }
    return Block.stack(
        table.block(Style.TABLE, viewer).inside(Style.INSET),
        Layout.more(array.size() - rows.size(), "… {#0} more row(s)", viewer),
        Layout.more(fields.size() - shown.size(), "… {#0} more column(s)", viewer));
  }

  private static Column column(String field, List<JsonNode> rows) {
    boolean numeric =
        rows.stream().allMatch(row -> !row.hasNonNull(field) || row.path(field).isNumber());
    return numeric
        ? Column.number(Text.verbatim(shortened(field)))
        : Column.text(Text.verbatim(shortened(field)));
  }

  private static String shortened(String text) {
    return Texts.cutEnd(text, MAX_CELL_LENGTH);
  }

  private static String indented(JsonNode value) {
    var indenter = new DefaultIndenter("  ", "\n");
    Separators separators =
        Separators.createDefaultInstance()
            .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
            .withObjectEmptySeparator("")
            .withArrayEmptySeparator("");
    var printer =
        new DefaultPrettyPrinter(separators)
            .withObjectIndenter(indenter)
            .withArrayIndenter(indenter);
    try {
      return new ObjectMapper().writer(printer).writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
