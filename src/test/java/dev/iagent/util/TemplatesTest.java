package dev.iagent.util;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.VariableElement;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Compares every template in the code with the Chinese file. The compiler finds them. */
class TemplatesTest {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{#?(\\d+)}");
  private static final JsonNode CHINESE = Json.resource(Language.class, "zh.json");
  private static final Set<String> TEMPLATES = new TreeSet<>();
  private static final List<String> FAULTS = new ArrayList<>();

  @BeforeAll
  static void readTheCode() throws IOException {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, UTF_8);
        Stream<Path> tree = Files.walk(Path.of("src/main/java"))) {
      var task =
          (JavacTask)
              compiler.getTask(
                  null,
                  files,
                  null,
                  List.of("-proc:none", "-classpath", System.getProperty("java.class.path")),
                  null,
                  files.getJavaFileObjectsFromPaths(tree.filter(Files::isRegularFile).toList()));
      Iterable<? extends CompilationUnitTree> units = task.parse();
      task.analyze();
      units.forEach(unit -> new Finder(Trees.instance(task)).scan(unit, null));
    }
  }

  @Test
  void eachTemplateIsAConstantAndGetsItsArguments() {
    assertThat(FAULTS).isEmpty();
  }

  @Test
  void theChineseFileHasExactlyThoseTemplates() {
    Set<String> translated =
        CHINESE.propertyStream().map(Map.Entry::getKey).collect(Collectors.toSet());

    assertThat(TEMPLATES)
        .filteredOn(template -> !translated.contains(template))
        .as("Not in zh.json")
        .isEmpty();
    assertThat(translated)
        .filteredOn(template -> !TEMPLATES.contains(template))
        .as("Only in zh.json")
        .isEmpty();
  }

  @Test
  void aTranslationHasItsTemplatesPlaceholders() {
    CHINESE.forEachEntry(
        (english, chinese) ->
            assertThat(places(chinese.asText())).as(english).isEqualTo(places(english)));
  }

  private static Set<Integer> places(String template) {
    return PLACEHOLDER
        .matcher(template)
        .results()
        .map(place -> Integer.valueOf(place.group(1)))
        .collect(Collectors.toSet());
  }

  /** Looks at each argument for a {@link Template} parameter. */
  private static final class Finder extends TreePathScanner<Void, Void> {
    private final Trees trees;

    Finder(Trees trees) {
      this.trees = trees;
    }

    @Override
    public Void visitMethodInvocation(MethodInvocationTree call, Void unused) {
      check(call.getArguments());
      return super.visitMethodInvocation(call, null);
    }

    @Override
    public Void visitNewClass(NewClassTree call, Void unused) {
      check(call.getArguments());
      return super.visitNewClass(call, null);
    }

    @Override
    public Void visitMemberReference(MemberReferenceTree reference, Void unused) {
      if (parameters().stream().anyMatch(Finder::isTemplate)) {
        fault("hides its template");
      }
      return super.visitMemberReference(reference, null);
    }

    private void check(List<? extends ExpressionTree> arguments) {
      List<? extends VariableElement> parameters = parameters();
      for (int i = 0; i < Math.min(parameters.size(), arguments.size()); i++) {
        if (isTemplate(parameters.get(i))) {
          boolean takesArguments =
              ((ExecutableElement) trees.getElement(getCurrentPath())).isVarArgs()
                  && parameters.get(parameters.size() - 1).asType().toString().endsWith("Object[]");
          // Any other method fills in the arguments itself.
          int given = takesArguments ? arguments.size() - parameters.size() + 1 : Integer.MAX_VALUE;
          valuesOf(arguments.get(i))
              .filter(template -> !template.isEmpty())
              .forEach(template -> add(template, given));
        }
      }
    }

    private void add(String template, int arguments) {
      TEMPLATES.add(template);
      if (places(template).stream().anyMatch(place -> place >= arguments)) {
        fault("lacks an argument");
      }
    }

    private Stream<String> valuesOf(ExpressionTree tree) {
      if (tree instanceof LiteralTree literal) {
        return Stream.of(literal.getValue().toString());
      } else if (tree instanceof ParenthesizedTree inner) {
        return valuesOf(inner.getExpression());
      } else if (tree instanceof ConditionalExpressionTree choice) {
        return Stream.concat(
            valuesOf(choice.getTrueExpression()), valuesOf(choice.getFalseExpression()));
      }
      Element named = trees.getElement(new TreePath(getCurrentPath(), tree));
      if (named instanceof VariableElement variable
          && variable.getConstantValue() instanceof String constant) {
        return Stream.of(constant);
      } else if (named == null || !isTemplate(named)) {
        fault("has a template that is no constant");
      }
      return Stream.empty();
    }

    private List<? extends VariableElement> parameters() {
      return trees.getElement(getCurrentPath()) instanceof ExecutableElement called
          ? called.getParameters()
          : List.of();
    }

    private static boolean isTemplate(Element parameter) {
      return parameter.getAnnotation(Template.class) != null;
    }

    private void fault(String what) {
      FAULTS.add(
          getCurrentPath().getCompilationUnit().getSourceFile().getName()
              + ": "
              + getCurrentPath().getLeaf()
              + " "
              + what);
    }
  }
}
