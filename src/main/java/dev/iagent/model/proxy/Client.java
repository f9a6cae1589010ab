package dev.iagent.model.proxy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * The code at the other end of a connection to the gateway.
 *
 * @param model answers its request to a model, as {@code Gateway.serve} does
 * @param isUsers whether the code that is now running is the user's, and not a model's
 * @param notice tells the user, and not the code
 * @param onMiss hears of each page that a recording should have had, as code may hide the error
 */
public record Client(
    BiConsumer<JsonNode, Consumer<JsonNode>> model,
    BooleanSupplier isUsers,
    Consumer<Text> notice,
    Consumer<IagentException> onMiss) {}
