package stub.sun.net;

import demitasse.Body;
import demitasse.os.Hosts;

final class PortConfig_ {
    @Body
    static int getLower0() {
        return Hosts.ephemeralPort(0);
    }

    @Body
    static int getUpper0() {
        return Hosts.ephemeralPort(1);
    }
}
