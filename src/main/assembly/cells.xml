<?xml version="1.0" encoding="UTF-8"?>
<!-- What cells.jar holds, on which the JVM of Java cells runs. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0"
          xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>cells</id>
  <formats>
    <format>jar</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>

  <fileSets>
    <fileSet>
      <directory>${project.build.outputDirectory}</directory>
      <outputDirectory>.</outputDirectory>
      <includes>
        <include>dev/iagent/tool/interpreters/jshell/*.class</include>
        <include>dev/iagent/util/Threads.class</include>
        <include>dev/iagent/util/Utf8Sink.class</include>
      </includes>
    </fileSet>
    <!-- Shift-Tab shows its comments. Beside its class, JShell would compile it again. -->
    <fileSet>
      <directory>${project.build.sourceDirectory}</directory>
      <outputDirectory>META-INF/source</outputDirectory>
      <includes>
        <include>dev/iagent/tool/interpreters/jshell/Notebook.java</include>
      </includes>
    </fileSet>
  </fileSets>
</assembly>
