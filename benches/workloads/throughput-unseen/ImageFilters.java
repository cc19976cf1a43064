// Array loops: blurs a picture, finds its edges, equalizes it and counts its regions.
public class ImageFilters {
    static final int WIDTH = 256, HEIGHT = 192;

    static int[] convolve(int[] pixels, int[][] kernel, int divisor) {
        int[] result = new int[pixels.length];
        for (int y = 1; y < HEIGHT - 1; y++) {
            for (int x = 1; x < WIDTH - 1; x++) {
                int sum = 0;
                for (int ky = 0; ky < 3; ky++) {
                    for (int kx = 0; kx < 3; kx++) sum += kernel[ky][kx] * pixels[(y + ky - 1) * WIDTH + x + kx - 1];
                }
                result[y * WIDTH + x] = Math.min(255, Math.abs(sum / divisor));
            }
        }
        return result;
    }

    static void equalize(int[] pixels) {
        int[] below = new int[256];
        for (int pixel : pixels) below[pixel]++;
        for (int level = 1; level < 256; level++) below[level] += below[level - 1];
        for (int i = 0; i < pixels.length; i++) pixels[i] = (int) (255.0 * below[pixels[i]] / pixels.length);
    }

    static int regions(int[] pixels) {
        int[] queue = new int[pixels.length], steps = {1, -1, WIDTH, -WIDTH};
        boolean[] seen = new boolean[pixels.length];
        int count = 0;
        for (int start = 0; start < pixels.length; start++) {
            if (seen[start] || pixels[start] < 128) continue;
            count++;
            seen[queue[0] = start] = true;
            for (int head = 0, tail = 1; head < tail; head++) {
                for (int step : steps) {
                    int next = queue[head] + step;
                    if (next >= 0 && next < pixels.length && !seen[next] && pixels[next] >= 128) seen[queue[tail++] = next] = true;
                }
            }
        }
        return count;
    }

    public static void main(String[] args) {
        double scale = args.length > 0 ? Double.parseDouble(args[0]) : 1;
        long total = 0;
        for (int frame = 0; frame < 25 * scale; frame++) {
            int[] pixels = new int[WIDTH * HEIGHT];
            for (int i = 0; i < pixels.length; i++) pixels[i] = (i % WIDTH * (i / WIDTH) + frame * 7 ^ i >> 3) & 255;
            int[] blurred = convolve(pixels, new int[][] {{1, 2, 1}, {2, 4, 2}, {1, 2, 1}}, 16);
            int[] edges = convolve(blurred, new int[][] {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}}, 1);
            equalize(edges);
            total += regions(edges);
        }
        System.out.println(total + " regions");
    }
}
