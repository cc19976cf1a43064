// Floating point over short-lived objects: traces spheres on a chequered floor, with shadows and reflections.
import java.util.List;
import java.util.Optional;

public class RayTracer {
    record Vector(double x, double y, double z) {
        Vector plus(Vector v) { return new Vector(x + v.x, y + v.y, z + v.z); }
        Vector minus(Vector v) { return new Vector(x - v.x, y - v.y, z - v.z); }
        Vector times(double k) { return new Vector(x * k, y * k, z * k); }
        double dot(Vector v) { return x * v.x + y * v.y + z * v.z; }
        Vector unit() { return times(1 / Math.sqrt(dot(this))); }
    }

    record Ray(Vector origin, Vector direction) {
        Vector at(double distance) { return origin.plus(direction.times(distance)); }
    }

    record Hit(Shape shape, double distance) {}

    interface Shape {
        /** The distance along the ray, or a negative number for a miss. */
        double intersect(Ray ray);
        Vector normal(Vector point);
        Vector colour(Vector point);
        default double shine() { return 0.2; }
    }

    record Sphere(Vector centre, double radius, Vector paint, double shine) implements Shape {
        public double intersect(Ray ray) {
            Vector offset = centre.minus(ray.origin());
            double along = offset.dot(ray.direction());
            double inside = radius * radius - offset.dot(offset) + along * along;
            return inside < 0 ? -1 : along - Math.sqrt(inside);
        }
        public Vector normal(Vector point) { return point.minus(centre).unit(); }
        public Vector colour(Vector point) { return paint; }
    }

    static class Floor implements Shape {
        static final Vector UP = new Vector(0, 1, 0), LIGHT = new Vector(1, 1, 1), DARK = new Vector(0.1, 0.1, 0.2);

        public double intersect(Ray ray) {
            return ray.direction().y() >= 0 ? -1 : -ray.origin().y() / ray.direction().y();
        }
        public Vector normal(Vector point) { return UP; }
        public Vector colour(Vector point) {
            return (long) (Math.floor(point.x()) + Math.floor(point.z())) % 2 == 0 ? LIGHT : DARK;
        }
    }

    static final int WIDTH = 64, HEIGHT = 48;
    static final Vector SKY = new Vector(0.4, 0.6, 0.9);
    static final Vector[] LAMPS = {new Vector(-4, 6, -3), new Vector(5, 4, 0)};
    static final List<Shape> SCENE = List.of(
            new Floor(),
            new Sphere(new Vector(0, 1, 3), 1, new Vector(0.9, 0.2, 0.2), 0.5),
            new Sphere(new Vector(-1.8, 0.6, 2), 0.6, new Vector(0.2, 0.8, 0.3), 0.1),
            new Sphere(new Vector(1.7, 0.8, 2.4), 0.8, new Vector(0.9, 0.9, 0.9), 0.8));

    static Optional<Hit> nearest(Ray ray) {
        Hit best = null;
        for (Shape shape : SCENE) {
            double distance = shape.intersect(ray);
            if (distance > 1e-6 && (best == null || distance < best.distance())) best = new Hit(shape, distance);
        }
        return Optional.ofNullable(best);
    }

    static Vector trace(Ray ray, int bounces) {
        return nearest(ray).map(hit -> shade(ray, hit, bounces)).orElse(SKY);
    }

    static Vector shade(Ray ray, Hit hit, int bounces) {
        Shape shape = hit.shape();
        Vector point = ray.at(hit.distance()), normal = shape.normal(point);
        double brightness = 0.1;
        for (Vector lamp : LAMPS) {
            Vector toLamp = lamp.minus(point).unit();
            if (nearest(new Ray(point, toLamp)).isEmpty()) brightness += 0.5 * Math.max(0, normal.dot(toLamp));
        }
        Vector colour = shape.colour(point).times(brightness * (1 - shape.shine()));
        if (bounces == 0) return colour;
        Vector mirrored = ray.direction().minus(normal.times(2 * normal.dot(ray.direction())));
        return colour.plus(trace(new Ray(point, mirrored), bounces - 1).times(shape.shine()));
    }

    static int channel(double intensity) {
        return (int) Math.min(255, Math.round(255 * Math.sqrt(intensity)));
    }

    public static void main(String[] args) {
        double scale = args.length > 0 ? Double.parseDouble(args[0]) : 1;
        int frames = (int) Math.ceil(13 * scale);
        long checksum = 0;
        for (int frame = 0; frame < frames; frame++) {
            Vector eye = new Vector(frame % 10 * 0.1 - 0.5, 1.2, -2);
            for (int y = 0; y < HEIGHT; y++) {
                for (int x = 0; x < WIDTH; x++) {
                    Vector direction = new Vector(x - WIDTH / 2.0, HEIGHT / 2.5 - y, WIDTH).unit();
                    Vector colour = trace(new Ray(eye, direction), 3);
                    int pixel = channel(colour.x()) << 16 | channel(colour.y()) << 8 | channel(colour.z());
                    checksum = checksum * 31 + pixel;
                }
            }
        }
        System.out.println(frames + " frames, checksum " + checksum);
    }
}
