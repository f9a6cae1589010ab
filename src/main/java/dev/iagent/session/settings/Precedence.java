package dev.iagent.session.settings;

import dev.iagent.model.http.ModelOptions;
import dev.iagent.model.http.ModelOptions.ExtraHeaders;
import dev.iagent.model.http.Preset;
import dev.iagent.model.local.LocalName;
import dev.iagent.util.IagentException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Decides which layer a setting comes from. The first that has it wins, except that an address, a
 * key, headers and a protocol stay with the model or server that they were written for.
 *
 * @param layers from the highest down
 */
record Precedence(List<Layer> layers) {

  Optional<Layer> winner(Setting setting) {
    return layers.stream()
        .filter(layer -> layer.has(setting) && applies(layer, setting))
        .findFirst();
  }

  Optional<String> value(Setting setting) {
    return winner(setting).flatMap(layer -> layer.value(setting));
  }

  /** The value, or else the default. A guard that is in doubt has its strictest value. */
  Optional<String> inEffect(Setting setting) {
    return Guard.of(setting)
        .filter(guard -> doubtAbout(guard).isPresent())
        .map(Guard::strictest)
        .or(() -> value(setting))
        .or(setting::defaultValue);
  }

  /** A variable that is not a setting, from the first layer that has it. */
  Optional<String> variable(String name) {
    return holderOf(name).flatMap(layer -> layer.variable(name));
  }

  Optional<Layer> holderOf(String variable) {
    return layers.stream().filter(layer -> layer.variable(variable).isPresent()).findFirst();
  }

  ModelOptions modelOptions(Function<String, Optional<String>> variables) {
    requireModelIsCertain();
    return new ModelOptions(
        value(Setting.MODEL).orElse(null),
        value(Setting.BASE_URL).orElse(null),
        value(Setting.API_KEY).orElse(null),
        value(Setting.PROTOCOL).orElse(null),
        value(Setting.TEMPERATURE).map(Double::valueOf).orElse(null),
        value(Setting.MAX_TOKENS).map(Integer::valueOf).orElse(null),
        value(Setting.THINKING).orElse(null),
        value(Setting.CONTEXT_WINDOW).map(Integer::valueOf).orElse(null),
        variables,
        value(Setting.HEADERS).map(ExtraHeaders::parse).orElse(Map.of()));
  }

  /** Throws if a fault in some layer may have dropped a guard. */
  void requireGuardsAreCertain() {
    for (Guard guard : Guard.values()) {
      Optional<IagentException> doubt = doubtAbout(guard);
      if (doubt.isPresent()) {
        throw new IagentException(
            "{0}",
            "No task runs until that is mended, since it may be meant to set {1}.",
            doubt.get().text(),
            guard.setting.key());
      }
    }
  }

  /** Throws if a fault in some layer could send a task to another model than was meant. */
  private void requireModelIsCertain() {
    layers.stream()
        .takeWhile(layer -> !layer.has(Setting.MODEL))
        .forEach(layer -> throwIfPresent(layer.breakage()));
    winner(Setting.MODEL).ifPresent(layer -> throwIfPresent(layer.breakage()));
    List.of(Setting.MODEL, Setting.BASE_URL, Setting.PROTOCOL).forEach(this::requireNotRefused);
    // With no address of its own, a vendor's variable or a prompt can still supply the key.
    if (winner(Setting.API_KEY).isEmpty()) {
      winner(Setting.BASE_URL).ifPresent(layer -> throwIfPresent(layer.refusal(Setting.API_KEY)));
    }
  }

  /**
   * The fault that leaves a guard's value unclear. A value from the folder does not override it.
   */
  private Optional<IagentException> doubtAbout(Guard guard) {
    return layers.stream()
        .takeWhile(layer -> !layer.has(guard.setting) || layer.owner == Layer.Owner.FOLDER)
        .flatMap(layer -> layer.refusal(guard.setting).stream())
        .findFirst();
  }

  /** Throws if the value that would have won was a bad one. */
  void requireNotRefused(Setting setting) {
    layers.stream()
        .filter(layer -> applies(layer, setting))
        .takeWhile(layer -> !layer.has(setting))
        .forEach(layer -> throwIfPresent(layer.refusal(setting)));
  }

  private boolean applies(Layer layer, Setting setting) {
    return switch (setting) {
      case BASE_URL -> !servesAnotherModel(layer) && !isBelowLocalModel(layer);
      case API_KEY, HEADERS, PROTOCOL -> from(layer).leadsToSameServerAs(this);
      case OTLP_HEADERS ->
          from(layer).value(Setting.OTLP_ENDPOINT).stream()
              .allMatch(url -> value(Setting.OTLP_ENDPOINT).equals(Optional.of(url)));
      default -> true;
    };
  }

  /** Whether a higher layer has chosen a provider's model in place of this layer's own. */
  private boolean servesAnotherModel(Layer layer) {
    return layer.has(Setting.MODEL)
        && !layer.value(Setting.MODEL).equals(value(Setting.MODEL))
        && provider().isPresent();
  }

  /** Whether a higher layer has chosen a local model, which no address is meant for. */
  private boolean isBelowLocalModel(Layer layer) {
    return value(Setting.MODEL).flatMap(LocalName::of).isPresent()
        && layers.indexOf(winner(Setting.MODEL).orElseThrow()) < layers.indexOf(layer);
  }

  /** The settings of this layer and those below it. */
  private Precedence from(Layer layer) {
    return new Precedence(layers.subList(layers.indexOf(layer), layers.size()));
  }

  private boolean leadsToSameServerAs(Precedence chosen) {
    if (server().isPresent()) {
      return server().equals(chosen.server());
    }
    // A bare model name suits any address, but may be another vendor's than the one now chosen.
    return value(Setting.MODEL).isEmpty()
        || chosen.value(Setting.BASE_URL).isPresent()
        || value(Setting.MODEL).equals(chosen.value(Setting.MODEL));
  }

  private Optional<String> server() {
    return value(Setting.BASE_URL).map(url -> url.replaceFirst("/+$", "")).or(this::provider);
  }

  private Optional<String> provider() {
    return value(Setting.MODEL)
        .map(model -> model.split("/", 2)[0].toLowerCase(Locale.ROOT))
        .filter(name -> Preset.all().stream().anyMatch(preset -> preset.name().equals(name)));
  }

  private static void throwIfPresent(Optional<IagentException> fault) {
    if (fault.isPresent()) {
      throw fault.get();
    }
  }
}
