package stub.java.io;

import demitasse.Body;
import demitasse.os.Errno;
import demitasse.os.Fs;
import demitasse.os.Io;
import demitasse.os.Stat;
import demitasse.os.Streams;
import java.io.FileNotFoundException;
import java.io.IOException;

final class FileInputStream_ {
    FileDescriptor_ fd;

    @Body
    void open0(String path) throws FileNotFoundException {
        Streams.open(fd, path, Io.O_RDONLY);
    }

    @Body
    int read0() throws IOException {
        return Streams.read(fd);
    }

    @Body
    int readBytes(byte[] b, int offset, int length) throws IOException {
        return Streams.read(fd, b, offset, length);
    }

    @Body
    long length0() throws IOException {
        return Streams.size(Streams.fd(fd));
    }

    @Body
    long position0() throws IOException {
        return Streams.position(Streams.fd(fd));
    }

    @Body
    int available0() throws IOException {
        return Streams.available(Streams.fd(fd));
    }

    @Body
    boolean isRegularFile0(FileDescriptor_ file) {
        return new Stat(file.fd, Fs.SELF, 0).type() == Stat.REGULAR;
    }

    @Body
    long skip0(long count) throws IOException {
        long start = Streams.position(Streams.fd(fd));
        return Errno.check(Io.seek(fd.fd, count, Io.SEEK_CUR)) - start;
    }
}
