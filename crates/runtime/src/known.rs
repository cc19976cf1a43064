//! The JDK classes and fields that the VM itself uses, found by name as the bootstrap loader defines them.

use std::cell::Cell;
use std::marker::PhantomData;

use classfile::BasicType;
use heap::{Anchor, ClassId};

use crate::{ClassRef, Handle, Name};

/// A class that is known once it has been loaded.
#[derive(Clone, Default)]
pub struct KnownClass(Cell<Option<ClassRef>>);

impl KnownClass {
    /// For the classes that boot loads before anything can ask for them.
    #[inline]
    pub fn get(&self) -> ClassRef {
        self.0.get().expect("boot has loaded this class")
    }

    #[inline]
    pub fn if_loaded(&self) -> Option<ClassRef> {
        self.0.get()
    }

    #[inline]
    pub fn is(&self, class: ClassRef) -> bool {
        self.0.get() == Some(class)
    }

    #[inline]
    pub fn id(&self) -> ClassId {
        self.0.get().map_or(ClassId::NONE, |class| class.id)
    }
}

/// The offset of a field of type `T`.
#[derive(Clone)]
pub struct Offset<T>(Cell<u32>, PhantomData<T>);

impl<T> Default for Offset<T> {
    fn default() -> Self {
        Self(Cell::new(0), PhantomData)
    }
}

impl<T> Offset<T> {
    #[inline]
    pub fn get(&self) -> usize {
        debug_assert!(self.exists());
        self.0.get() as usize
    }

    /// Whether the class is loaded, and has the field in this release.
    #[inline]
    pub fn exists(&self) -> bool {
        self.0.get() != 0
    }
}

type Object = Option<Handle>;

/// A row gives a class and its fields. A field with a descriptor is injected where the JDK does not declare it.
macro_rules! known {
    ($($class:ident = $name:literal { $($field:ident: $type:ty = $java:literal $($descriptor:literal)?),* $(,)? })*) => {
        #[derive(Clone, Default)]
        pub struct Known {
            $(pub $class: KnownClass, $(pub $field: Offset<$type>,)*)*
            primitives: [KnownClass; 10],
            /// The `OutOfMemoryError` for when there is no room to make another.
            pub last_out_of_memory: Cell<Option<Anchor>>,
        }

        impl Known {
            /// Takes note of a class that the bootstrap loader has just made, with its members.
            pub fn note(&self, class: ClassRef) {
                let offset = |name: &str| class.fields().iter().find(|it| it.name == name).map_or(0, |it| it.offset);
                match class.name.bytes() {
                    $($name => {
                        self.$class.0.set(Some(class));
                        $(self.$field.0.set(offset($java));)*
                    })*
                    _ if class.is_primitive() => self.primitives[class.basic_type() as usize].0.set(Some(class)),
                    _ => {}
                }
            }

            /// The name and descriptor of each field that the VM needs in the bootstrap class `name`.
            pub fn injected_fields(name: &[u8]) -> Vec<(Name, Name)> {
                match name {
                    $($name => vec![$($((Name::from_static($java), Name::from_static($descriptor)),)?)*],)*
                    _ => Vec::new(),
                }
            }
        }
    };
}

