<?xml version="1.0" encoding="UTF-8"?>
<!-- What target/iagent.jar holds. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0"
          xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>runnable</id>
  <formats>
    <format>jar</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>

  <containerDescriptorHandlers>
    <containerDescriptorHandler>
      <handlerName>metaInf-services</handlerName>
    </containerDescriptorHandler>
  </containerDescriptorHandlers>

  <files>
    <file>
      <source>LICENSE</source>
      <outputDirectory>META-INF</outputDirectory>
    </file>
  </files>

  <fileSets>
    <fileSet>
      <directory>${project.build.outputDirectory}</directory>
      <outputDirectory>.</outputDirectory>
    </fileSet>
    <fileSet>
      <directory>notebooks</directory>
      <outputDirectory>lessons</outputDirectory>
      <excludes>
        <exclude>refresh.py</exclude>
        <!-- These may hold the builder's keys or notes. install/hatch_build.py has the same list. -->
        <exclude>**/.*/**</exclude>
        <exclude>**/iagent.yaml</exclude>
        <exclude>**/config.yaml</exclude>
        <exclude>**/__pycache__/**</exclude>
      </excludes>
    </fileSet>
    <fileSet>
      <directory>src/main/licenses</directory>
      <outputDirectory>META-INF/licenses</outputDirectory>
    </fileSet>
  </fileSets>

  <dependencySets>
    <dependencySet>
      <useProjectArtifact>false</useProjectArtifact>
      <unpack>true</unpack>
      <unpackOptions>
        <excludes>
          <exclude>**/module-info.class</exclude>
          <exclude>META-INF/MANIFEST.MF</exclude>
          <exclude>META-INF/*.SF</exclude>
          <exclude>META-INF/*.RSA</exclude>
          <exclude>META-INF/DEPENDENCIES</exclude>
          <exclude>THIRD-PARTY.txt</exclude>
          <exclude>META-INF/**/*LICENSE*</exclude>
          <exclude>META-INF/**/*NOTICE*</exclude>
        </excludes>
      </unpackOptions>
    </dependencySet>
    <!-- A folder each, since their files have the same names. The manifest tells the version. -->
    <dependencySet>
      <useProjectArtifact>false</useProjectArtifact>
      <outputDirectory>META-INF/licenses/${artifact.groupId}/${artifact.artifactId}</outputDirectory>
      <unpack>true</unpack>
      <unpackOptions>
        <includes>
          <include>META-INF/MANIFEST.MF</include>
          <include>META-INF/**/*LICENSE*</include>
          <include>META-INF/**/*NOTICE*</include>
        </includes>
      </unpackOptions>
    </dependencySet>
  </dependencySets>
</assembly>
