//! `java.lang.reflect` and `jdk.internal.reflect`.

pub mod accessors;
mod array;
pub mod boxing;
mod constant_pool;
pub mod members;
pub mod reflection;

pub const CLASSES: &[crate::Table] = &[
    ("java/io/ObjectStreamClass", members::SERIALIZATION),
    ("java/lang/reflect/Array", array::NATIVES),
    ("java/lang/reflect/Executable", members::EXECUTABLE),
    ("java/lang/reflect/Field", members::FIELD),
    ("jdk/internal/reflect/ConstantPool", constant_pool::NATIVES),
    ("jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor", accessors::NATIVES),
    ("jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor", accessors::NATIVES),
    ("jdk/internal/reflect/NativeConstructorAccessorImpl", accessors::NATIVES),
    ("jdk/internal/reflect/NativeMethodAccessorImpl", accessors::NATIVES),
    ("jdk/internal/reflect/Reflection", reflection::NATIVES),
    ("jdk/internal/reflect/ReflectionFactory", accessors::FACTORY),
];
