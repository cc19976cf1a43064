package stub.com.sun.security.auth.module;

import demitasse.Body;
import demitasse.os.Host;
import demitasse.os.Names;
import stub.jdk.internal.misc.VM_;

final class UnixSystem_ {
    String username;
    long uid, gid;
    long[] groups;

    @Body
    void getUnixInfo() {
        uid = VM_.getuid();
        gid = VM_.getgid();
        byte[] name = Host.userName((int) uid);
        username = name == null ? null : Names.decode(name);
        groups = new long[Host.groups(new long[0])];
        Host.groups(groups);
    }
}
