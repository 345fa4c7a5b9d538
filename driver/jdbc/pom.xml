<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.cuboid</groupId>
    <artifactId>cuboid</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>cuboid-jdbc</artifactId>
  <description>The JDBC driver.</description>

  <dependencies>
    <dependency>
      <groupId>io.cuboid</groupId>
      <artifactId>cuboid-database</artifactId>
    </dependency>
    <dependency>
      <groupId>io.cuboid</groupId>
      <artifactId>cuboid-http</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.calcite.avatica</groupId>
      <artifactId>avatica-core</artifactId>
    </dependency>
    <!-- Avatica brings older versions of these, which would win in a project that depends on this one. -->
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-annotations</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.httpcomponents.core5</groupId>
      <artifactId>httpcore5</artifactId>
    </dependency>
    <!-- Avatica's version calls Unsafe at each JVM's first connection, of which Java 24 and later warn. -->
    <dependency>
      <groupId>com.google.protobuf</groupId>
      <artifactId>protobuf-java</artifactId>
      <version>4.36.2</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.cuboid</groupId>
      <artifactId>cuboid-adapter-csv</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.cuboid</groupId>
      <artifactId>cuboid-adapter-jdbc</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.cuboid</groupId>
      <artifactId>cuboid-adapter-elasticsearch</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.cuboid</groupId>
      <artifactId>cuboid-adapter-kylin</artifactId>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
        <filtering>true</filtering>
      </resource>
    </resources>
  </build>
</project>
