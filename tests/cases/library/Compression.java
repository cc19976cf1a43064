import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.zip.*;

/** Inflaters, deflaters and checksums, on arrays and on direct buffers. */
public class Compression {
    static void show(String label, Callable<Object> action) {
        try {
            System.out.println(label + ": " + action.call());
        } catch (Exception | LinkageError e) {
            System.out.println(label + ": " + e);
        }
    }

    static final byte[] TEXT = new Random(1).ints(4000, 0, 300).boxed().toList().toString().getBytes();

    static ByteBuffer buffer(boolean direct, int size) {
        return direct ? ByteBuffer.allocateDirect(size) : ByteBuffer.allocate(size);
    }

    static ByteBuffer text(boolean direct) {
        return buffer(direct, TEXT.length).put(TEXT).flip();
    }

    static ByteBuffer finish(Deflater deflater, boolean direct) {
        ByteBuffer packed = buffer(direct, 2 * TEXT.length);
        deflater.finish();
        while (!deflater.finished()) {
            deflater.deflate(packed);
        }
        return packed.flip();
    }

    public static void main(String[] args) throws Exception {
        for (int variant = 0; variant < 8; variant++) {
            boolean directText = (variant & 1) != 0, directPacked = (variant & 2) != 0, raw = (variant & 4) != 0;
            Deflater deflater = new Deflater(variant + 1, raw);
            deflater.setInput(text(directText));
            ByteBuffer packed = finish(deflater, directPacked), plain = buffer(directText, TEXT.length + 1);
            System.out.print(packed.remaining() + " " + packed.hashCode() + " " + deflater.getAdler());
            Inflater inflater = new Inflater(raw);
            inflater.setInput(packed);
            inflater.inflate(plain);
            System.out.println(" " + inflater.finished() + " " + plain.flip().equals(text(false)));
            deflater.end();
            inflater.end();
        }

        Deflater deflater = new Deflater();
        deflater.setDictionary(TEXT, 0, 100);
        deflater.setStrategy(Deflater.HUFFMAN_ONLY);
        deflater.setInput(TEXT);
        Inflater inflater = new Inflater();
        inflater.setInput(finish(deflater, false));
        byte[] plain = new byte[TEXT.length];
        show("dictionary", () -> inflater.inflate(plain) + " " + inflater.needsDictionary() + " " + inflater.getAdler());
        show("wrong dictionary", () -> { inflater.setDictionary(new byte[5]); return null; });
        inflater.setDictionary(text(true).limit(100));
        show("with dictionary", () -> inflater.inflate(plain) + " " + Arrays.equals(plain, TEXT));

        inflater.reset();
        inflater.setInput(TEXT);
        show("bad header", () -> inflater.inflate(plain));
        deflater.reset();
        deflater.setInput(TEXT);
        ByteBuffer damaged = finish(deflater, false);
        damaged.put(damaged.limit() - 1, (byte) 0);
        inflater.reset();
        inflater.setInput(damaged);
        show("bad sum", () -> inflater.inflate(plain));
        show("progress", () -> inflater.getBytesRead() + " " + inflater.getBytesWritten());
        show("bad level", () -> new Deflater(12));

        for (Checksum sum : List.of(new CRC32(), new Adler32())) {
            sum.update(200);
            sum.update(TEXT, 5, 1000);
            sum.update(text(true).position(7));
            sum.update(new byte[0]);
            System.out.println(sum.getValue());
        }
    }
}
