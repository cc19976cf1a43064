package stub.sun.nio.ch;

import demitasse.Body;
import demitasse.Renamed;
import demitasse.os.Events;

final class NativeThread_ {
    @Body
    static void init() {}

    @Body
    static boolean supportPendingSignals0() {
        return false;
    }

    @Body
    @Renamed
    static long current() {
        return Events.currentThread();
    }

    @Body
    @Renamed
    static void signal(long thread) {
        Events.interrupt(thread);
    }
}
