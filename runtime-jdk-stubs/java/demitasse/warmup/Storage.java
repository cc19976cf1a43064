package demitasse.warmup;

import static demitasse.warmup.Warmup.show;

import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.Comparator;
import java.util.List;
import java.util.Properties;
import java.util.Scanner;
import java.util.stream.Stream;

/** Streams and files, through {@code java.io} and NIO. */
final class Storage {
    private Storage() {}

    static void run(Path scratch) throws IOException {
        streams(scratch.resolve("notes.txt").toFile());
        files(Files.createDirectories(scratch.resolve("a").resolve("b")));
    }

    private static void streams(File file) throws IOException {
        try (PrintWriter out = new PrintWriter(new BufferedWriter(new FileWriter(file)))) {
            out.println("key=value");
            out.printf("count=%d%n", 1);
        }
        try (PrintStream out = new PrintStream(new BufferedOutputStream(new FileOutputStream(file, true)), true)) {
            out.println("more=1");
        }
        try (BufferedReader in = new BufferedReader(new FileReader(file)); Scanner scanner = new Scanner(file)) {
            show(in.readLine(), in.lines().toList(), scanner.nextLine());
        }
        try (InputStream in = new BufferedInputStream(new FileInputStream(file))) {
            new Properties().load(new InputStreamReader(new ByteArrayInputStream(in.readAllBytes())));
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new DataOutputStream(bytes).writeUTF("text");
        show(new DataInputStream(new ByteArrayInputStream(bytes.toByteArray())).readUTF(), bytes);
        show(new StringWriter().append("text"), new StringReader("text").read());
        show(file.exists(), file.isDirectory(), file.length(), file.getCanonicalFile(), file.getParentFile().listFiles());
        show(file.getAbsolutePath(), file.toURI().toURL(), file.delete());
        try (InputStream in = new FileInputStream(file)) {
            show(in.read());
        } catch (FileNotFoundException expected) {
            show(expected);
        }
    }

    private static void files(Path folder) throws IOException {
        Path file = Files.write(folder.resolve("one.txt"), List.of("a", "b"));
        Files.writeString(file, "c\n", StandardOpenOption.APPEND);
        try (BufferedWriter out = Files.newBufferedWriter(Paths.get(folder.toString(), "two.txt"), StandardCharsets.UTF_8)) {
            out.write("d");
            out.newLine();
        }
        try (Stream<String> lines = Files.lines(file); Stream<Path> entries = Files.list(folder)) {
            show(lines.toList(), entries.sorted().map(Path::getFileName).toList());
        }
        show(Files.readAllLines(file), Files.readString(file), Files.size(file), Files.getLastModifiedTime(file));
        show(Files.exists(file), Files.isRegularFile(file), Files.isDirectory(file), Files.isReadable(file));
        show(folder.relativize(file.toAbsolutePath().normalize()), file.toRealPath().getParent(), file.toUri());
        Path copy = Files.copy(file, folder.resolve("three.txt"));
        Files.move(copy, file, StandardCopyOption.REPLACE_EXISTING);
        try (Stream<Path> tree = Files.walk(folder)) {
            for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
        try {
            show(Files.deleteIfExists(file), Files.readAllBytes(file));
        } catch (NoSuchFileException expected) {
            show(expected);
        }
    }
}
