package dev.iagent.front.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.front.cli.Checkup.Finding;
import dev.iagent.session.Session;
import dev.iagent.util.Json;
import dev.iagent.util.Text;
import dev.iagent.workspace.process.Commands;
import java.util.List;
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
      Commands commands = session.workbench().commands();
      List<Finding> findings =
          new Checkup(
                  session.settings(),
                  session.models(),
                  commands,
                  session.folderTools(),
                  session.trust())
              .findings();
      boolean ready = findings.stream().noneMatch(found -> found.status().equals("fail"));
      if (options.json) {
        options.voice().say("{0}", json(findings, ready));
      } else {
        findings.forEach(this::print);
      }
      return ready ? ExitCode.DONE : ExitCode.FAILED;
    }
  }

  private void print(Finding found) {
    String said = options.voice().words(Text.join("\n", List.of(found.detail(), found.remedy())));
    System.out.printf("%-6s%-12s%s%n", found.status(), found.name(), said.replace("\n", INDENT));
  }

  private static JsonNode json(List<Finding> findings, boolean ready) {
    ObjectNode json = Json.object().put("ready", ready);
    ObjectNode checks = json.putObject("checks");
    for (Finding found : findings) {
      ObjectNode check = checks.putObject(found.name()).put("status", found.status());
      check.put("detail", found.detail().english()).put("remedy", found.remedy().english());
    }
    return json;
  }
}
