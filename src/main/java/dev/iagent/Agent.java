package dev.iagent;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.Hook;
import dev.iagent.agent.Tool;
import dev.iagent.session.AgentDefinition;
import dev.iagent.session.Program;
import dev.iagent.session.ToolChoice;
import dev.iagent.session.data.AnswerSchema;
import dev.iagent.tool.approval.Approvals;
import dev.iagent.tool.methods.MethodTool;
import dev.iagent.tool.methods.TypeSchemas;
import dev.iagent.util.Cancellation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An agent, with the kernel's tools, settings and safeguards, and a conversation of its own.
 *
 * <pre>{@code
 * try (Agent agent = Agent.builder().model("deepseek").workspace(Path.of("demo")).build()) {
 *   System.out.println(agent.run("Write hello.py and run it.").answer());
 * }
 * }</pre>
 *
 * <p>Any thread may use it. Tasks run one at a time. A call that needs approval is refused, unless
 * there is an {@link Builder#approver} or the setting {@code approval} is {@code never}.
 */
public final class Agent implements AutoCloseable {
  private final ProgramRunner runner;

  private Agent(ProgramRunner runner) {
    this.runner = runner;
  }

  /** Starts to describe an agent. What is left unsaid comes from the settings. */
  public static Builder builder() {
    JacksonVersion.require();
    return new Builder();
  }

  /**
   * Runs a task to its end.
   *
   * @throws AgentException if it cannot finish, as with no key or at the step limit
   */
  public AgentResult run(String task) {
    return runner.run(task, null, new Cancellation());
  }

  /**
   * Runs a task whose answer is a value of a type, such as a record. A wrong one is sent back, up
   * to twice.
   */
  @SuppressWarnings("unchecked") // Class.cast would refuse int.class.
  public <T> T run(String task, Class<T> type) {
    return runner.get(
        () -> {
          var schema = AnswerSchema.parse(TypeSchemas.of(type).toString(), type.getSimpleName());
          JsonNode answer = schema.value(runner.run(task, schema, new Cancellation()).answer());
          return (T) Objects.requireNonNull(MethodTool.convert("the answer", answer, type));
        });
  }

  /**
   * Sends the model one prompt, with no instructions, conversation or tools, and gives its text.
   */
  public String ask(String prompt) {
    return ask(List.of(AgentMessage.user(prompt)), List.of()).text();
  }

  /** Sends the model one request, which holds just what you give. No tool is run. */
  public AgentMessage ask(List<AgentMessage> messages, List<AgentTool> tools) {
    return AgentMessage.of(runner.ask(Adapters.request(messages, tools)).message());
  }

  /** Runs a task on another thread. Cancelling the future stops the task. */
  public CompletableFuture<AgentResult> runAsync(String task) {
    var cancellation = new Cancellation();
    var result =
        CompletableFuture.supplyAsync(
            () -> runner.run(task, null, cancellation), job -> new Thread(job, "iagent").start());
    var unused = result.whenComplete((answer, failure) -> cancellation.cancel());
    return result;
  }

  /** The tools on offer: each one's description, by its name. */
  public Map<String, String> tools() {
    Map<String, String> tools = new LinkedHashMap<>();
    runner.tools().forEach(tool -> tools.put(tool.name(), tool.description()));
    return Collections.unmodifiableMap(tools);
  }

  /** The conversation so far, oldest first, with what a running task has added. */
  public List<AgentMessage> history() {
    return runner.turns().stream()
        .flatMap(turn -> turn.messages().stream())
        .map(AgentMessage::of)
        .toList();
  }

  /** Writes the conversation to a file, as {@code %history --save} does. */
  public void saveHistory(Path file) {
    runner.perform(() -> runner.saveHistory(file));
  }

  /** Replaces the conversation with one that an agent of the same name has saved. */
  public void loadHistory(Path file) {
    runner.perform(() -> runner.loadHistory(file));
  }

  /** Forgets the conversation. Notes and files stay. */
  public void clear() {
    runner.clear();
  }

  /** Stops any task, and ends the processes and servers that the agent started. */
  @Override
  public void close() {
    runner.close();
  }

  /** Describes an agent. */
  public static final class Builder {
    private final Map<String, String> settings = new LinkedHashMap<>();
    private final List<AgentTool> ownTools = new ArrayList<>();
    private final List<Hook> before = new ArrayList<>();
    private final List<Hook> after = new ArrayList<>();
    private Approvals.@Nullable Approver approver;
    private Program.@Nullable OwnModel ownModel;
    private @Nullable Path recording;
    private @Nullable Path replay;
    private String name = AgentDefinition.MAIN.name();
    private String instructions = "";
    private Path workspace = Path.of("");
    private @Nullable List<String> chosenTools;
    private AgentListener listener = new AgentListener() {};

    private Builder() {}

    /** Names the agent, in its log. */
    public Builder name(String name) {
      this.name = name;
      return this;
    }

    /** Chooses the model, as {@code provider/model} or a provider's name. */
    public Builder model(String model) {
      return setting("model", model);
    }

    /** Has a model of your own answer, in place of any that the settings name. */
    public Builder model(AgentModel model) {
      this.ownModel = Adapters.model(model);
      return this;
    }

    /** Writes the model's replies to a file, as {@code %record} does. */
    public Builder record(Path file) {
      this.recording = file;
      return this;
    }

    /**
     * Plays the model's replies from a recording, so that no key is needed. No model is ever asked.
     */
    public Builder replay(Path file) {
      this.replay = file;
      return this;
    }

    /** Gives the agent standing instructions. */
    public Builder instructions(String instructions) {
      this.instructions = instructions;
      return this;
    }

    /**
     * Sets the folder that tools work in, which is made if need be. {@code .env}, {@code
     * iagent.yaml}, {@code mcp.json} and {@code skills/} are read from it. The default is the
     * current folder.
     */
    public Builder workspace(Path folder) {
      this.workspace = folder;
      return this;
    }

    /** Offers only the named tools, and those given to {@link #tool}. The default is all. */
    public Builder tools(String... names) {
      this.chosenTools = List.of(names);
      return this;
    }

    /** Adds a tool of your own. It replaces a built-in tool of the same name. */
    public Builder tool(AgentTool tool) {
      ownTools.add(tool);
      return this;
    }

    /** Adds a tool for each of an object's methods under {@link ToolMethod}. */
    public Builder toolsOf(Object target) {
      ownTools.addAll(AgentTool.allOf(target));
      return this;
    }

    /**
     * Has a function decide each call that needs approval. It is told why, as in "can destroy
     * data".
     */
    public Builder approver(BiPredicate<AgentCall, String> approver) {
      this.approver = (call, reason) -> approver.test(new AgentCall(call), reason);
      return this;
    }

    /**
     * Adds a hook that runs before each call and its approval. Text that it returns, or an
     * exception, refuses the call.
     */
    public Builder beforeTool(Function<AgentCall, @Nullable String> hook) {
      before.add(Adapters.hook("beforeTool", (call, unused) -> hook.apply(call)));
      return this;
    }

    /**
     * Adds a hook that is given each call and its result's text. Text that it returns replaces
     * that.
     */
    public Builder afterTool(BiFunction<AgentCall, String, @Nullable String> hook) {
      after.add(Adapters.hook("afterTool", hook));
      return this;
    }

    /** Limits how many times a task may ask the model. */
    public Builder maxSteps(int maxSteps) {
      return setting("max_steps", Integer.toString(maxSteps));
    }

    /** Sets any setting, as {@code %config} does. */
    public Builder setting(String name, String value) {
      settings.put(name, value);
      return this;
    }

    /** Has a listener told of each step. */
    public Builder listener(AgentListener listener) {
      this.listener = listener;
      return this;
    }

    /**
     * Makes the agent. Nothing is started until it is used.
     *
     * @throws AgentException if a setting, a tool or the workspace is wrong
     */
    public Agent build() {
      List<Tool> own = ownTools.stream().map(AgentTool::internal).toList();
      List<String> ownNames = own.stream().map(tool -> tool.spec().name()).toList();
      for (String ownName : ownNames) {
        if (Collections.frequency(ownNames, ownName) > 1) {
          throw new AgentException(
              "There is already a tool named " + ownName + ". Choose another name.");
        }
      }
      var program = new Program(own, List.copyOf(before), List.copyOf(after), approver, ownModel);
      var definition = new AgentDefinition(name, instructions, null, toolChoice(ownNames));
      var runner = new ProgramRunner(workspace, program, definition, listener);
      runner.perform(() -> runner.configure(settings, replay, recording));
      return new Agent(runner);
    }

    private ToolChoice toolChoice(List<String> own) {
      if (chosenTools == null) {
        return ToolChoice.USUAL;
      }
      String all = Stream.concat(chosenTools.stream(), own.stream()).collect(joining(","));
      return ToolChoice.parse(all.isEmpty() ? ToolChoice.NONE : all);
    }
  }
}
