package stub.java.io;

import demitasse.Body;
import demitasse.os.Io;
import demitasse.os.Streams;
import java.io.FileNotFoundException;
import java.io.IOException;

final class FileOutputStream_ {
    FileDescriptor_ fd;

    @Body
    void open0(String path, boolean append) throws FileNotFoundException {
        Streams.open(fd, path, Io.O_WRONLY | Io.O_CREAT | (append ? Io.O_APPEND : Io.O_TRUNC));
    }

    @Body
    void write(int value, boolean append) throws IOException {
        Streams.write(fd, value);
    }

    @Body
    void writeBytes(byte[] bytes, int offset, int length, boolean append) throws IOException {
        Streams.write(fd, bytes, offset, length);
    }
}
