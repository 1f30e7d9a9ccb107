<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.flowtell</groupId>
    <artifactId>flowtell-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>flowtell-report</artifactId>
  <description>Internal. Self-contained HTML pages of traffic and of scores</description>

  <dependencies>
    <dependency>
      <groupId>io.flowtell</groupId>
      <artifactId>flowtell-learning</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.flowtell</groupId>
      <artifactId>flowtell-state</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.j2html</groupId>
      <artifactId>j2html</artifactId>
      <version>1.6.0</version>
    </dependency>
    <dependency>
      <groupId>io.flowtell</groupId>
      <artifactId>flowtell-capture</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.jsoup</groupId>
      <artifactId>jsoup</artifactId>
      <version>${jsoup.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
