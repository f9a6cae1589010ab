package dev.iagent.tool.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class ToolNamesTest {
  @Property(seed = "5", tries = 200)
  void namesAreLegalDistinctAndFree(@ForAll String server, @ForAll String tool) {
    var names = new ToolNames(Set.of("bash"), new HashMap<>());
    assertThat(Stream.of(tool, tool, tool, "bash", "bash").map(own -> names.claim(server, own)))
        .doesNotHaveDuplicates()
        .doesNotContain("bash")
        .allMatch(name -> name.matches("[A-Za-z_][\\w-]{0,63}"));
  }
}
