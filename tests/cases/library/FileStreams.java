import java.io.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.Callable;

/** The files of java.io, and the messages of their failures. */
public class FileStreams {
    static void show(String label, Callable<Object> action) {
        try {
            System.out.println(label + ": " + action.call());
        } catch (Exception | LinkageError e) {
            System.out.println(label + ": " + e);
        }
    }

    public static void main(String[] args) throws Exception {
        streams();
        randomAccess();
        files();
    }

    static void streams() throws Exception {
        String name = "gr\u00fc\u00df \u65e5\u672c.txt";
        try (var out = new FileOutputStream(name)) {
            out.write('a');
            out.write("bcdefghij".getBytes(), 0, 9);
            out.getFD().sync();
            show("bad range", () -> { out.write(new byte[2], 1, 2); return null; });
            show("no array", () -> { out.write(null, 0, 0); return null; });
        }
        try (var out = new FileOutputStream(name, true)) {
            out.write('k');
            show("append position", () -> out.getChannel().position());
        }
        var in = new FileInputStream(name);
        show("read", () -> in.read() + " " + in.available() + " " + in.skip(3) + " " + in.skip(-1));
        show("rest", () -> new String(in.readAllBytes()) + " " + in.read() + " " + in.read(new byte[0]));
        show("past the end", () -> in.skip(100) + " " + in.available());
        show("before the start", () -> in.skip(-1000));
        in.close();
        in.close();
        show("closed", in::read);
        show("closed", in::available);
        show("missing", () -> new FileInputStream("n\u00f6/such"));
        show("directory", () -> new FileInputStream("."));
        show("directory", () -> new FileOutputStream("."));
        show("through a file", () -> new FileOutputStream(name + "/x"));
        show("long name", () -> new FileOutputStream("x".repeat(256)).toString().length());
        try (var full = new FileOutputStream("/dev/full"); var zero = new FileInputStream("/dev/zero")) {
            show("full", () -> { full.write(1); return null; });
            show("zero", () -> zero.readNBytes(100_000).length);
        }
        show("proc", () -> new String(new FileInputStream("/proc/self/status").readAllBytes()).startsWith("Name:"));
    }

    static void randomAccess() throws Exception {
        try (var file = new RandomAccessFile("random", "rwd")) {
            file.writeLong(0x0102030405060708L);
            file.seek(100);
            file.write(7);
            show("grown", () -> file.length() + " " + file.getFilePointer());
            file.setLength(6);
            show("cut", () -> file.length() + " " + file.getFilePointer() + " " + file.read());
            file.seek(2);
            show("int", () -> Integer.toHexString(file.readInt()));
        }
        try (var file = new RandomAccessFile("random", "r")) {
            show("read-only", () -> { file.write(1); return null; });
            show("read-only", () -> { file.setLength(1); return null; });
        }
        show("missing", () -> new RandomAccessFile("absent", "r"));
    }

    static void files() throws Exception {
        File file = new File("d/e/f");
        show("no parent", file::createNewFile);
        show("made", () -> file.getParentFile().mkdirs() + " " + file.createNewFile() + " " + file.createNewFile());
        show("kinds", () -> file.isFile() + " " + file.isDirectory() + " " + new File("d").isDirectory());
        show("time", () -> file.setLastModified(1_234_567_890_123L) + " " + file.lastModified());
        show("absent", () -> new File("z").lastModified() + " " + new File("z").length() + " " + new File("z").list());
        show("mode", () -> file.setReadable(false, false) && file.setReadable(true) && file.setExecutable(true, false));
        show("mode", () -> file.setReadOnly() + " " + new TreeSet<>(Files.getPosixFilePermissions(file.toPath())));
        show("access", () -> file.canRead() + " " + file.canExecute() + " " + new File("z").canRead());
        show("empty name", () -> new File("").exists());
        Files.createSymbolicLink(Path.of("link"), Path.of("d/e"));
        Files.createSymbolicLink(Path.of("loop"), Path.of("loop"));
        String here = new File(".").getCanonicalPath();
        for (String path : List.of("link/f", "link/../e/./f", "link/new/../other/.", "/../no/such/..", "loop/x")) {
            show(path, () -> new File(path).getCanonicalPath().replace(here, "HERE"));
        }
        show("space", () -> file.getTotalSpace() >= file.getFreeSpace() && file.getUsableSpace() > 0);
        show("rename", () -> file.renameTo(new File("d/g")) + " " + file.renameTo(new File("d/h")));
        show("delete", () -> new File("d").delete() + " " + new File("d/e").delete() + " " + new File("link").delete());
        show("list", () -> new TreeSet<>(List.of(new File(".").list())));
        for (int i = 0; i < 700; i++) {
            new File("d", "a-name-of-some-length-" + i).createNewFile();
        }
        show("many", () -> new HashSet<>(List.of(new File("d").list())).size());
    }
}
