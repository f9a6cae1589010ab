package dev.iagent.front.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.session.Session;
import dev.iagent.util.Json;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code iagent doctor}. */
@Command(name = "doctor", description = "Checks the set-up, without a request to any model.")
final class DoctorCommand implements Callable<Integer> {
  private static final String INDENT = "\n" + " ".repeat(18);

  @Mixin SessionOptions options = new SessionOptions();

  @Override
  public Integer call() {
    try (Session session = options.open()) {
      Map<String, Checkup.Finding> findings =
          new Checkup(session, session.workbench().commands()).findings();
      boolean ready =
          findings.values().stream().noneMatch(f -> f.status() == Checkup.Finding.Status.FAIL);
      String report = options.json ? json(findings, ready) : text(findings);
      System.out.println(TextScreen.harmless(session.secrets().mask(report)));
      return ready ? ExitCode.DONE : ExitCode.FAILED;
    }
  }

  private static String text(Map<String, Checkup.Finding> findings) {
    var text = new StringJoiner("\n");
    findings.forEach(
        (name, finding) -> {
          String said = (finding.detail() + "\n" + finding.remedy()).strip();
          text.add("%-6s%-12s%s".formatted(status(finding), name, said.replace("\n", INDENT)));
        });
    return text.toString();
  }

  private static String json(Map<String, Checkup.Finding> findings, boolean ready) {
    ObjectNode json = Json.object().put("ready", ready);
    ObjectNode checks = json.putObject("checks");
    for (var named : findings.entrySet()) {
      Checkup.Finding finding = named.getValue();
      ObjectNode check = checks.putObject(named.getKey()).put("status", status(finding));
      check.put("detail", finding.detail()).put("remedy", finding.remedy());
    }
    return json.toString();
  }

  private static String status(Checkup.Finding finding) {
    return finding.status().name().toLowerCase(Locale.ROOT);
  }
}
