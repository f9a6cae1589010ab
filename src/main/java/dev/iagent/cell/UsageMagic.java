package dev.iagent.cell;

import dev.iagent.agent.Reply;
import dev.iagent.agent.Totals;
import dev.iagent.agent.Usage;
import dev.iagent.cell.render.Formats;
import dev.iagent.cell.render.Table;
import dev.iagent.grammar.Invocation;
import dev.iagent.session.Ledger;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.util.List;
import java.util.Map;

/** {@code %usage}. */
record UsageMagic(Ledger ledger) implements Magic {
  @Override
  public Declaration declaration() {
    return new Declaration(
        "%usage",
        "Shows the steps, tokens, cost and time so far, by model.", Takes.NOTHING, List.of());
  }

  @Override
  public void run(Invocation call, RunningCell cell) {
    Map<Ledger.Account, Totals> accounts = ledger.totals();
    if (accounts.isEmpty()) {
      cell.say("No model has been used yet: 0 tokens.");
      return;
    }
    var table =
        Table.of(
            Table.Column.text(Text.of("Model")),
            Table.Column.number(Text.of("Steps")),
            Table.Column.number(Text.of("Tokens in")),
            Table.Column.number(Text.of("Cached")),
            Table.Column.number(Text.of("Tokens out")),
            Table.Column.number(Text.of("Cost")),
            Table.Column.number(Text.of("Model time")),
            Table.Column.number(Text.of("Tool time")));
    accounts.forEach((account, totals) -> table.row(row(account, totals, cell)));
    cell.show(table);
  }

  private static String[] row(Ledger.Account account, Totals totals, RunningCell cell) {
    Usage usage = totals.usage();
    String cost =
        usage.dollars() == null ? cell.words("unknown") : Formats.dollars(usage.dollars());
    return new String[] {
      account.replayed()
          ? cell.words("{0} (replayed)", Reply.nameOf(account.model()))
          : account.model(),
      Texts.number(totals.steps()),
      Texts.number(usage.input()),
      Texts.number(usage.cachedInput()),
      Texts.number(usage.output()),
      account.replayed() ? cell.words("free") : cost,
      Formats.duration(totals.modelTime()),
      Formats.duration(totals.toolTime())
    };
  }
}
