// Clojure loads its core library, then compiles protocols, macros, lazy sequences and transactions.
// classpath: clojure.jar spec.alpha.jar core.specs.alpha.jar
// apt: clojure
public class ClojureProgram {
    public static void main(String[] args) {
        clojure.main.main(new String[] {"-e", """
            (defprotocol Shape (area [s]))
            (defrecord Square [side] Shape (area [_] (* side side)))
            (defmacro unless [test & body] `(if ~test nil (do ~@body)))
            (def primes (filter (fn [n] (not-any? #(zero? (rem n %)) (range 2 n))) (iterate inc 2)))
            (println (map area [(->Square 3/2) (->Square 4N)]) (unless false (take 10 primes)))
            (def account (ref 0))
            (run! deref (doall (repeatedly 8 #(future (dotimes [_ 50] (dosync (alter account inc)))))))
            (println @account (into (sorted-map) (frequencies "demitasse")))
            (println (str (proxy [Object] [] (toString [] "proxied"))))
            (shutdown-agents)"""});
    }
}
