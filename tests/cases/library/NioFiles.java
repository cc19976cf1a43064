import static java.nio.file.StandardOpenOption.*;

import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.time.Instant;
import java.util.*;
import java.util.concurrent.*;

/** Attributes, links, copies, channels, mappings, locks and watching. */
public class NioFiles {
    static void show(String label, Callable<Object> action) {
        try {
            System.out.println(label + ": " + action.call());
        } catch (Exception | LinkageError e) {
            System.out.println(label + ": " + e);
        }
    }

    static final Path FILE = Path.of("caf\u00e9 1");

    public static void main(String[] args) throws Exception {
        Files.writeString(FILE, "0123456789");
        names();
        attributes();
        channels();
        watching();
    }

    static void names() throws Exception {
        Path directory = Files.createDirectory(Path.of("d"));
        Path link = Files.createSymbolicLink(Path.of("d/link"), Path.of("..").resolve(FILE));
        show("link", () -> Files.readSymbolicLink(link) + " " + link.toRealPath().getFileName() + " " + Files.size(link));
        show("hard link", () -> Files.getAttribute(Files.createLink(Path.of("hard"), FILE), "unix:nlink"));
        show("same", () -> Files.isSameFile(link, Path.of("hard")));
        show("not a link", () -> Files.readSymbolicLink(FILE));
        show("no follow", () -> Files.newByteChannel(link, READ, LinkOption.NOFOLLOW_LINKS));
        show("exists", () -> Files.createFile(FILE));
        show("missing", () -> Files.size(Path.of("none")));
        show("not empty", () -> Files.deleteIfExists(directory));
        show("not a directory", () -> Files.list(FILE));
        show("read a directory", () -> Files.readAllBytes(directory));
        Files.write(Path.of("big"), new byte[3_000_000]);
        show("copy", () -> Files.size(Files.copy(Path.of("big"), Path.of("d/copy"), StandardCopyOption.COPY_ATTRIBUTES)));
        show("copy from proc", () -> Files.size(Files.copy(Path.of("/proc/self/status"), Path.of("status"))) > 0);
        show("move", () -> Files.move(Path.of("d/copy"), Path.of("d/moved"), StandardCopyOption.ATOMIC_MOVE));
        try (var stream = (SecureDirectoryStream<Path>) Files.newDirectoryStream(directory)) {
            stream.move(Path.of("moved"), stream, Path.of("again"));
            var view = stream.getFileAttributeView(Path.of("again"), BasicFileAttributeView.class);
            show("secure", () -> view.readAttributes().size());
            stream.deleteFile(Path.of("again"));
        }
        show("walk", () -> Files.walk(Path.of("")).sorted().toList());
    }

    static void attributes() throws Exception {
        Files.setLastModifiedTime(FILE, FileTime.from(Instant.ofEpochSecond(1_000_000_000, 123_456_789)));
        show("modified", () -> Files.getLastModifiedTime(FILE));
        var link = Files.getFileAttributeView(Path.of("d/link"), BasicFileAttributeView.class, LinkOption.NOFOLLOW_LINKS);
        link.setTimes(FileTime.fromMillis(86_400_001), null, null);
        show("link modified", () -> link.readAttributes().lastModifiedTime());
        Files.setPosixFilePermissions(FILE, PosixFilePermissions.fromString("rwxr---w-"));
        PosixFileAttributes posix = Files.readAttributes(FILE, PosixFileAttributes.class);
        show("posix", () -> PosixFilePermissions.toString(posix.permissions()) + " " + Files.isExecutable(FILE));
        var users = FileSystems.getDefault().getUserPrincipalLookupService();
        Files.setOwner(FILE, posix.owner());
        show("owner", () -> users.lookupPrincipalByName(posix.owner().getName()).equals(posix.owner()));
        show("root", () -> Files.getOwner(Path.of("/")) + " " + users.lookupPrincipalByGroupName("root"));
        show("no user", () -> users.lookupPrincipalByName("no such user"));
        show("store", () -> Files.getFileStore(Path.of("/proc/self")).type() + " " + (Files.getFileStore(FILE).getBlockSize() > 0));
        show("device", () -> Files.readAttributes(Path.of("/dev/null"), BasicFileAttributes.class).isOther());
        if (Files.getFileStore(FILE).supportsFileAttributeView("user")) {
            var user = Files.getFileAttributeView(FILE, UserDefinedFileAttributeView.class);
            user.write("roast", ByteBuffer.wrap("dark".getBytes()));
            String seen = user.list() + new String((byte[]) Files.getAttribute(FILE, "user:roast"));
            user.delete("roast");
            if (!seen.equals("[roast]dark") || !user.list().isEmpty()) {
                throw new AssertionError(seen);
            }
        }
    }

    static void channels() throws Exception {
        try (var channel = FileChannel.open(FILE, READ, WRITE); var other = FileChannel.open(Path.of("t"), CREATE, READ, WRITE)) {
            ByteBuffer[] parts = {ByteBuffer.allocate(3), ByteBuffer.allocateDirect(4)};
            show("scatter", () -> channel.read(parts) + " " + channel.position());
            show("gather", () -> channel.write(new ByteBuffer[] {parts[1].flip(), parts[0].flip()}));
            show("at", () -> channel.write(ByteBuffer.wrap(new byte[] {'!'}), 1) + " " + channel.read(ByteBuffer.allocate(1), 99));
            MappedByteBuffer shared = channel.map(FileChannel.MapMode.READ_WRITE, 2, 14);
            shared.put(0, (byte) 'M').put(12, "yz".getBytes());
            show("mapped", () -> shared.force().load().isLoaded());
            channel.map(FileChannel.MapMode.PRIVATE, 0, 4).put((byte) 'P');
            show("transfer", () -> channel.transferTo(1, 5, other) + " " + other.transferFrom(channel.position(10), 5, 99));
            channel.force(true);
            show("contents", () -> Files.readString(FILE) + " " + Files.readString(Path.of("t")) + " " + channel.truncate(4).size());
            try (FileLock lock = channel.lock(0, 2, false)) {
                show("locks", () -> lock.isValid() + " " + channel.tryLock(2, 2, true).isShared());
                show("overlap", channel::tryLock);
            }
        }
        try (var channel = AsynchronousFileChannel.open(FILE)) {
            show("asynchronous", () -> channel.read(ByteBuffer.allocate(9), 1).get());
        }
    }

    static void watching() throws Exception {
        Path watched = Files.createDirectory(Path.of("watched"));
        try (WatchService service = watched.getFileSystem().newWatchService()) {
            WatchKey key = watched.register(service, StandardWatchEventKinds.ENTRY_CREATE, StandardWatchEventKinds.ENTRY_DELETE);
            Files.delete(Files.createFile(watched.resolve("\u00e9")));
            for (int seen = 0; seen < 2; key.reset()) {
                for (WatchEvent<?> event : service.take().pollEvents()) {
                    System.out.println(event.kind() + " " + event.context() + " " + seen++);
                }
            }
            key.cancel();
        }
    }
}
