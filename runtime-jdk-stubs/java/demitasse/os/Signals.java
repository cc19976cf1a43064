package demitasse.os;

import stub.jdk.internal.misc.Signal_;

/**
 * Signals. They belong to the process, so a VM takes them only once its host calls {@link #startDispatcher}. Until then, the
 * handlers that Java code sets are only noted.
 */
public final class Signals extends Thread {
    /** The dispositions of {@code jdk.internal.misc.Signal}. */
    private static final int DEFAULT = 0, IGNORE = 1, JAVA = 2, REFUSED = -1;

    private static final int SIGHUP = 1, SIGINT = 2, SIGQUIT = 3, SIGILL = 4, SIGFPE = 8, SIGKILL = 9, SIGSEGV = 11;
    private static final int SIGTERM = 15, SIGSTOP = 19;

    private static final byte[] DISPOSITIONS = new byte[65];

    private Signals(ThreadGroup group) {
        super(group, null, "Signal Dispatcher", 0, false);
    }

    /** Returns -1 for an unknown name. */
    public static native int number(String name);

    public static native int raise(int signal);

    private static native boolean isIgnored(int signal);

    private static native boolean isListening();

    private static native int listen(int signal);

    /** Waits for a signal that this VM listens for. */
    private static native int next();

    private static native int actByDefault(int signal);

    private static native String threadDump();

    /** Takes the signals that have handlers, and SIGQUIT for thread dumps. */
    public static void startDispatcher() {
        listen(SIGQUIT);
        for (int signal = 1; signal < DISPOSITIONS.length; signal++) {
            if (DISPOSITIONS[signal] != DEFAULT && !staysIgnored(signal)) {
                listen(signal);
            }
        }
        Thread dispatcher = new Signals(currentThread().getThreadGroup().getParent());
        dispatcher.setDaemon(true);
        dispatcher.setPriority(MAX_PRIORITY - 1);
        dispatcher.start();
    }

    /** Under nohup and in background jobs, a signal that would end the VM is ignored, and must remain so. */
    private static boolean staysIgnored(int signal) {
        return (signal == SIGHUP || signal == SIGINT || signal == SIGTERM) && isIgnored(signal);
    }

    /** Returns the disposition that the signal had. */
    public static long handle(int signal, long disposition) {
        boolean reserved = switch (signal) {
            case SIGQUIT, SIGILL, SIGFPE, SIGKILL, SIGSEGV, SIGSTOP -> true;
            default -> false;
        };
        if (reserved) {
            return REFUSED;
        }
        if (isListening()) {
            if (staysIgnored(signal)) {
                return IGNORE;
            }
            if (listen(signal) < 0) {
                return REFUSED;
            }
        }
        long previous = DISPOSITIONS[signal];
        DISPOSITIONS[signal] = (byte) disposition;
        return previous;
    }

    /** Without a listener, a signal raised by Java code goes straight to its handler. */
    public static void send(int signal) {
        if (isListening()) {
            raise(signal);
        } else {
            Signal_.dispatch(signal);
        }
    }

    @Override
    public void run() {
        for (int signal; (signal = next()) > 0; ) {
            if (signal == SIGQUIT) {
                byte[] dump = Names.encode(threadDump());
                Io.write(1, dump, 0, dump.length);
            } else if (DISPOSITIONS[signal] == JAVA) {
                Signal_.dispatch(signal);
            } else if (DISPOSITIONS[signal] == DEFAULT) {
                actByDefault(signal);
            }
        }
    }
}
