package demitasse.warmup;

import static demitasse.warmup.Warmup.show;

import java.io.IOException;
import java.io.InputStream;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import stub.java.lang.ClassLoader_;
import stub.jdk.internal.loader.BuiltinClassLoader_;
import stub.jdk.internal.loader.URLClassPath_;
import stub.sun.launcher.LauncherHelper_;

/** Loading classes from folders and jars, by loaders that are gone before the image is written. */
final class Loading {
    /** A public class named {@code p.Empty}, with nothing but a native {@code main}. */
    private static final String EMPTY_CLASS = "\312\376\272\276\0\0\0\75\0\7\1\0\7p/Empty\7\0\1\1\0\20java/lang/Object\7\0\3"
            + "\1\0\4main\1\0\26([Ljava/lang/String;)V" + "\0\41\0\2\0\4\0\0\0\0" + "\0\1\1\11\0\5\0\6\0\0" + "\0\0";
    private static final int LAUNCH_CLASS = 1;
    private static final String FILE = "p/Empty.class";

    private Loading() {}

    static void run(Path scratch) throws IOException, ClassNotFoundException {
        byte[] bytes = EMPTY_CLASS.getBytes(java.nio.charset.StandardCharsets.ISO_8859_1);
        Files.createDirectory(scratch.resolve("p"));
        Files.write(scratch.resolve(FILE), bytes);
        Path jar = scratch.resolve("app.jar");
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
            out.putNextEntry(new JarEntry(FILE));
            out.write(bytes);
        }

        for (Path entry : new Path[] {scratch, jar}) {
            URLClassPath_ classPath = new URLClassPath_(entry.toString(), false);
            BuiltinClassLoader_ platform = (BuiltinClassLoader_) ClassLoader.getPlatformClassLoader();
            ClassLoader loader = new BuiltinClassLoader_("warm-up", platform, classPath);
            if (entry == scratch) {
                launch(loader);
            }
            use(loader);
            classPath.closeLoaders();
        }
        try (URLClassLoader loader = new URLClassLoader(new java.net.URL[] {scratch.toUri().toURL()}, null)) {
            use(loader);
            try (InputStream in = loader.getResource(FILE).openStream()) {
                show(in.readAllBytes());
            }
        }
    }

    private static void launch(ClassLoader loader) throws ClassNotFoundException {
        ClassLoader system = ClassLoader_.scl;
        ClassLoader_.scl = loader;
        show(LauncherHelper_.checkAndLoadMain(true, LAUNCH_CLASS, "p.Empty"), Class.forName("java.lang.Shutdown"));
        ClassLoader_.scl = system;
    }

    private static void use(ClassLoader loader) throws IOException, ClassNotFoundException {
        Class<?> type = Class.forName("p.Empty", true, loader);
        show(type.getPackage(), type.getClassLoader(), type.getMethods(), type.getProtectionDomain().getCodeSource());
        show(loader.loadClass("java.lang.String"), Collections.list(loader.getResources("absent")), type.desiredAssertionStatus());
        try {
            show(loader.loadClass("Absent"));
        } catch (ClassNotFoundException expected) {
            show(expected);
        }
    }
}
