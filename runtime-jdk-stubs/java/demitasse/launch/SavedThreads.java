package demitasse.launch;

/** The threads of the VM that built a boot image. Each run that starts from the image brings them to life. */
final class SavedThreads {
    static Thread main;

    /** The JDK's own, which were started but have never run. */
    static Object[] threads;

    private SavedThreads() {}
}
