import dev.iagent.Agent;
import dev.iagent.AgentListener;
import dev.iagent.AgentResult;
import dev.iagent.AgentTool;
import java.nio.file.Path;

/** Run with: java -cp target/iagent.jar examples/WeatherAgent.java */
public final class WeatherAgent {
  private static final String CITY_SCHEMA =
      """
      {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
      """;

  private WeatherAgent() {}

  public static void main(String[] args) {
    AgentTool weather =
        AgentTool.of(
            "get_weather",
            "Get the weather in a city.",
            CITY_SCHEMA,
            arguments -> "It is sunny in " + arguments.get("city") + " (made-up data).");
    AgentListener printCalls =
        new AgentListener() {
          @Override
          public void onCall(String tool, String arguments) {
            System.out.println("Calling " + tool + " " + arguments);
          }
        };

    // The model and its key come from the environment, or from .env in the workspace.
    try (Agent agent =
        Agent.builder()
            .name("forecaster")
            .instructions("Answer in one sentence.")
            .workspace(Path.of("."))
            .tools("calculator")
            .tool(weather)
            .maxSteps(5)
            .listener(printCalls)
            .build()) {
      AgentResult result = agent.run("Do I need an umbrella in Chengdu?");
      System.out.println(result.answer() + " (" + result.steps() + " steps)");
    }
  }
}
