package stub.java.lang;

import demitasse.Body;
import demitasse.os.Errno;
import demitasse.os.Fs;
import demitasse.os.Host;
import demitasse.os.Io;
import demitasse.os.Names;
import demitasse.os.Processes;
import demitasse.os.Stat;
import java.util.Arrays;

final class ProcessHandleImpl_ {
    static int NOT_A_CHILD;

    @Body
    static void initNative() {}

    @Body
    static long getCurrentPid0() {
        return Processes.currentId();
    }

    @Body
    static int waitForProcessExit0(long id, boolean reap) {
        int result = Processes.await(id, reap);
        return result == -Errno.ECHILD ? NOT_A_CHILD : Math.max(result, -1);
    }

    /** Returns the start time. */
    @Body
    static long isAlive0(long id) {
        Processes.Status status = Processes.Status.of(id);
        return status == null ? -1 : status.startMillis();
    }

    @Body
    static long parent0(long id, long start) {
        Processes.Status status = Processes.Status.of(id);
        return status == null || start != 0 && start != status.startMillis() ? -1 : status.parent;
    }

    @Body
    static boolean destroy0(long id, long start, boolean force) {
        return (start == 0 || start == isAlive0(id))
                && Processes.kill(id, force ? Processes.SIGKILL : Processes.SIGTERM) == 0;
    }

    /** Counts the children of {@code parent}, or all processes if that is 0, and stores those that fit. */
    @Body
    static int getProcessPids0(long parent, long[] ids, long[] parents, long[] starts) {
        String[] names = Fs.list("/proc");
        if (names == null) {
            throw new RuntimeException("Unable to open /proc");
        }
        int count = 0;
        for (String name : names) {
            long id = Character.isDigit(name.charAt(0)) ? Long.parseLong(name) : 0;
            Processes.Status status = id == 0 ? null : Processes.Status.of(id);
            if (status == null || parent != 0 && status.parent != parent) {
                continue;
            }
            if (count < ids.length) {
                ids[count] = id;
                if (parents != null) {
                    parents[count] = status.parent;
                }
                if (starts != null) {
                    starts[count] = status.startMillis();
                }
            }
            count++;
        }
        return count;
    }

    static final class Info_ {
        String command, commandLine, user;
        String[] arguments;
        long totalTime, startTime;

        @Body
        void info0(long id) {
            Processes.Status status = Processes.Status.of(id);
            if (status == null) {
                return;
            }
            totalTime = status.cpuTicks * Processes.MILLIS_PER_TICK * 1_000_000;
            startTime = status.startMillis();
            String directory = "/proc/" + id;
            Stat owner = Stat.of(directory);
            byte[] userName = owner.result < 0 ? null : Host.userName((int) owner.fields[Stat.USER]);
            user = userName == null ? null : Names.decode(userName);
            command = Fs.linkTarget(directory + "/exe");
            String[] words = Io.readText(directory + "/cmdline").split("\0");
            if (words.length > 0 && !words[0].isEmpty()) {
                command = words[0] = command == null ? words[0] : command;
                commandLine = String.join(" ", words);
                arguments = words.length > 1 ? Arrays.copyOfRange(words, 1, words.length) : null;
            }
        }
    }
}
