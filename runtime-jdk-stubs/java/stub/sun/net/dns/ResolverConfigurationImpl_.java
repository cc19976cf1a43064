package stub.sun.net.dns;

import demitasse.Body;
import demitasse.os.Hosts;

final class ResolverConfigurationImpl_ {
    @Body
    static String fallbackDomain0() {
        String host = Hosts.localName();
        int dot = host.indexOf('.');
        return dot < 0 ? null : host.substring(dot + 1);
    }
}
