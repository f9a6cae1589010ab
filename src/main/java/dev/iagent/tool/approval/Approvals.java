package dev.iagent.tool.approval;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.CallContext;
import dev.iagent.agent.Event;
import dev.iagent.agent.FileChange;
import dev.iagent.agent.Tool;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import dev.iagent.tool.approval.Places.Hazard;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import dev.iagent.workspace.Workspace;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which calls need the user's approval, asks for it, and remembers "always". */
public final class Approvals {
  private static final Set<ToolSpec.Risk> NEVER_ASKED =
      Set.of(ToolSpec.Risk.READ_ONLY, ToolSpec.Risk.HARMLESS, ToolSpec.Risk.APPROVED);

  /** The values of the setting {@code approval}. */
  public enum Policy {
    RISKY,
    ALWAYS,
    NEVER
  }

  /** A program's stand-in for the person who is asked. */
  public interface Approver {
    /** {@code reason} completes "It …". */
    boolean allows(ToolCall call, String reason);
  }

  private record Kind(String tool, Text reason, Policy policy) {}

  private final CallRisks risks;
  private final Secrets secrets;
  private final Supplier<Policy> policy;
  private final BooleanSupplier sandboxHolds;
  private final Set<Kind> alwaysAllowed = ConcurrentHashMap.newKeySet();

  public Approvals(
      Workspace workspace,
      Path userHome,
      Supplier<Policy> policy,
      BooleanSupplier sandboxHolds,
      Secrets secrets) {
    this.secrets = secrets;
    this.risks = new CallRisks(new Places(workspace.root(), workspace::toCopy, userHome));
    this.policy = policy;
    this.sandboxHolds = sandboxHolds;
  }

  /** The tool, asking first when it must. */
  public Tool guard(Tool tool, @Nullable Approver approver) {
    return tool.around(
        (arguments, context) -> {
          boolean canAsk = approver != null || context.person().isPresent();
          Optional<Text> refusal =
              reasonToAsk(tool.spec(), arguments, context, canAsk)
                  .flatMap(reason -> refusal(reason, tool, arguments, context, approver));
          return refusal.isPresent()
              ? ToolResult.failed(Text.of("refused"), refusal.get())
              : tool.call(arguments, context);
        });
  }

  /** Whether a model's Python may open one of the user's files, whose path is in the arguments. */
  public boolean mayOpen(JsonNode arguments, CallContext context, @Nullable Approver approver) {
    ToolSpec spec = ToolSpec.named("open", "").required("path", "").build();
    Tool open = Tool.of(spec, (path, call) -> ToolResult.ok(Text.NONE, ""));
    Text reason = Text.of("opens a private file of yours");
    return policy.get() == Policy.NEVER
        || refusal(reason, open, arguments, context, approver).isEmpty();
  }

  private Optional<Text> refusal(
      Text reason,
      Tool tool,
      JsonNode arguments,
      CallContext context,
      @Nullable Approver approver) {
    var kind = new Kind(tool.spec().name(), reason, policy.get());
    if (alwaysAllowed.contains(kind)) {
      return Optional.empty();
    }
    if (approver == null) {
      return ask(kind, tool, arguments, context);
    }
    var call = new ToolCall(context.call().id(), kind.tool(), arguments.toString());
    return approver.allows(call, reason.english()) ? Optional.empty() : Optional.of(refused(""));
  }

  private Optional<Text> reasonToAsk(
      ToolSpec tool, JsonNode arguments, CallContext context, boolean canAsk) {
    if (NEVER_ASKED.contains(tool.risk()) || policy.get() == Policy.NEVER) {
      return Optional.empty();
    }
    boolean goesUnasked = tool.risk() == ToolSpec.Risk.MAYBE_DESTRUCTIVE && !canAsk;
    Optional<Hazard> risk = goesUnasked ? Optional.empty() : risks.of(tool, arguments);
    if (context.origin() == CallContext.Origin.USER) {
      risk = risk.filter(found -> found.ruinous() && !sandboxHolds.getAsBoolean());
    } else if (risk.isEmpty() && policy.get() == Policy.ALWAYS) {
      risk = Hazard.risky("can change things");
    }
    return risk.map(Hazard::reason);
  }

  /** Returns the refusal, if there is one. */
  private Optional<Text> ask(Kind kind, Tool tool, JsonNode arguments, CallContext context) {
    if (!context.person().isPresent()) {
      return Optional.of(
          Text.of(
              "The call was not run. It {0}, so the setting approval asks for the user's leave, and with allow_stdin off nobody can give it.",
              kind.reason()));
    }
    FileChange change = tool.preview(arguments, context).orElse(null);
    context.run().emit(new Event.ApprovalAsked(tool.spec(), kind.reason(), arguments, change));
    String subject = secrets.mask(arguments.path(tool.spec().mainParameter()).asText());
    Text prompt =
        Text.of(
            "Allow {0} {1}? yes, always (for this kind of call), or no and a reason: ",
            kind.tool(), Texts.cutEnd(subject.replaceAll("\\s+", " "), 50));
    Verdict verdict = Verdict.ask(context.person(), prompt);
    if (verdict.decision() == Verdict.Decision.REFUSED) {
      return Optional.of(refused(verdict.reason()));
    }
    if (verdict.decision() == Verdict.Decision.ALWAYS) {
      alwaysAllowed.add(kind);
    }
    context.run().emit(new Event.CallResumed(null));
    return Optional.empty();
  }

  private static Text refused(String why) {
    return Text.of(
        why.isEmpty() ? "The user refused this call." : "The user refused this call, and said: {0}",
        why);
  }

  /** Judges a call by what its tool declares. */
  record CallRisks(Places places) {
    // Python is not parsed, so only its most obvious harmful calls are found.
    private static final Pattern REMOVES_TREE = Pattern.compile("\\brmtree\\s*\\(");
    private static final Pattern RUNS_SHELL =
        Pattern.compile("\\b(?:os\\.(?:system|popen)|subprocess\\.\\w+)\\s*\\(([^)]*)");

    Optional<Hazard> of(ToolSpec tool, JsonNode arguments) {
      String main = arguments.path(tool.mainParameter()).asText();
      return switch (tool.risk()) {
        case TO_APPROVE -> Hazard.risky("is marked as needing approval");
        case DESTRUCTIVE -> Hazard.risky("can destroy data");
        case MAYBE_DESTRUCTIVE -> Hazard.risky("may destroy data");
        // File tools refuse a path outside the workspace, so there is no point in asking about one.
        case WRITES_FILE -> places.isInside(main) ? places.ofWriting(main) : Optional.empty();
        default -> ofCode(tool.language(), main);
      };
    }

    private Optional<Hazard> ofCode(String language, String code) {
      return switch (language) {
        case "bash" -> new ShellRisks(places).of(code);
        case "python" -> ofPython(code);
        default -> Optional.empty();
      };
    }

    private Optional<Hazard> ofPython(String code) {
      Stream<Optional<Hazard>> commands =
          RUNS_SHELL
              .matcher(code)
              .results()
              .map(call -> call.group(1).replaceAll("\\bf?[\"']|[\"'\\[\\],]", " "))
              .map(new ShellRisks(places)::of);
      Optional<Hazard> tree =
          REMOVES_TREE.matcher(code).find()
              ? Hazard.risky("deletes whole folders")
              : Optional.empty();
      return Hazard.all(Stream.concat(Stream.of(tree), commands));
    }
  }
}
