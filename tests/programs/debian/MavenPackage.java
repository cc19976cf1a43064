// Maven, offline, builds a jar with its plugins, each in a class realm of its own.
// classpath: plexus-classworlds.jar
// needs: /usr/share/maven-repo/org/apache/maven/plugins/maven-jar-plugin
// apt: maven libmaven-compiler-plugin-java libmaven-jar-plugin-java libmaven-resources-plugin-java
import java.nio.file.*;
import java.util.jar.*;
import org.codehaus.plexus.classworlds.launcher.Launcher;

public class MavenPackage {
    static String plugin(String name) throws Exception {
        try (var versions = Files.list(Path.of("/usr/share/maven-repo/org/apache/maven/plugins/maven-" + name + "-plugin"))) {
            String version = versions.map(it -> it.getFileName().toString()).filter(it -> it.matches("[0-9.]+")).findFirst().get();
            return "org.apache.maven.plugins:maven-" + name + "-plugin:" + version;
        }
    }

    public static void main(String[] args) throws Exception {
        Files.writeString(Files.createDirectories(Path.of("src/main/java/cafe")).resolve("Cup.java"),
                "package cafe; public record Cup(int shots) {}");
        Files.writeString(Files.createDirectories(Path.of("src/main/resources")).resolve("about"), "${project.name}");
        Files.writeString(Path.of("pom.xml"), """
            <project>
              <modelVersion>4.0.0</modelVersion>
              <groupId>cafe</groupId><artifactId>cup</artifactId><version>1</version><name>Small cup</name>
              <properties><maven.compiler.release>17</maven.compiler.release></properties>
              <build><resources><resource>
                <directory>src/main/resources</directory><filtering>true</filtering>
              </resource></resources></build>
            </project>""");
        // Maven writes to its repository, so it gets a copy made of links.
        new ProcessBuilder("cp", "-rs", "/usr/share/maven-repo", "repository").start().waitFor();
        System.setProperty("maven.home", "/usr/share/maven");
        System.setProperty("classworlds.conf", "/usr/share/maven/bin/m2.conf");
        System.setProperty("maven.multiModuleProjectDirectory", Path.of("").toAbsolutePath().toString());
        System.out.println("exit " + Launcher.mainWithExitCode(new String[] {
            "--offline", "--quiet", "--batch-mode", "-Dmaven.repo.local=repository",
            plugin("resources") + ":resources", plugin("compiler") + ":compile", plugin("jar") + ":jar"}));
        try (JarFile jar = new JarFile("target/cup-1.jar")) {
            jar.stream().map(JarEntry::getName).sorted().forEach(System.out::println);
            System.out.println(new String(jar.getInputStream(jar.getEntry("about")).readAllBytes()));
        }
    }
}
