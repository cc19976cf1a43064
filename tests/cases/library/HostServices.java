import com.sun.security.auth.module.UnixSystem;
import java.io.File;
import java.nio.file.*;
import java.security.*;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.prefs.Preferences;

/** What the class library learns from the machine. */
public class HostServices {
    static void show(String label, Callable<Object> action) {
        try {
            System.out.println(label + ": " + action.call());
        } catch (Exception | LinkageError e) {
            System.out.println(label + ": " + e);
        }
    }

    public static void main(String[] args) throws Exception {
        for (String name : List.of("os.name", "sun.jnu.encoding", "native.encoding", "file.encoding", "java.io.tmpdir",
                "user.language", "user.country", "sun.arch.data.model", "sun.cpu.endian", "path.separator")) {
            show(name, () -> System.getProperty(name));
        }
        show("user.dir", () -> Files.isSameFile(Path.of(System.getProperty("user.dir")), Path.of("/proc/self/cwd")));
        show("zone", () -> TimeZone.getDefault().getID() + " " + System.getenv("TZ"));
        show("console", () -> System.console() + " " + System.inheritedChannel());
        UnixSystem user = new UnixSystem();
        show("user", () -> user.getUid() == (int) Files.getAttribute(Path.of("/proc/self/status"), "unix:uid")
                && user.getUsername().equals(System.getProperty("user.name")));

        SecureRandom random = new SecureRandom();
        show("random", () -> random.getAlgorithm() + " " + !Arrays.equals(random.generateSeed(16), random.generateSeed(16)));
        show("uuid", () -> UUID.randomUUID().version());

        System.setProperty("java.util.prefs.userRoot", new File("preferences").getAbsolutePath());
        Preferences node = Preferences.userRoot().node("coffee");
        node.putInt("shots", 2);
        node.flush();
        show("preferences", () -> Files.readString(Path.of("preferences/.java/.userPrefs/coffee/prefs.xml")).contains("shots"));

        show("no library", () -> { System.load("/no/such/libthing.so"); return null; });
    }
}
