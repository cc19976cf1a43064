package stub.sun.nio.ch;

import demitasse.Body;
import demitasse.os.Channels;
import demitasse.os.Events;
import java.io.IOException;

final class PollSelectorImpl_ {
    @Body
    static int poll(long address, int count, int timeout) throws IOException {
        return (int) Channels.status(Events.pollAll(address, count, timeout));
    }
}
