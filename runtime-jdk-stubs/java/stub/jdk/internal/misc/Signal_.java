package stub.jdk.internal.misc;

import demitasse.Body;
import demitasse.os.Signals;

public final class Signal_ {
    public static native void dispatch(int signal);

    @Body
    static int findSignal0(String name) {
        return Signals.number(name);
    }

    @Body
    static long handle0(int signal, long disposition) {
        return Signals.handle(signal, disposition);
    }

    @Body
    static void raise0(int signal) {
        Signals.send(signal);
    }
}
