package dev.iagent.util;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/**
 * Marks a parameter as the template of a {@link Text}. Its argument is a constant, so that a test
 * can list all that iagent says, and compare the list with each translation.
 */
@Target(ElementType.PARAMETER)
public @interface Template {}
