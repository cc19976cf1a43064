package demitasse.os;

import java.io.IOException;
import java.util.Arrays;

/** Starts, awaits and inspects processes. */
public final class Processes {
    public static final int SIGKILL = 9, SIGTERM = 15;

    /** The unit of the times in /proc, USER_HZ. */
    public static final long MILLIS_PER_TICK = 10;

    private static final int EXECUTABLE = 1;

    private Processes() {}

    public static native long currentId();

    /**
     * Runs {@code program} with blocks of NUL-terminated strings for its arguments and, unless null, its environment.
     * Each of the three {@code streams} is a descriptor for the child, or -1 for a new pipe; it becomes -1, or this
     * side of that pipe.
     */
    private static native int spawn(
            byte[] program, byte[] arguments, byte[] environment, byte[] directory, int[] streams, boolean mergeErrors);

    /** Returns the exit code, or 128 plus the number of the fatal signal. */
    public static native int await(long id, boolean reap);

    public static native int kill(long id, int signal);

    public static int start(
            String name, byte[] arguments, byte[] environment, byte[] directory, int[] streams, boolean mergeErrors)
            throws IOException {
        String program = name.indexOf('/') >= 0 || name.isEmpty() ? name : search(name);
        int id = program == null
                ? -Errno.ENOENT
                : spawn(Names.encode(program), join(name, arguments), environment, directory, streams, mergeErrors);
        if (id == -Errno.ENOEXEC) {
            // By tradition, an executable file of no known format is a shell script.
            byte[] script = join("/bin/sh", join(program, arguments));
            id = spawn(Names.encode("/bin/sh"), script, environment, directory, streams, mergeErrors);
        }
        if (id < 0) {
            throw new IOException(Host.release() < 21
                    ? "error=" + -id + ", " + Errno.text(-id)
                    : "Exec failed, error: " + -id + " (" + Errno.text(-id) + ") ");
        }
        return id;
    }

    /** Goes by this process's PATH, not the child's. A file that cannot be run is the answer only if none can. */
    private static String search(String name) {
        byte[] path = Host.variable("PATH");
        String refused = null;
        for (String directory : (path == null ? ":/bin:/usr/bin" : Names.decode(path)).split(":", -1)) {
            String candidate = (directory.isEmpty() ? "." : directory) + "/" + name;
            Stat stat = Stat.of(candidate);
            if (stat.type() == Stat.REGULAR && Fs.access(Names.encode(candidate), EXECUTABLE) == 0) {
                return candidate;
            }
            refused = stat.result == 0 ? candidate : refused;
        }
        return refused;
    }

    private static byte[] join(String first, byte[] rest) {
        byte[] bytes = Names.encode(first);
        byte[] block = Arrays.copyOf(bytes, bytes.length + 1 + rest.length);
        System.arraycopy(rest, 0, block, bytes.length + 1, rest.length);
        return block;
    }

    /** What proc_pid_stat(5) says of a process. */
    public static final class Status {
        public final long parent, cpuTicks, startTicks;

        private Status(String[] fields) {
            // The third field is the first here.
            parent = Long.parseLong(fields[4 - 3]);
            cpuTicks = Long.parseLong(fields[14 - 3]) + Long.parseLong(fields[15 - 3]);
            startTicks = Long.parseLong(fields[22 - 3]);
        }

        /** Returns null if there is no such process. */
        public static Status of(long id) {
            String text = Io.readText("/proc/" + id + "/stat");
            // The second field is a name in parentheses, which may hold anything.
            return text.isEmpty() ? null : new Status(text.substring(text.lastIndexOf(')') + 2).split(" "));
        }

        public long startMillis() {
            return bootMillis() + startTicks * MILLIS_PER_TICK;
        }
    }

    /** Read once for each VM, as a process's start time is its identity and must not move with the clock. */
    private static native long bootMillis();
}
