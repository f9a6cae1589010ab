package dev.iagent.tool.interpreters;

import dev.iagent.util.IagentException;
import dev.iagent.util.Texts;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.codehaus.plexus.util.xml.Xpp3Dom;
import org.codehaus.plexus.util.xml.Xpp3DomBuilder;
import org.codehaus.plexus.util.xml.pull.XmlPullParserException;

/** A POM, or pieces of one such as a README shows, as a whole POM. */
public final class PomText {
  private final Xpp3Dom project;

  public PomText(String xml) {
    Xpp3Dom all;
    try {
      String pieces = xml.replaceFirst("^\\s*<\\?xml[^>]*>", "");
      all = Xpp3DomBuilder.build(new StringReader("<project>" + pieces + "</project>"));
    } catch (XmlPullParserException | IOException e) {
      throw new IagentException(
          "The POM is not well-formed XML: {0}",
          "Check that each tag is closed.", Texts.cutEnd(String.valueOf(e.getMessage()), 300));
    }
    project = Objects.requireNonNullElse(all.getChild("project"), all);
    gather("dependency", "dependencies");
    gather("repository", "repositories");
    Map.of("modelVersion", "4.0.0", "groupId", "notebook", "artifactId", "notebook", "version", "1")
        .forEach(
            (name, value) -> {
              boolean isInherited =
                  project.getChild("parent") != null && Set.of("groupId", "version").contains(name);
              if (project.getChild(name) == null && !isInherited) {
                child(name).setValue(value);
              }
            });
  }

  /** Takes out the repositories, and says whether there were any. */
  public boolean dropRepositories() {
    boolean hadAny = child("repositories").getChildCount() > 0;
    take("repositories");
    take("profiles"); // These can name repositories too.
    return hadAny;
  }

  String xml() {
    return project.toString();
  }

  private void gather(String name, String list) {
    take(name).forEach(child(list)::addChild);
  }

  private List<Xpp3Dom> take(String name) {
    List<Xpp3Dom> taken = List.of(project.getChildren(name));
    taken.forEach(project::removeChild);
    return taken;
  }

  private Xpp3Dom child(String name) {
    if (project.getChild(name) == null) {
      project.addChild(new Xpp3Dom(name));
    }
    return project.getChild(name);
  }
}
