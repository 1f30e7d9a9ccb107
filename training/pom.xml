<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.flowtell</groupId>
    <artifactId>flowtell-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>flowtell-training</artifactId>
  <description>Internal. Labels, learners and evaluation</description>

  <properties>
    <test.compilerLevel>4</test.compilerLevel>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.flowtell</groupId>
      <artifactId>flowtell-labels</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.flowtell</groupId>
      <artifactId>flowtell-netflow</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.github.metarank</groupId>
      <artifactId>lightgbm4j</artifactId>
      <version>4.3.0-1</version>
    </dependency>
    <!-- lightgbm4j logs through SLF4J, which complains on stderr when it has no binding. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>2.0.20</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.flowtell</groupId>
      <artifactId>flowtell-capture</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
