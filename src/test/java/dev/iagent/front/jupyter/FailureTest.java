package dev.iagent.front.jupyter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.util.Language;
import java.util.List;
import org.junit.jupiter.api.Test;

class FailureTest {
  @Test
  void anUnexpectedFailureShowsNeitherItsMessageNorItsTrace() {
    var output = Failure.output(new StackOverflowError("sk-could-be-a-key"), Language.EN);
    assertThat(output.get("ename")).isEqualTo("InternalError");
    assertThat(output.get("traceback")).isEqualTo(List.of(output.get("evalue")));
    assertThat(output.toString()).contains("StackOverflowError").doesNotContain("sk-could");
  }
}
