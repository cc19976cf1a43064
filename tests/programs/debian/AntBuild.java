// Ant compiles, packs, filters and runs a small project.
// classpath: ant.jar ant-launcher.jar
// apt: ant
import java.nio.file.*;
import org.apache.tools.ant.*;

public class AntBuild {
    public static void main(String[] args) throws Exception {
        Files.createDirectory(Path.of("src"));
        Files.writeString(Path.of("src/Cup.java"), """
            public class Cup { public static void main(String[] a) { System.out.println("@DRINK@ for " + a[0]); } }""");
        Files.writeString(Path.of("build.xml"), """
            <project default="run">
              <target name="run">
                <copy todir="gen"><fileset dir="src"/><filterset><filter token="DRINK" value="Mocha"/></filterset></copy>
                <mkdir dir="out"/>
                <javac srcdir="gen" destdir="out" includeantruntime="false"/>
                <jar destfile="cup.jar" basedir="out"/>
                <tar destfile="src.tar.gz" basedir="gen" compression="gzip"/>
                <untar src="src.tar.gz" dest="again" compression="gzip"/>
                <checksum file="again/Cup.java" algorithm="SHA-256" property="sum"/>
                <exec executable="ls" outputproperty="listing"><arg value="out"/></exec>
                <java classname="Cup" classpath="cup.jar" fork="true" outputproperty="said"><arg value="two"/></java>
                <echo file="report">${said}, ${listing}, ${sum}${line.separator}</echo>
              </target>
            </project>""");
        Project project = new Project();
        project.init();
        ProjectHelper.configureProject(project, Path.of("build.xml").toAbsolutePath().toFile());
        project.executeTarget("run");
        System.out.print(Files.readString(Path.of("report")));
    }
}
