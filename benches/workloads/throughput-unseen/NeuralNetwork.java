// Floating point: trains a small network by back-propagation.
import java.util.Random;

public class NeuralNetwork {
    static class Layer {
        final double[][] weights;
        final double[] biases, outputs, blame;
        double[] inputs;

        Layer(int from, int to, Random random) {
            weights = new double[to][from];
            biases = new double[to];
            outputs = new double[to];
            blame = new double[from];
            for (double[] row : weights) for (int i = 0; i < from; i++) row[i] = random.nextDouble() - 0.5;
        }

        double[] forward(double[] values) {
            inputs = values;
            for (int o = 0; o < outputs.length; o++) {
                double sum = biases[o];
                for (int i = 0; i < inputs.length; i++) sum += weights[o][i] * inputs[i];
                outputs[o] = sum / (1 + Math.abs(sum));
            }
            return outputs;
        }

        double[] backward(double[] errors, double rate) {
            java.util.Arrays.fill(blame, 0);
            for (int o = 0; o < outputs.length; o++) {
                double slack = 1 - Math.abs(outputs[o]), slope = errors[o] * slack * slack;
                for (int i = 0; i < inputs.length; i++) {
                    blame[i] += slope * weights[o][i];
                    weights[o][i] -= rate * slope * inputs[i];
                }
                biases[o] -= rate * slope;
            }
            return blame;
        }
    }

    public static void main(String[] args) {
        double scale = args.length > 0 ? Double.parseDouble(args[0]) : 1, loss = 0;
        Random random = new Random(9);
        Layer[] layers = {new Layer(8, 32, random), new Layer(32, 24, random), new Layer(24, 1, random)};
        for (int sample = 0; sample < 9000 * scale; sample++) {
            double[] values = new double[8];
            for (int i = 0; i < values.length; i++) values[i] = random.nextDouble() * 2 - 1;
            double wanted = values[0] * values[1] > values[2] ? 0.8 : -0.8;
            for (Layer layer : layers) values = layer.forward(values);
            double[] errors = {values[0] - wanted};
            loss = 0.99 * loss + 0.01 * errors[0] * errors[0];
            for (int i = layers.length - 1; i >= 0; i--) errors = layers[i].backward(errors, 0.05);
        }
        System.out.println("loss " + loss);
    }
}
