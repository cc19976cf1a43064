// The OSGi framework Felix wires two bundles, and replaces the exporter while the importer runs.
// classpath: org.apache.felix.framework.jar
// apt: libfelix-framework-java
import java.io.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.Semaphore;
import java.util.jar.*;
import javax.tools.ToolProvider;
import org.osgi.framework.*;
import org.osgi.framework.launch.Framework;
import org.osgi.framework.wiring.FrameworkWiring;

public class FelixBundles {
    static InputStream bundle(String name, String source, String headers) throws Exception {
        Path file = Files.writeString(Files.createDirectories(Path.of(name)).resolve("Main.java"), "package " + name + ";" + source);
        ToolProvider.getSystemJavaCompiler().run(null, null, null, "-cp", System.getProperty("java.class.path") + ":.", file.toString());
        String manifest = "Manifest-Version: 1.0\nBundle-ManifestVersion: 2\nBundle-SymbolicName: " + name + "\n" + headers + "\n";
        var bytes = new ByteArrayOutputStream();
        try (var jar = new JarOutputStream(bytes, new Manifest(new ByteArrayInputStream(manifest.getBytes())))) {
            jar.putNextEntry(new JarEntry(name + "/Main.class"));
            jar.write(Files.readAllBytes(Path.of(name, "Main.class")));
        }
        return new ByteArrayInputStream(bytes.toByteArray());
    }

    static InputStream beans(String roast) throws Exception {
        return bundle("beans", "public class Main { public static String roast() { return \"" + roast + "\"; } }", "Export-Package: beans");
    }

    public static void main(String[] args) throws Exception {
        Framework felix = new org.apache.felix.framework.FrameworkFactory().newFramework(Map.of("felix.service.urlhandlers", "false"));
        felix.start();
        Bundle beans = felix.getBundleContext().installBundle("beans", beans("light"));
        felix.getBundleContext().installBundle("shop", bundle("shop", """
            import org.osgi.framework.*;
            public class Main implements BundleActivator {
                public void start(BundleContext context) { System.out.println("serving " + beans.Main.roast()); }
                public void stop(BundleContext context) { System.out.println("out of " + beans.Main.roast()); }
            }""", "Bundle-Activator: shop.Main\nImport-Package: beans,org.osgi.framework")).start();
        beans.update(beans("dark"));
        Semaphore refreshed = new Semaphore(0);
        felix.adapt(FrameworkWiring.class).refreshBundles(null, event -> refreshed.release());
        refreshed.acquire();
        felix.stop();
        felix.waitForStop(0);
    }
}
