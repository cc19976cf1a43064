// Bytes and bits: compresses text with LZW, then with a Huffman code, and restores it, through byte streams.
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.*;

public class TextCompressor {
    static final int CODE_BITS = 12, CODES = 1 << CODE_BITS;

    static class BitWriter {
        private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        private long pending;
        private int count;

        void write(int value, int width) {
            pending = pending << width | value;
            for (count += width; count >= 8; count -= 8) bytes.write((int) (pending >>> count - 8));
        }

        byte[] finish() {
            write(0, -count & 7);
            return bytes.toByteArray();
        }
    }

    static class BitReader {
        private final ByteArrayInputStream bytes;
        private int pending, count;

        BitReader(byte[] data) { bytes = new ByteArrayInputStream(data); }

        int read(int width) {
            for (; count < width; count += 8) pending = pending << 8 | bytes.read();
            count -= width;
            return pending >>> count & (1 << width) - 1;
        }
    }

    static byte[] lzwPack(byte[] input) {
        Map<Integer, Integer> phrases = new HashMap<>();
        BitWriter out = new BitWriter();
        int phrase = input[0] & 0xff;
        for (int i = 1; i < input.length; i++) {
            int next = input[i] & 0xff;
            Integer longer = phrases.get(phrase << 8 | next);
            if (longer != null) {
                phrase = longer;
                continue;
            }
            out.write(phrase, CODE_BITS);
            if (256 + phrases.size() < CODES) phrases.put(phrase << 8 | next, 256 + phrases.size());
            phrase = next;
        }
        out.write(phrase, CODE_BITS);
        return out.finish();
    }

    static byte[] lzwUnpack(byte[] packed, int length) {
        int[] starts = new int[CODES], lengths = new int[CODES];
        byte[] output = new byte[length];
        BitReader in = new BitReader(packed);
        for (int end = 0, defined = 256; end < length; ) {
            int code = in.read(CODE_BITS), start = end;
            if (code < 256) output[end++] = (byte) code;
            else for (int i = 0; i < lengths[code]; i++) output[end++] = output[starts[code] + i];
            if (defined < CODES) {
                starts[defined] = start;
                lengths[defined++] = end - start + 1;
            }
        }
        return output;
    }

    static class Node implements Comparable<Node> {
        final int weight, symbol;
        final Node zero, one;

        Node(int weight, int symbol, Node zero, Node one) {
            this.weight = weight;
            this.symbol = symbol;
            this.zero = zero;
            this.one = one;
        }

        boolean isLeaf() { return zero == null; }

        void assignCodes(int code, int width, int[] codes, int[] widths) {
            if (isLeaf()) {
                codes[symbol] = code;
                widths[symbol] = width;
            } else {
                zero.assignCodes(code << 1, width + 1, codes, widths);
                one.assignCodes(code << 1 | 1, width + 1, codes, widths);
            }
        }

        @Override
        public int compareTo(Node other) {
            return weight != other.weight ? Integer.compare(weight, other.weight) : symbol - other.symbol;
        }
    }

    static Node huffmanTree(byte[] input) {
        int[] counts = new int[256];
        for (byte b : input) counts[b & 0xff]++;
        PriorityQueue<Node> forest = new PriorityQueue<>();
        for (int symbol = 0; symbol < 256; symbol++) {
            if (counts[symbol] > 0) forest.add(new Node(counts[symbol], symbol, null, null));
        }
        while (forest.size() > 1) {
            Node a = forest.poll(), b = forest.poll();
            forest.add(new Node(a.weight + b.weight, a.symbol, a, b));
        }
        return forest.poll();
    }

    static byte[] huffmanPack(byte[] input, Node tree) {
        int[] codes = new int[256], widths = new int[256];
        tree.assignCodes(0, 0, codes, widths);
        BitWriter out = new BitWriter();
        for (byte b : input) out.write(codes[b & 0xff], widths[b & 0xff]);
        return out.finish();
    }

    static byte[] huffmanUnpack(byte[] packed, Node tree) {
        byte[] output = new byte[tree.weight];
        BitReader in = new BitReader(packed);
        for (int i = 0; i < output.length; i++) {
            Node node = tree;
            while (!node.isLeaf()) node = in.read(1) == 0 ? node.zero : node.one;
            output[i] = (byte) node.symbol;
        }
        return output;
    }

    static final String[] WORDS =
            "the of a ship harbour morning sailed under grey light and crew waited for tide to turn north".split(" ");

    public static void main(String[] args) {
        double scale = args.length > 0 ? Double.parseDouble(args[0]) : 1;
        int chapters = (int) Math.ceil(20 * scale);
        Random random = new Random(11);
        long plain = 0, compressed = 0, checksum = 0;
        for (int chapter = 0; chapter < chapters; chapter++) {
            StringJoiner words = new StringJoiner(" ");
            for (int i = 0; i < 5000; i++) words.add(WORDS[random.nextInt(1 + random.nextInt(WORDS.length))]);
            byte[] text = words.toString().getBytes(StandardCharsets.UTF_8);
            byte[] phrases = lzwPack(text);
            Node tree = huffmanTree(phrases);
            byte[] packed = huffmanPack(phrases, tree);
            byte[] restored = lzwUnpack(huffmanUnpack(packed, tree), text.length);
            if (!Arrays.equals(text, restored)) throw new IllegalStateException("chapter " + chapter + " is damaged");
            plain += text.length;
            compressed += packed.length;
            checksum = checksum * 31 + Arrays.hashCode(packed);
        }
        System.out.println(plain + " bytes packed into " + compressed + ", checksum " + checksum);
    }
}
