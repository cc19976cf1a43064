package stub.java.lang;

import demitasse.Body;
import demitasse.os.Names;
import demitasse.os.Processes;
import java.io.IOException;
import java.util.Arrays;

final class ProcessImpl_ {
    @Body
    static void init() {}

    @Body
    int forkAndExec(
            int mode, byte[] helper, byte[] program, byte[] arguments, int argumentCount,
            byte[] environment, int variableCount, byte[] directory, int[] streams, boolean mergeErrors)
            throws IOException {
        String name = Names.decode(program, program.length - 1);
        byte[] start = directory == null ? null : Arrays.copyOf(directory, directory.length - 1);
        return Processes.start(name, arguments, environment, start, streams, mergeErrors);
    }
}
