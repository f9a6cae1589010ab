package dev.iagent.model.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LocalEmbedderTest {
  @ParameterizedTest
  @CsvSource({
    "Linux, amd64, 1.26.0",
    "Linux, aarch64, 1.26.0",
    "Mac OS X, aarch64, 1.26.0",
    "Mac OS X, x86_64, 1.20.0",
    "Windows 11, amd64, 1.20.0"
  })
  void eachComputerGetsARuntimeThatHasItsLibrary(String system, String processor, String version) {
    assertThat(LocalEmbedder.runtimeFor(system, processor)).endsWith(":onnxruntime:" + version);
  }

  @ParameterizedTest
  @CsvSource({"Windows 11, aarch64", "Linux, riscv64", "FreeBSD, amd64"})
  void anyOtherIsNamed(String system, String processor) {
    assertThatThrownBy(() -> LocalEmbedder.runtimeFor(system, processor))
        .hasMessageContaining(system + " (" + processor + ")");
  }

  @Test
  void aLibraryThatDoesNotLinkIsBlamedOnJavaAndNotOnTheWeights() {
    Path weights = Path.of("model.onnx");
    assertThat(LocalEmbedder.failure(new UnsatisfiedLinkError("dll"), weights).text().english())
        .contains(System.getProperty("java.home"))
        .doesNotContain("Delete");
    assertThat(LocalEmbedder.failure(new IOException("cut"), weights).text().english())
        .contains("Delete model.onnx");
  }
}
