package stub.sun.net.spi;

import demitasse.Body;

final class DefaultProxySelector_ {
    /** A desktop's proxy settings are behind GNOME's libraries. Without them the JDK goes by system properties. */
    @Body
    static boolean init() {
        return false;
    }
}
