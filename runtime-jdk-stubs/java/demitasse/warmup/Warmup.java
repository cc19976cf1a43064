package demitasse.warmup;

import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;

/**
 * Uses what small programs commonly use, so that the boot image has it loaded, initialized, linked and translated.
 *
 * <p>Whatever this leaves in a static field of the JDK is seen by every program. So it starts nothing that counts
 * (proxies, unnamed threads), and each class that it makes look at the host is listed in {@code image/scrub.rs}.
 */
final class Warmup {
    /** Results go here, which also exercises their {@code toString}. */
    static PrintStream out = new PrintStream(OutputStream.nullOutputStream());

    private Warmup() {}

    static void run(String scratchFolder) throws Exception {
        Path scratch = Path.of(scratchFolder);
        Language.run();
        Containers.run();
        Text.run();
        Time.run();
        Storage.run(scratch);
        Loading.run(scratch);
        Concurrency.run();
        out = null;
    }

    static void show(Object... values) {
        for (Object value : values) {
            out.println(value);
        }
    }
}