known! {
    object = b"java/lang/Object" {}
    object_array = b"[Ljava/lang/Object;" {}
    cloneable = b"java/lang/Cloneable" {}
    serializable = b"java/io/Serializable" {}
    string = b"java/lang/String" {
        string_value: Object = "value",
        string_coder: i8 = "coder",
    }
    string_builder = b"java/lang/AbstractStringBuilder" {
        builder_value: Object = "value",
        builder_coder: i8 = "coder",
        builder_count: i32 = "count",
    }
    class = b"java/lang/Class" {
        class_loader_field: Object = "classLoader",
        class_module: Object = "module",
        class_component_type: Object = "componentType",
        class_data: Object = "classData",
        class_protection_domain: Object = "protectionDomain" "Ljava/lang/Object;",
        class_signers: Object = "signers" "[Ljava/lang/Object;",
        class_modifiers: u16 = "modifiers",
        class_primitive: bool = "primitive",
    }
    class_loader = b"java/lang/ClassLoader" {
        loader_id: u32 = "loaderId" "I",
        loader_parent: Object = "parent",
        loader_name: Object = "name",
        loader_name_and_id: Object = "nameAndId",
        loader_unnamed_module: Object = "unnamedModule",
        loader_parallel_locks: Object = "parallelLockMap",
    }
    module = b"java/lang/Module" {
        module_name: Object = "name",
        module_loader: Object = "loader",
    }
    throwable = b"java/lang/Throwable" {
        throwable_backtrace: Object = "backtrace",
        throwable_message: Object = "detailMessage",
        throwable_cause: Object = "cause",
        throwable_depth: i32 = "depth",
        throwable_stack_trace: Object = "stackTrace",
    }
    trace_element = b"java/lang/StackTraceElement" {
        element_class: Object = "declaringClassObject",
        element_class_name: Object = "declaringClass",
        element_method_name: Object = "methodName",
        element_file_name: Object = "fileName",
        element_line: i32 = "lineNumber",
        element_loader_name: Object = "classLoaderName",
        element_module_name: Object = "moduleName",
        element_module_version: Object = "moduleVersion",
    }
    error = b"java/lang/Error" {}
    linkage_error = b"java/lang/LinkageError" {}
    stack_overflow_error = b"java/lang/StackOverflowError" {}
    out_of_memory_error = b"java/lang/OutOfMemoryError" {}
    thread = b"java/lang/Thread" {
        thread_eetop: i64 = "eetop",
        thread_name: Object = "name",
        thread_interrupted: bool = "interrupted",
        thread_status: i32 = "threadStatus",
        thread_park_blocker: Object = "parkBlocker",
        thread_holder: Object = "holder",
    }
    thread_field_holder = b"java/lang/Thread$FieldHolder" {
        holder_status: i32 = "threadStatus",
    }
    virtual_thread = b"java/lang/VirtualThread" {
        virtual_state: i32 = "state",
        virtual_notified: bool = "notified",
        virtual_timeout: i64 = "timeout",
        virtual_on_waiting_list: bool = "onWaitingList",
        virtual_next: Object = "next",
        virtual_is_queued: bool = "isInMonitorQueue" "Z",
    }
    continuation = b"jdk/internal/vm/Continuation" {
        continuation_tail: Object = "tail",
    }
    stack_chunk = b"jdk/internal/vm/StackChunk" {
        // To the JDK, a chunk is empty while `sp` equals `bottom`, which stays zero.
        chunk_is_full: i32 = "sp",
        chunk_words: Object = "words" "[J",
        chunk_objects: Object = "objects" "[Ljava/lang/Object;",
    }
    reference = b"java/lang/ref/Reference" {
        reference_referent: Object = "referent",
        reference_next: Object = "next",
        reference_discovered: Object = "discovered",
    }
    reflected_method = b"java/lang/reflect/Method" {
        reflected_method_holder: Object = "clazz",
        reflected_method_slot: i32 = "slot",
        reflected_method_parameters: Object = "parameterTypes",
    }
    reflected_constructor = b"java/lang/reflect/Constructor" {
        reflected_constructor_holder: Object = "clazz",
        reflected_constructor_slot: i32 = "slot",
        reflected_constructor_parameters: Object = "parameterTypes",
    }
    method_handle = b"java/lang/invoke/MethodHandle" {
        handle_form: Object = "form",
    }
    var_handle = b"java/lang/invoke/VarHandle" {}
    lambda_form = b"java/lang/invoke/LambdaForm" {
        form_entry: Object = "vmentry",
    }
    member_name = b"java/lang/invoke/MemberName" {
        member_class: Object = "clazz",
        member_simple_name: Object = "name",
        member_type: Object = "type",
        member_flags: i32 = "flags",
        member_method: Object = "method",
        member_field_offset: i32 = "vmindex" "I",
    }
    resolved_method_name = b"java/lang/invoke/ResolvedMethodName" {
        resolved_holder: Object = "vmholder" "Ljava/lang/Class;",
        resolved_index: i32 = "vmtarget" "I",
    }
}

impl Known {
    /// The class of a primitive type or of `void`.
    #[inline]
    pub fn primitive(&self, basic: BasicType) -> ClassRef {
        self.primitives[basic as usize].get()
    }

    /// The class of arrays of a primitive type, or `Object[]`. Boot makes them all first.
    #[inline]
    pub fn array_of(&self, element: BasicType) -> ClassRef {
        if element == BasicType::Reference {
            return self.object_array.get();
        }
        self.primitive(element).array_class.get().expect("boot has made the primitive arrays")
    }
}
