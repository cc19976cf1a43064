// Hand-written data structures, and a little stack machine: fields, pointers and small methods.
public class Structures {
    static final class Node {
        int key, height = 1;
        Node left, right;

        Node(int key) { this.key = key; }
    }

    static int height(Node node) { return node == null ? 0 : node.height; }

    static Node measured(Node node) {
        node.height = 1 + Math.max(height(node.left), height(node.right));
        return node;
    }

    static Node turnRight(Node node) {
        Node top = node.left;
        node.left = top.right;
        top.right = measured(node);
        return measured(top);
    }

    static Node turnLeft(Node node) {
        Node top = node.right;
        node.right = top.left;
        top.left = measured(node);
        return measured(top);
    }

    static Node insert(Node node, int key) {
        if (node == null) return new Node(key);
        if (key < node.key) node.left = insert(node.left, key);
        else if (key > node.key) node.right = insert(node.right, key);
        int tilt = height(node.left) - height(node.right);
        return tilt > 1 ? turnRight(node) : tilt < -1 ? turnLeft(node) : measured(node);
    }

    record Tree(Tree left, Tree right) {
        static Tree grow(int depth) { return depth == 0 ? new Tree(null, null) : new Tree(grow(depth - 1), grow(depth - 1)); }

        int size() { return left == null ? 1 : 1 + left.size() + right.size(); }
    }

    static class Heap {
        private final long[] items = new long[1 << 14];
        private int size;

        void add(long item) {
            int at = size++;
            for (; at > 0 && items[(at - 1) / 2] > item; at = (at - 1) / 2) items[at] = items[(at - 1) / 2];
            items[at] = item;
        }

        long remove() {
            long least = items[0], last = items[--size];
            int at = 0;
            for (int child = 1; child < size; child = 2 * at + 1) {
                if (child + 1 < size && items[child + 1] < items[child]) child++;
                if (items[child] >= last) break;
                items[at] = items[child];
                at = child;
            }
            items[at] = last;
            return least;
        }
    }

    static class Sets {
        final int[] parent = new int[20_000];

        Sets() { for (int i = 0; i < parent.length; i++) parent[i] = i; }

        int find(int x) {
            while (parent[x] != x) x = parent[x] = parent[parent[x]];
            return x;
        }
    }

    static class Trie {
        final Trie[] next = new Trie[26];
        int count;

        int add(String word) {
            Trie node = this;
            for (int i = 0; i < word.length(); i++) {
                int letter = word.charAt(i) - 'a';
                if (node.next[letter] == null) node.next[letter] = new Trie();
                node = node.next[letter];
            }
            return ++node.count;
        }
    }

    static class Particle {
        double x, y, vx = 1.5, vy = -0.5;

        void move(double time) {
            vy -= 9.81 * time;
            x += vx * time;
            y += vy * time;
            if (y < 0) vy = -vy * 0.9;
        }
    }

    static class Machine {
        enum Op { PUSH, LOAD, STORE, ADD, TIMES, JUMP_IF_POSITIVE }

        static final Op[] OPS = Op.values();
        final int[] code = {1, 1, 0, 31, 4, 0, 1, 0, 3, 0, 2, 1, 1, 0, 0, -1, 3, 0, 2, 0, 1, 0, 5, 0};
        final int[] stack = new int[8], variables = {8000, 0};
        int top, counter;

        int run() {
            while (counter < code.length) {
                Op op = OPS[code[counter++]];
                int operand = code[counter++];
                switch (op) {
                    case PUSH -> stack[top++] = operand;
                    case LOAD -> stack[top++] = variables[operand];
                    case STORE -> variables[operand] = stack[--top];
                    case ADD -> stack[--top - 1] += stack[top];
                    case TIMES -> stack[--top - 1] *= stack[top];
                    case JUMP_IF_POSITIVE -> counter = stack[--top] > 0 ? operand : counter;
                }
            }
            return variables[1];
        }
    }

    public static void main(String[] args) {
        double scale = args.length > 0 ? Double.parseDouble(args[0]) : 1;
        java.util.Random random = new java.util.Random(5);
        String[] words = new String[2000];
        for (int i = 0; i < words.length; i++) words[i] = Long.toString(random.nextLong() >>> 20, 36).replaceAll("\\d", "e");
        Particle[] particles = new Particle[500];
        for (int i = 0; i < particles.length; i++) particles[i] = new Particle();
        long sum = 0;
        for (int round = 0; round < 30 * scale; round++) {
            Node root = null;
            Heap heap = new Heap();
            Sets sets = new Sets();
            Trie trie = new Trie();
            for (int i = 0; i < 5000; i++) root = insert(root, random.nextInt(100_000));
            for (int i = 0; i < 8000; i++) heap.add(random.nextInt());
            while (heap.size > 0) sum += heap.remove() & 3;
            for (int i = 0; i < 15_000; i++) sets.parent[sets.find(random.nextInt(20_000))] = sets.find(i);
            for (int i = 0; i < 12_000; i++) sum += trie.add(words[i % words.length]);
            for (int step = 0; step < 100; step++) for (Particle particle : particles) particle.move(0.01);
            sum += root.height + Tree.grow(15).size() + sets.find(7) + new Machine().run();
        }
        System.out.println(sum + " " + particles[0].y);
    }
}
