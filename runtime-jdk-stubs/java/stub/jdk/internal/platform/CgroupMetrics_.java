package stub.jdk.internal.platform;

import demitasse.Body;
import demitasse.os.Host;
import demitasse.os.Names;
import demitasse.os.Nio;
import stub.sun.nio.fs.UnixMountEntry_;

final class CgroupMetrics_ {
    @Body
    static boolean isUseContainerSupport() {
        return true;
    }

    /** As for HotSpot, a container is where the control groups cannot be written. */
    @Body
    static boolean isContainerized0() {
        boolean found = false;
        for (UnixMountEntry_ mount : Nio.mounts("/proc/mounts")) {
            if (Names.decode(mount.fstype).startsWith("cgroup")) {
                if (!Names.decode(mount.opts).startsWith("ro")) {
                    return false;
                }
                found = true;
            }
        }
        return found;
    }

    @Body
    static long getTotalMemorySize0() {
        return Host.totalMemory();
    }

    @Body
    static long getTotalSwapSize0() {
        return Host.totalSwap();
    }
}
