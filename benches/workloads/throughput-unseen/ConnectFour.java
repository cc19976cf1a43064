// Recursion and small methods: an alpha-beta search over a board of enums.
public class ConnectFour {
    enum Disc {
        NONE, RED, YELLOW;

        Disc other() { return this == RED ? YELLOW : RED; }
    }

    static final int[][] DIRECTIONS = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};
    final Disc[][] board = new Disc[7][6];
    final int[] heights = new int[7];
    long positions;

    boolean holds(int column, int row, Disc disc) {
        return column >= 0 && column < 7 && row >= 0 && row < 6 && board[column][row] == disc;
    }

    int run(int column, int row, int dc, int dr, Disc disc) {
        return holds(column + dc, row + dr, disc) ? 1 + run(column + dc, row + dr, dc, dr, disc) : 0;
    }

    int longestLine(int column, int row, Disc disc) {
        int longest = 0;
        for (int[] d : DIRECTIONS) longest = Math.max(longest, 1 + run(column, row, d[0], d[1], disc) + run(column, row, -d[0], -d[1], disc));
        return longest;
    }

    int search(Disc disc, int depth, int alpha, int beta) {
        positions++;
        for (int column = 0; column < 7 && alpha < beta; column++) {
            if (heights[column] == 6) continue;
            int row = heights[column]++, line = longestLine(column, row, disc);
            board[column][row] = disc;
            int score = line >= 4 ? 100 + depth : depth == 0 ? line - Math.abs(column - 3) : -search(disc.other(), depth - 1, -beta, -alpha);
            board[column][--heights[column]] = Disc.NONE;
            if (score > alpha) alpha = score;
        }
        return alpha;
    }

    public static void main(String[] args) {
        double scale = args.length > 0 ? Double.parseDouble(args[0]) : 1;
        long scores = 0, positions = 0;
        for (int game = 0; game < 10 * scale; game++) {
            ConnectFour it = new ConnectFour();
            it.board[game % 7][it.heights[game % 7]++] = Disc.RED;
            scores += it.search(Disc.YELLOW, 6, -1000, 1000);
            positions += it.positions;
        }
        System.out.println(scores + " after " + positions + " positions");
    }
}
