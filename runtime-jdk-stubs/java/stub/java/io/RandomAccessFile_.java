package stub.java.io;

import demitasse.Body;
import demitasse.Renamed;
import demitasse.os.Errno;
import demitasse.os.Io;
import demitasse.os.Streams;
import java.io.FileNotFoundException;
import java.io.IOException;

final class RandomAccessFile_ {
    static int O_RDWR, O_SYNC, O_DSYNC;

    FileDescriptor_ fd;

    @Body
    void open0(String path, int mode) throws FileNotFoundException {
        int sync = (mode & O_SYNC) != 0 ? Io.O_SYNC : (mode & O_DSYNC) != 0 ? Io.O_DSYNC : 0;
        Streams.open(fd, path, (mode & O_RDWR) != 0 ? Io.O_RDWR | Io.O_CREAT | sync : Io.O_RDONLY);
    }

    @Body
    int read0() throws IOException {
        return Streams.read(fd);
    }

    @Body
    void write0(int value) throws IOException {
        Streams.write(fd, value);
    }

    @Body
    long getFilePointer() throws IOException {
        return Streams.position(Streams.fd(fd));
    }

    @Body
    void seek0(long position) throws IOException {
        Errno.check(Io.seek(Streams.fd(fd), position, Io.SEEK_SET));
    }

    @Body
    @Renamed
    int readBytes(byte[] bytes, int offset, int length) throws IOException {
        return Streams.read(fd, bytes, offset, length);
    }

    @Body
    @Renamed
    void writeBytes(byte[] bytes, int offset, int length) throws IOException {
        Streams.write(fd, bytes, offset, length);
    }

    @Body
    @Renamed
    long length() throws IOException {
        return Streams.size(Streams.fd(fd));
    }

    @Body
    @Renamed
    void setLength(long length) throws IOException {
        long position = getFilePointer();
        Errno.check(Io.truncate(fd.fd, length));
        if (position > length) {
            Errno.check(Io.seek(fd.fd, 0, Io.SEEK_END));
        }
    }
}
