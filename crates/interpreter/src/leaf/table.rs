leaves! {
    "java/lang/AbstractStringBuilder" {
        "append" "(C)Ljava/lang/AbstractStringBuilder;" => builders::append_char,
        "append" "(I)Ljava/lang/AbstractStringBuilder;" => builders::append_number::<i32>,
        "append" "(J)Ljava/lang/AbstractStringBuilder;" => builders::append_number::<i64>,
        "append" "(Ljava/lang/String;)Ljava/lang/AbstractStringBuilder;" => builders::append_string,
        "append" "(Ljava/lang/CharSequence;II)Ljava/lang/AbstractStringBuilder;" => builders::append_part,
    }
    "java/lang/Class" {
        "isArray" "()Z" => objects::is_array,
        "isAssignableFrom" "(Ljava/lang/Class;)Z" => objects::is_assignable_from,
        "isInstance" "(Ljava/lang/Object;)Z" => objects::is_instance,
        "isInterface" "()Z" => objects::is_interface,
        "isPrimitive" "()Z" => objects::is_primitive,
    }
    "java/lang/Integer" {
        "toString" "(I)Ljava/lang/String;" => builders::decimal::<i32>,
    }
    "java/lang/Long" {
        "toString" "(J)Ljava/lang/String;" => builders::decimal::<i64>,
    }
    "java/lang/Math" {
        "ceil" "(D)D" => numbers::unary(f64::ceil),
        "cos" "(D)D" => numbers::unary(f64::cos),
        "exp" "(D)D" => numbers::unary(f64::exp),
        "floor" "(D)D" => numbers::unary(f64::floor),
        "fma" "(DDD)D" => numbers::fused_multiply_add,
        "log" "(D)D" => numbers::unary(f64::ln),
        "pow" "(DD)D" => numbers::power,
        "rint" "(D)D" => numbers::unary(f64::round_ties_even),
        "sin" "(D)D" => numbers::unary(f64::sin),
        "tan" "(D)D" => numbers::unary(f64::tan),
    }
    "java/lang/Object" {
        "clone" "()Ljava/lang/Object;" => objects::clone,
        "hashCode" "()I" => objects::identity_hash,
    }
    "java/lang/String" {
        "compareTo" "(Ljava/lang/String;)I" => strings::compare,
        "equals" "(Ljava/lang/Object;)Z" => strings::equals,
        "indexOf" "(I)I" => |vm: &Vm, string, unit| strings::index_of_char(vm, string, unit, 0),
        "indexOf" "(II)I" => strings::index_of_char,
        "indexOf" "(Ljava/lang/String;)I" => |vm: &Vm, string, part| strings::index_of(vm, string, part, 0),
        "indexOf" "(Ljava/lang/String;I)I" => strings::index_of,
        "lastIndexOf" "(II)I" => strings::last_index_of_char,
        "replace" "(CC)Ljava/lang/String;" => strings::replace,
        "startsWith" "(Ljava/lang/String;I)Z" => strings::starts_with,
        "substring" "(II)Ljava/lang/String;" => strings::substring,
    }
    "java/lang/StringBuilder" {
        "toString" "()Ljava/lang/String;" => builders::to_string,
    }
    "java/lang/StringCoding" {
        "countPositives" "([BII)I" => coding::count_ascii,
        "hasNegatives" "([BII)Z" => coding::has_non_ascii,
        "implEncodeAsciiArray" "([CI[BII)I" => coding::narrow::<0x7f>,
    }
    "java/lang/StringLatin1" {
        "hashCode" "([B)I" => coding::hash_latin1,
        "inflate" "([BI[BII)V" => coding::widen::<1>,
        "inflate" "([BI[CII)V" => coding::widen::<2>,
    }
    "java/lang/StringUTF16" {
        "compress" "([CI[BII)I" => coding::narrow::<0xff>,
        "hashCode" "([B)I" => coding::hash_utf16,
    }
    "java/lang/System" {
        "arraycopy" "(Ljava/lang/Object;ILjava/lang/Object;II)V" => arrays::copy,
        "identityHashCode" "(Ljava/lang/Object;)I" => objects::identity_hash,
    }
    "java/lang/Thread" {
        "currentCarrierThread" "()Ljava/lang/Thread;" => threads::carrier,
        "scopedValueCache" "()[Ljava/lang/Object;" => threads::scoped_value_cache,
    }
    "jdk/internal/vm/Continuation" {
        "pin" "()V" => threads::count_pins::<1>,
        "unpin" "()V" => threads::count_pins::<-1>,
    }
    "java/lang/ref/PhantomReference" {
        "refersTo0" "(Ljava/lang/Object;)Z" => objects::refers_to,
    }
    "java/lang/ref/Reference" {
        "refersTo0" "(Ljava/lang/Object;)Z" => objects::refers_to,
    }
    "java/lang/reflect/Array" {
        "newArray" "(Ljava/lang/Class;I)Ljava/lang/Object;" => arrays::new_of_component,
    }
    "java/math/BigInteger" {
        "implMulAdd" "([I[IIII)I" => numbers::multiply_add,
        "implMultiplyToLen" "([II[II[I)[I" => numbers::multiply,
        "implSquareToLen" "([II[II)[I" => numbers::square,
    }
    "java/math/MutableBigInteger" {
        "mulsub" "([I[IIII)I" => numbers::multiply_subtract,
    }
    "java/util/Arrays" {
        "copyOf" "([Ljava/lang/Object;I)[Ljava/lang/Object;" => arrays::copy_of,
        "fill" "([BB)V" => arrays::fill::<u8>,
        "fill" "([BIIB)V" => arrays::fill_range::<u8>,
        "fill" "([CC)V" => arrays::fill::<u16>,
        "fill" "([CIIC)V" => arrays::fill_range::<u16>,
        "fill" "([DD)V" => arrays::fill::<u64>,
        "fill" "([DIID)V" => arrays::fill_range::<u64>,
        "fill" "([FF)V" => arrays::fill::<u32>,
        "fill" "([II)V" => arrays::fill::<u32>,
        "fill" "([IIII)V" => arrays::fill_range::<u32>,
        "fill" "([JIIJ)V" => arrays::fill_range::<u64>,
        "fill" "([JJ)V" => arrays::fill::<u64>,
        "fill" "([Ljava/lang/Object;IILjava/lang/Object;)V" => arrays::clear_range,
        "fill" "([Ljava/lang/Object;Ljava/lang/Object;)V" => arrays::clear,
        "fill" "([SS)V" => arrays::fill::<u16>,
        "fill" "([ZIIZ)V" => arrays::fill_range::<u8>,
        "fill" "([ZZ)V" => arrays::fill::<u8>,
    }
    "jdk/internal/util/ArraysSupport" {
        "vectorizedHashCode" "(Ljava/lang/Object;IIII)I" => coding::hash_range,
        "vectorizedMismatch" "(Ljava/lang/Object;JLjava/lang/Object;JII)I" => arrays::mismatch,
    }
}
