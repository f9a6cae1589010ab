package dev.iagent.model.http;

import dev.iagent.util.IagentException;

/**
 * A key, and the variable or setting that it comes from.
 *
 * @param value empty if unset
 */
record ApiKey(String name, String value) {
  static final String SETTING = "api_key (IAGENT_API_KEY)";

  boolean isSet() {
    return !value.isEmpty();
  }

  void checkCharacters() {
    if (!value.chars().allMatch(c -> c >= ' ' && c <= '~')) {
      throw new IagentException(
          "The key in {0} holds a line break or a character that is not ASCII.",
          "Copy the key again, with nothing around it.", name);
    }
  }

  @Override
  public String toString() {
    return name;
  }
}
