package dev.iagent.model.http;

/** A way in which a provider or a family of models differs. presets.json says who has which. */
enum Quirk {
  /** Works without a key. */
  KEYLESS,
  /** Its base URL variable is how people point programs at any Chat Completions server. */
  STANDS_FOR_ANY_SERVER,
  /** Refuses an assistant turn that has no reasoning field. */
  WANTS_REASONING,
  /** Refuses a call that has no thought signature. */
  WANTS_SIGNATURES,
  /** Gives the price of a reply, in dollars, with its token counts. */
  REPORTS_COST,
  /** Says nothing when the conversation does not fit, and reads only its end. */
  DROPS_OLD_MESSAGES,
  /** Samples at 1.0, and not as the model's own values say, unless a request gives them. */
  FORGETS_SAMPLING,
  /** Caches a prompt only if asked to. */
  CACHES_ON_REQUEST,
  /** Takes a request to cache in Chat Completions too. */
  PASSES_ON_CACHING,
  /** Refuses its own thinking once anything before it has changed; see {@link Fingerprint}. */
  BINDS_THINKING,
  /** Is sent no images. */
  TEXT_ONLY,
  /** Cannot stop thinking, so "off" means its lowest effort. */
  ALWAYS_THINKS,
  /** In Messages, its least is to think only between calls. */
  THINKS_BETWEEN_TOOLS,
  /** Refuses or ignores a temperature. */
  FIXED_TEMPERATURE,
  /** Refuses a temperature unless thinking is off. */
  REASONING_FIXES_TEMPERATURE,
  /** Takes a number of thinking tokens instead of an effort. */
  THINKS_ON_A_BUDGET,
  /** Refuses to be made to call a tool. */
  NEVER_FORCED,
  /** Can be made to call a tool only while it does not think. */
  FORCED_WITHOUT_THINKING,
  /** Takes tool_choice, and may not heed it. */
  IGNORES_TOOL_CHOICE,
  /** Holds a reply to being a JSON object, and refuses a schema. */
  JSON_WITHOUT_SCHEMA,
  /** Takes only call ids of nine letters and digits, and no user message right after a result. */
  STRICT_TURNS
}
