<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.flowtell</groupId>
    <artifactId>flowtell-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>flowtell-scheduler</artifactId>
  <description>Internal. Profiles, and the choice of classifier, batch size and worker count</description>

  <properties>
    <test.compilerLevel>4</test.compilerLevel>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.flowtell</groupId>
      <artifactId>flowtell-inference</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
