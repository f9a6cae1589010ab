package dev.iagent.session;

import dev.iagent.agent.CallContext;
import dev.iagent.agent.Person;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.ToolCall;
import dev.iagent.tool.interpreters.Definitions;
import dev.iagent.tool.interpreters.Interpreter;
import dev.iagent.util.Text;
import java.util.LinkedHashMap;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** What cells have left in Python and Java, to be given to the interpreters of other workspaces. */
public record InterpreterCopies(
    Workbench from,
    Optional<Interpreter.Copy> python,
    Optional<Interpreter.Copy> java,
    Set<String> without) {
  /** Copies them for runs that are offered some tools, {@code without} some variables. */
  public static InterpreterCopies of(
      Workbench from, Set<String> offered, Set<String> without, RunContext context) {
    Optional<Interpreter.Copy> python =
        from.interpreters().python().copy(offered, without, unseen(context));
    Optional<Interpreter.Copy> java =
        from.interpreters().java().copy(offered, without, unseen(context));
    Stream.concat(python.stream(), java.stream())
        .flatMap(copy -> copy.remarks().lines())
        .forEach(remark -> context.notice(Text.verbatim(remark)));
    return new InterpreterCopies(from, python, java, without);
  }

  public void giveTo(Workbench to, RunContext context) {
    python.ifPresent(copy -> give(copy, Interpreters::python, to, context));
    java.ifPresent(copy -> give(copy, Interpreters::java, to, context));
    // The copy of a Java cell declares what has been removed since, too.
    Definitions own = to.interpreters().definitions();
    own.names().stream()
        .filter(name -> !from.interpreters().definitions().names().contains(name))
        .forEach(own::remove);
  }

  private void give(
      Interpreter.Copy copy,
      Function<Interpreters, Interpreter> which,
      Workbench to,
      RunContext context) {
    var shapes = new LinkedHashMap<>(copy.shapes());
    shapes.keySet().removeAll(without);
    String moved = to.workspace().fromOriginal().moveIn(copy.code());
    which.apply(to.interpreters()).inherit(new Interpreter.Copy(moved, "", shapes));
    if (which.apply(from.interpreters()).hasDefinitions()) {
      which.apply(to.interpreters()).restoreInherited(unseen(context));
    }
  }

  private static CallContext unseen(RunContext context) {
    return new CallContext(
        new ToolCall("", "", ""),
        new RunContext(event -> {}, Person.NOBODY, context.cancellation()),
        null);
  }
}
