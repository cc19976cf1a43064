// Floating-point kernels: matrix products, elimination, a Fourier transform, relaxation, clustering and a fractal.
public class LinearAlgebra {
    static long seed = 11;

    static double random() {
        seed = (seed * 25214903917L + 11) & ((1L << 48) - 1);
        return (double) seed / (1L << 48);
    }

    static double[][] matrix(int rows, int columns) {
        double[][] m = new double[rows][columns];
        for (int i = 0; i < rows; i++) for (int j = 0; j < columns; j++) m[i][j] = random() - 0.5;
        return m;
    }

    static double product(double[][] a, double[][] b) {
        int n = a.length;
        double[][] c = new double[n][n];
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < n; j++) {
                double sum = 0;
                for (int k = 0; k < n; k++) sum += a[i][k] * b[k][j];
                c[i][j] = sum;
            }
        }
        return c[1][n - 1];
    }

    static float flatProduct(int n) {
        float[] a = new float[n * n], b = new float[n * n], c = new float[n * n];
        for (int i = 0; i < a.length; i++) {
            a[i] = i % 7 * 0.25f;
            b[i] = 1.0f / (1 + i % 5);
        }
        for (int i = 0; i < n; i++) {
            for (int k = 0; k < n; k++) {
                float left = a[i * n + k];
                for (int j = 0; j < n; j++) c[i * n + j] += left * b[k * n + j];
            }
        }
        return c[n + 3];
    }

    static double eliminate(double[][] m) {
        for (int column = 0; column < m.length; column++) {
            int pivot = column;
            for (int row = column + 1; row < m.length; row++) {
                if (Math.abs(m[row][column]) > Math.abs(m[pivot][column])) pivot = row;
            }
            double[] top = m[pivot];
            m[pivot] = m[column];
            m[column] = top;
            for (int row = column + 1; row < m.length; row++) {
                double factor = m[row][column] / top[column];
                for (int j = column; j < top.length; j++) m[row][j] -= factor * top[j];
            }
        }
        return m[7][9];
    }

    static double fourier(double[] re, double[] im) {
        int n = re.length;
        for (int length = n; length > 1; length >>= 1) {
            double angle = -2 * Math.PI / length, stepRe = StrictMath.cos(angle), stepIm = StrictMath.sin(angle);
            for (int start = 0; start < n; start += length) {
                double wr = 1, wi = 0;
                for (int i = start, j = start + length / 2; j < start + length; i++, j++) {
                    double dr = re[i] - re[j], di = im[i] - im[j];
                    re[i] += re[j];
                    im[i] += im[j];
                    re[j] = dr * wr - di * wi;
                    im[j] = dr * wi + di * wr;
                    double next = wr * stepRe - wi * stepIm;
                    wi = wr * stepIm + wi * stepRe;
                    wr = next;
                }
            }
        }
        return Math.sqrt(re[5] * re[5] + im[5] * im[5]);
    }

    static double relax(double[][] grid, int sweeps) {
        for (int sweep = 0; sweep < sweeps; sweep++) {
            for (int i = 1; i < grid.length - 1; i++) {
                for (int j = 1; j < grid[i].length - 1; j++) {
                    grid[i][j] = 0.3 * (grid[i - 1][j] + grid[i + 1][j] + grid[i][j - 1] + grid[i][j + 1]) - 0.2 * grid[i][j];
                }
            }
        }
        return grid[9][9];
    }

    static int cluster(double[][] points, double[][] centres) {
        int total = 0;
        for (double[] point : points) {
            int nearest = 0;
            double least = Double.MAX_VALUE;
            for (int c = 0; c < centres.length; c++) {
                double distance = 0;
                for (int d = 0; d < point.length; d++) {
                    double gap = point[d] - centres[c][d];
                    distance += gap * gap;
                }
                if (distance < least) {
                    least = distance;
                    nearest = c;
                }
            }
            total += nearest;
        }
        return total;
    }

    static int fractal(int size) {
        int steps = 0;
        for (int row = 0; row < size; row++) {
            for (int column = 0; column < size; column++) {
                double cx = 2.5 * column / size - 2.0, cy = 2.0 * row / size - 1.0, x = 0, y = 0;
                for (int i = 0; i < 100 && x * x + y * y <= 4.0; i++, steps++) {
                    double next = x * x - y * y + cx;
                    y = 2 * x * y + cy;
                    x = next;
                }
            }
        }
        return steps;
    }

    public static void main(String[] args) {
        double scale = args.length > 0 ? Double.parseDouble(args[0]) : 1, sum = 0;
        for (int round = 0; round < 20 * scale; round++) {
            sum += product(matrix(70, 70), matrix(70, 70)) + flatProduct(64) + eliminate(matrix(100, 100));
            sum += fourier(matrix(1, 8192)[0], new double[8192]) + relax(matrix(60, 60), 30);
            sum += cluster(matrix(2000, 8), matrix(16, 8)) + fractal(70);
        }
        System.out.println(sum);
    }
}
