package demitasse.launch;

import java.io.File;
import java.io.IOException;
import java.util.jar.JarFile;
import java.util.zip.ZipFile;

/** The checks of {@code -jar} that the native launcher of {@code java} makes, and so the JDK's classes do not. */
final class Jars {
    private Jars() {}

    static void requireManifest(String path) {
        if (!new File(path).canRead()) {
            refuse("Unable to access jarfile ", path);
        }
        if (!hasManifest(path)) {
            refuse("Invalid or corrupt jarfile ", path);
        }
    }

    private static boolean hasManifest(String path) {
        try (ZipFile jar = new ZipFile(path)) {
            return jar.getEntry(JarFile.MANIFEST_NAME) != null;
        } catch (IOException corrupt) {
            return false;
        }
    }

    private static void refuse(String reason, String path) {
        System.err.println("Error: " + reason + path);
        System.exit(1);
    }
}
