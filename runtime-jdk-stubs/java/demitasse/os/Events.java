package demitasse.os;

/** Primitives that wait for descriptors. Timeouts are in milliseconds, and a negative one never ends. */
public final class Events {
    public static final short POLLIN = 1;
    public static final short POLLOUT = 4;
    public static final short POLLERR = 8;
    public static final short POLLHUP = 16;
    public static final short POLLNVAL = 32;

    private Events() {}

    /** Returns the events that hold, or 0 after the timeout. */
    public static native int poll(int fd, int events, long timeout);

    /** Takes an array of {@code struct pollfd}; returns how many are ready. */
    public static native int pollAll(long address, int count, long timeout);

    /** Waits until one of two descriptors can be read. */
    public static native int pollEither(int first, int second);

    public static native int newEpoll();

    public static native int epollControl(int epoll, int operation, int fd, int events);

    public static native int epollWait(int epoll, long address, int capacity, long timeout);

    public static native int epollEventSize();

    public static native int newEventCounter();

    public static native int newWatcher();

    public static native int addWatch(int watcher, byte[] path, int mask);

    public static native int removeWatch(int watcher, int watch);

    /** A positive name for the current thread. */
    public static native long currentThread();

    /** Makes the primitive in which a thread waits, if any, fail with EINTR. */
    public static native void interrupt(long thread);
}
