<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.flowtell</groupId>
    <artifactId>flowtell-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>flowtell-inference</artifactId>
  <description>Internal. The model file and the scorers</description>

  <properties>
    <test.compilerLevel>4</test.compilerLevel>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.flowtell</groupId>
      <artifactId>flowtell-encoder</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.flowtell</groupId>
      <artifactId>flowtell-capture</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- The kernels differ by vector width. A processor without the width asked for runs its widest. -->
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <execution>
            <id>vectors-of-128-bits</id>
            <goals><goal>test</goal></goals>
            <configuration>
              <includes>
                <include>**/TreeScorerTest.java</include>
                <include>**/RecurrentScorerTest.java</include>
              </includes>
              <reportNameSuffix>128-bits</reportNameSuffix>
              <argLine>${argLine} -XX:-PrintWarnings -XX:MaxVectorSize=16 -Dflowtell.test.vectorBits=128</argLine>
            </configuration>
          </execution>
          <execution>
            <id>vectors-of-256-bits</id>
            <goals><goal>test</goal></goals>
            <configuration>
              <includes>
                <include>**/TreeScorerTest.java</include>
                <include>**/RecurrentScorerTest.java</include>
              </includes>
              <reportNameSuffix>256-bits</reportNameSuffix>
              <argLine>${argLine} -XX:-PrintWarnings -XX:MaxVectorSize=32 -Dflowtell.test.vectorBits=256</argLine>
            </configuration>
          </execution>
          <execution>
            <id>no-fused-multiply-add</id>
            <goals><goal>test</goal></goals>
            <configuration>
              <includes><include>**/RecurrentScorerTest.java</include></includes>
              <reportNameSuffix>unfused</reportNameSuffix>
              <argLine>${argLine} -XX:-UseFMA</argLine>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
