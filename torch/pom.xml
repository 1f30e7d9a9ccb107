<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.flowtell</groupId>
    <artifactId>flowtell-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>flowtell-torch</artifactId>
  <description>Internal. Trains recurrent networks with PyTorch. Optional: the launcher builds it on first use</description>

  <properties>
    <!-- The latest for which pytorch-jni can be had. -->
    <djl.version>0.36.0</djl.version>
    <pytorch.version>2.7.1</pytorch.version>
    <pytorch.platform>linux-x86_64</pytorch.platform>
  </properties>

  <dependencies>
    <!-- The program that loads this module has these classes already, so they stay out of lib/. -->
    <dependency>
      <groupId>io.flowtell</groupId>
      <artifactId>flowtell-training</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>ai.djl.pytorch</groupId>
      <artifactId>pytorch-engine</artifactId>
      <version>${djl.version}</version>
    </dependency>
    <dependency>
      <groupId>ai.djl.pytorch</groupId>
      <artifactId>pytorch-jni</artifactId>
      <version>${pytorch.version}-${djl.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>ai.djl.pytorch</groupId>
      <artifactId>pytorch-native-cpu</artifactId>
      <version>${pytorch.version}</version>
      <classifier>${pytorch.platform}</classifier>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>flowtell-torch</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifest>
              <addClasspath>true</addClasspath>
              <classpathPrefix>lib/</classpathPrefix>
            </manifest>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>linux-aarch64</id>
      <activation>
        <os><name>Linux</name><arch>aarch64</arch></os>
      </activation>
      <properties>
        <pytorch.platform>linux-aarch64</pytorch.platform>
      </properties>
    </profile>
    <profile>
      <id>osx-aarch64</id>
      <activation>
        <os><family>mac</family><arch>aarch64</arch></os>
      </activation>
      <properties>
        <pytorch.platform>osx-aarch64</pytorch.platform>
      </properties>
    </profile>

    <!-- DJL has no PyTorch for it. -->
    <profile>
      <id>osx-x86_64</id>
      <activation>
        <os><family>mac</family><arch>x86_64</arch></os>
      </activation>
      <properties>
        <skipTests>true</skipTests>
      </properties>
    </profile>

    <!-- The command's tests that need PyTorch live here. A quick build leaves the command's jar alone. -->
    <profile>
      <id>with-the-command</id>
      <activation>
        <property><name>!quick</name></property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>tools.jackson.core</groupId>
          <artifactId>jackson-databind</artifactId>
          <version>${jackson.version}</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>io.flowtell</groupId>
          <artifactId>flowtell-cli</artifactId>
          <version>${project.version}</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>io.flowtell</groupId>
          <artifactId>flowtell-capture</artifactId>
          <version>${project.version}</version>
          <type>test-jar</type>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
