//! `Method.invoke` and `Constructor.newInstance`, where the JDK leaves them to the VM.

use runtime::native::Native;
use runtime::{ClassRef, Handle, JResult, MethodRef, Thread, Value, call, natives, new, throw};
use smallvec::SmallVec;

use super::array::{bad_argument, type_mismatch};
use super::boxing::{boxed, unboxed, widened};
use super::members::reflected_method;

pub const NATIVES: &[Native] = natives! { "invoke0" => invoke, "newInstance0" => new_instance };

pub const FACTORY: &[Native] = natives! { "inflationThreshold" => |_: &Thread| INFLATION_THRESHOLD };

/// After this many calls the JDK generates a class to make them. Its own 15 suits a VM in which a call through native
/// code is slow and generating is quick; here it is the other way round.
const INFLATION_THRESHOLD: i32 = 5000;

fn invoke(
    t: &Thread,
    reflected: Handle,
    receiver: Option<Handle>,
    arguments: Option<Handle>,
) -> JResult<Option<Handle>> {
    let mut method = reflected_method(t, reflected);
    initializer::initialize(t, method.holder)?;
    let receiver = if method.is_static() { None } else { Some(receiver.ok_or_else(|| throw::null_pointer(t))?) };
    if let Some(class) = receiver.map(|receiver| receiver.class(t)) {
        if !class.is_assignable_to(method.holder) {
            return Err(throw::illegal_argument(t, "object is not an instance of declaring class"));
        }
        if !method.is_final() {
            method = wrapping(t, linker::select(t, method, class))?;
        }
    }
    let types = reflected.get(t, &t.known().reflected_method_parameters);
    let result = call_with(t, method, receiver, types, arguments)?;
    boxed(t, result, method.signature().result().basic_type())
}

fn new_instance(t: &Thread, reflected: Handle, arguments: Option<Handle>) -> JResult<Handle> {
    let constructor = reflected_method(t, reflected);
    let object = instantiate(t, constructor.holder)?;
    let types = reflected.get(t, &t.known().reflected_constructor_parameters);
    call_with(t, constructor, Some(object), types, arguments).map(|_| object)
}

/// Initializes a class and makes an instance, without running a constructor.
pub fn instantiate(t: &Thread, class: ClassRef) -> JResult<Handle> {
    if t.known().class.is(class) {
        return Err(throw::new(t, "java/lang/IllegalAccessException", class));
    }
    if class.file().is_none() || class.flags.is_abstract() || class.is_interface() {
        return Err(throw::new(t, "java/lang/InstantiationException", class));
    }
    initializer::initialize(t, class)?;
    new::instance(t, class)
}

fn call_with(
    t: &Thread,
    method: MethodRef,
    receiver: Option<Handle>,
    types: Option<Handle>,
    arguments: Option<Handle>,
) -> JResult<Value> {
    let length = |array: Option<Handle>| array.map_or(0, |array| array.length(t));
    if length(arguments) != length(types) {
        return Err(throw::illegal_argument(t, "wrong number of arguments"));
    }
    let mut values: SmallVec<[Value; 8]> = receiver.into_iter().map(Value::from).collect();
    if let (Some(types), Some(arguments)) = (types, arguments) {
        for index in 0..types.length(t) {
            let wanted = t.vm().represented_by(t.heap().elements(t.raw(types))[index].get());
            values.push(converted(t, arguments.element(t, index), wanted)?);
        }
    }
    wrapping(t, call::method(t, method, &values))
}

fn converted(t: &Thread, argument: Option<Handle>, wanted: ClassRef) -> JResult<Value> {
    let value = match argument {
        None if wanted.is_primitive() => return Err(bad_argument(t)),
        None => Some(Value::NULL),
        Some(object) if wanted.is_primitive() => unboxed(t, object).and_then(|it| widened(it, wanted.basic_type())),
        Some(object) => object.is_instance_of(t, wanted).then_some(object.into()),
    };
    value.ok_or_else(|| type_mismatch(t))
}

fn wrapping<T>(t: &Thread, outcome: JResult<T>) -> JResult<T> {
    outcome.map_err(|thrown| {
        let cause = [thrown.catch(t).into()];
        throw::constructed(t, "java/lang/reflect/InvocationTargetException", "(Ljava/lang/Throwable;)V", &cause)
    })
}
