package dev.iagent.session.tracing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.util.Json;
import java.io.IOException;
import java.util.Base64;
import org.junit.jupiter.api.Test;

class ProtobufTest {
  /** The bytes are what Python's opentelemetry-proto writes for the same document. */
  @Test
  void everyFieldIsWrittenAsOpenTelemetrysOwnLibraryWritesIt() throws IOException {
    String json =
        """
        {"resourceSpans": [{
          "resource": {"attributes": [{"key": "s", "value": {"stringValue": "茶"}}]},
          "scopeSpans": [{"scope": {"name": "i"}, "spans": [{
            "traceId": "01ff", "spanId": "02", "parentSpanId": "03", "name": "n", "kind": 3,
            "startTimeUnixNano": "1767225600000000001", "endTimeUnixNano": "1767225600000000002",
            "attributes": [
              {"key": "b", "value": {"boolValue": true}},
              {"key": "i", "value": {"intValue": "300"}},
              {"key": "a", "value": {"arrayValue": {"values": [{"stringValue": "stop"}]}}}],
            "links": [{"traceId": "04", "spanId": "05"}],
            "status": {"message": "m", "code": 2}}], "schemaUrl": "u"}]}]}
        """;
    String base64 =
        """
        Cm4KDAoKCgFzEgUKA+iMthJeCgMKAWkSVAoCAf8SAQIiAQMqAW4wAzkBAPrtUXKGGEECAPrtUXKG
        GEoHCgFiEgIQAUoICgFpEgMYrAJKDwoBYRIKKggKBgoEc3RvcGoGCgEEEgEFegUSAW0YAhoBdQ==
        """;
    assertThat(Protobuf.of(Json.parse(json)).toByteArray())
        .isEqualTo(Base64.getMimeDecoder().decode(base64));
  }
}
