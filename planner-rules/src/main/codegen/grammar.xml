<?xml version="1.0" encoding="UTF-8"?>
<!-- Adapts Calcite's template where it has no hook, fills it in as target/grammar/javacc/Parser.jj, and generates the parser. -->
<project name="grammar" default="grammar">
  <property name="work" location="target/codegen"/>
  <property name="template" location="${work}/templates/Parser.jj"/>
  <property name="grammar" location="target/grammar/javacc/Parser.jj"/>
  <property name="parser" location="target/generated-sources/javacc/io/cuboid/planner/parser/generated"/>
  <!-- Written last, so that a run that failed half-way is repeated. -->
  <property name="generated" location="target/generated-sources/javacc/complete"/>

  <target name="check">
    <uptodate property="current" targetfile="${generated}">
      <srcfiles dir="." includes="src/main/codegen/** target/calcite/**"/>
    </uptodate>
  </target>

  <target name="grammar" depends="check" unless="current">
    <copy todir="${work}" overwrite="true">
      <fileset dir="target/calcite/codegen"/>
      <fileset dir="src/main/codegen"/>
    </copy>

    <!-- A keyword that config.fmpp does not list gets a spelling that nobody types, and so is a name. -->
    <replaceregexp file="${template}" encoding="UTF-8" flags="gm"
                   match='^(\|? +&lt; (\w+): ")([A-Z][A-Z0-9_-]*" *>)'
                   replace='\1&lt;#if !(parser.reservedKeywords + parser.nonReservedKeywords)?seq_contains("\2")>#&lt;/#if>\3'/>
    <!-- Both "name" and `name` are quoted names. -->
    <replace file="${template}" encoding="UTF-8" failOnNoReplacements="true"
             token="&lt;BTID> TOKEN" value="&lt;DQID, BTID> TOKEN"/>
    <!-- Any Unicode space is white space, and so is a byte order mark. -->
    <replace file="${template}" encoding="UTF-8" failOnNoReplacements="true" token='|   "\f"'
             value='| &lt; ["\f", "\u000b", "\u0085", "\u00a0", "\u1680", "\u2000"-"\u200b", "\u2028", "\u2029", "\u202f", "\u205f", "\u3000", "\ufeff"] >'/>
    <!-- Two slashes divide; they start no comment. -->
    <replace file="${template}" encoding="UTF-8" failOnNoReplacements="true"
             token='("//"|"--")' value='"--"'/>
    <!-- Without these two tokens, t.a$b is a name and /***/ is a whole comment. -->
    <replace file="${template}" encoding="UTF-8" failOnNoReplacements="true"
             token="&lt; COLLATION_ID:" value='&lt; COLLATION_ID: "#"'/>
    <replace file="${template}" encoding="UTF-8" failOnNoReplacements="true"
             token='&lt;"/**" ~' value='&lt;"#/**" ~'/>
    <!-- A hint is a comment that the productions look at, so whatever it holds is no syntax error. -->
    <replace file="${template}" encoding="UTF-8" failOnNoReplacements="true"
             token='HINT_BEG: "/*+"' value='HINT_BEG: "#/*+"'/>
    <!-- The productions' helpers are plain Java. -->
    <replace file="${template}" encoding="UTF-8" failOnNoReplacements="true"
             token="extends SqlAbstractParserImpl" value="extends io.cuboid.planner.parser.ParserBase"/>

    <taskdef name="fmpp" classname="fmpp.tools.AntTask"/>
    <fmpp configuration="${work}/config.fmpp" sourceRoot="${work}/templates" outputRoot="target/grammar"
          sourceEncoding="UTF-8" quiet="true"/>

    <!-- JavaCC has no quiet mode, so what it prints is shown only if it fails. -->
    <delete dir="target/generated-sources/javacc"/>
    <mkdir dir="${parser}"/>
    <java classname="javacc" classpathref="maven.plugin.classpath" fork="true"
          outputproperty="javacc.output" resultproperty="javacc.status">
      <arg value="-LOOKAHEAD=2"/>
      <arg value="-STATIC=false"/>
      <arg value="-OUTPUT_DIRECTORY=${parser}"/>
      <arg file="${grammar}"/>
    </java>
    <fail message="${javacc.output}">
      <condition>
        <isfailure code="${javacc.status}"/>
      </condition>
    </fail>
    <touch file="${generated}"/>
  </target>
</project>
