package dev.iagent.agent;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.util.CancelledException;
import dev.iagent.util.IagentException;
import dev.iagent.util.Parallel;
import dev.iagent.util.Spelling;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** The tools on offer. Every call gets a result, however wrong it is, so that a run can go on. */
public final class Toolbox implements CallContext.Offered {
  private static final int MAX_AT_ONCE = 8;
  private static final ToolResult CANCELLED =
      ToolResult.failed(
          Text.of("cancelled"), Text.of("The call was cancelled: the user interrupted the run."));
  private static final ToolResult CUT_SHORT =
      ToolResult.failed(
          Text.of("cut short"),
          Text.of(
              "The call was not run: the token limit cut its arguments short. Make a smaller call."));

  private final Map<String, Tool> tools = new LinkedHashMap<>();
  private final List<ToolSpec> specs;

  public Toolbox(Collection<Tool> tools) {
    this(tools, tools.stream().map(Tool::spec).toList());
  }

  private Toolbox(Collection<Tool> tools, List<ToolSpec> specs) {
    tools.forEach(tool -> this.tools.put(tool.spec().name(), tool));
    this.specs = specs;
  }

  /** What a model is told. */
  public List<ToolSpec> specs() {
    return specs;
  }

  /** Tells a model of only some tools. The rest still run, as a recording may call them. */
  public Toolbox telling(List<ToolSpec> some) {
    return new Toolbox(tools.values(), some);
  }

  @Override
  public List<String> names() {
    return List.copyOf(tools.keySet());
  }

  public Tool named(String name) {
    Tool tool = tools.get(name);
    if (tool == null) {
      Text all =
          Text.of(
              tools.isEmpty() ? "No tools are on offer." : "The tools are {0}.",
              String.join(", ", names()));
      throw new IagentException(
          Text.of("There is no tool named {0}.", Texts.cutEnd(name, 80)),
          Spelling.suggest(name, names(), all));
    }
    return tool;
  }

  /** Runs a call that the user typed. */
  public ToolResult runForUser(ToolCall call, RunContext context) {
    return run(call, 0, context, own -> attempt(new CallContext(call, own, null)));
  }

  @Override
  public ToolSpec specOf(String name) {
    return named(name).spec();
  }

  @Override
  public ToolResult runForModel(ToolCall call, RunContext context) {
    return run(call, 0, context, own -> attempt(new CallContext(call, own, this)));
  }

  /** Runs a reply's calls, and hands on their results in order. */
  void runCallsOf(Reply reply, RunContext context, Consumer<Message.Result> results) {
    List<ToolCall> calls = reply.message().calls();
    Function<Integer, Message.Result> runOne =
        index -> {
          ToolCall call = calls.get(index);
          boolean isCut = reply.cutShort() && index == calls.size() - 1;
          return new Message.Result(
              call,
              run(
                  call,
                  index + 1,
                  context,
                  own -> isCut ? CUT_SHORT : attempt(new CallContext(call, own, this))));
        };
    for (List<Integer> batch : batches(calls)) {
      if (batch.size() > 1) {
        context.emit(new Event.Together(batch.size()));
      }
      Parallel.map(batch, MAX_AT_ONCE, runOne).forEach(results);
    }
  }

  /** Neighbours that only read can run together; a call that changes anything runs alone. */
  private List<List<Integer>> batches(List<ToolCall> calls) {
    List<List<Integer>> batches = new ArrayList<>();
    boolean lastOnlyReads = false;
    for (int index = 0; index < calls.size(); index++) {
      Tool tool = tools.get(calls.get(index).name());
      boolean onlyReads = tool != null && tool.spec().readOnly();
      if (!(onlyReads && lastOnlyReads)) {
        batches.add(new ArrayList<>());
      }
      batches.get(batches.size() - 1).add(index);
      lastOnlyReads = onlyReads;
    }
    return batches;
  }

  private ToolResult run(
      ToolCall call, int place, RunContext context, Function<RunContext, ToolResult> work) {
    Tool tool = tools.get(call.name());
    return context.inSpan(
        new Event.CallStarted(call, tool == null ? null : tool.spec(), place),
        work,
        Event.CallFinished::new);
  }

  private ToolResult attempt(CallContext context) {
    ToolCall call = context.call();
    try {
      context.cancellation().throwIfCancelled();
      Tool tool = named(call.name());
      JsonNode arguments = ArgumentCheck.check(tool.spec(), call.arguments());
      return tool.call(arguments, context);
    } catch (CancelledException e) {
      return CANCELLED;
    } catch (IagentException e) {
      return failure(e);
    } catch (IOException e) {
      return failure(IagentException.couldNot(Text.of("run {0}", call.name()), e));
    } catch (RuntimeException e) {
      System.getLogger("dev.iagent").log(Level.ERROR, "A tool broke: " + call.name(), e);
      return failure(new IagentException("The tool broke: {0}.", "Try another way.", e));
    }
  }

  private static ToolResult failure(IagentException e) {
    return ToolResult.failed(Text.of("error"), e.text());
  }
}
