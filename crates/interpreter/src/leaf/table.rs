leaves! {
    "java/lang/Object" {
        "hashCode" "()I" => objects::identity_hash,
    }
    "java/lang/System" {
        "arraycopy" "(Ljava/lang/Object;ILjava/lang/Object;II)V" => arrays::copy,
        "identityHashCode" "(Ljava/lang/Object;)I" => objects::identity_hash,
    }
    "java/lang/ref/Reference" {
        "refersTo0" "(Ljava/lang/Object;)Z" => objects::refers_to,
    }
    "java/lang/ref/PhantomReference" {
        "refersTo0" "(Ljava/lang/Object;)Z" => objects::refers_to,
    }
}
