//! Calls from Rust into Java.

use anyhow::Result;
use demitasse::{Config, Error, Object, Output, Value, Vm};

use crate::{config, guest, load, misuse, thrown};

#[test]
fn values_cross_in_both_directions() -> Result<()> {
    let (vm, overloads) = guest("Overloads")?;
    let arguments = (true, -1_i8, u16::from(b'c'), -2_i16, 3, -4_i64, 0.5_f32, 1.5, "\u{e9}\0\u{1f375}");
    assert_eq!(overloads.call::<String>("all", arguments)?, "true-1c-23-40.51.5\u{e9}\0\u{1f375}");
    let arrays = vm.class("java.util.Arrays")?;
    assert_eq!(arrays.call::<Vec<f64>>("copyOf", (vec![1.5, 2.5], 3))?, [1.5, 2.5, 0.0]);
    assert_eq!(arrays.call::<Vec<u8>>("copyOf", (&b"\xff\x01"[..], 1))?, [255]);
    let text = vm.class("java.lang.String")?.new_object(("a,b",))?;
    assert_eq!(text.call::<Vec<String>>("split", (",",))?, ["a", "b"]);
    assert_eq!((text.call::<i64>("length", ())?, text.to::<String>()?), (3, "a,b".into()));

    // The list's class is not public, and its elements are boxed.
    let list: Object = vm.class("java.util.List")?.call("of", (4, 5_i64))?;
    assert_eq!((list.call::<i32>("get", (0,))?, list.call::<i64>("get", (1,))?), (4, 5));
    assert_eq!(vm.class("java.lang.System")?.call::<Option<String>>("getProperty", ("absent",))?, None);
    Ok(())
}

#[test]
fn overloads_are_chosen_as_javac_would() -> Result<()> {
    let (_vm, overloads) = guest("Overloads")?;
    let chosen = |argument: Value| overloads.call::<String>("of", vec![argument]).unwrap();
    let arguments = [1_i16.into(), 1_i64.into(), 1.0.into(), "text".into(), vec![1].into()];
    assert_eq!(arguments.map(chosen), ["int", "long", "Object", "CharSequence", "int[]"]);
    assert_eq!(overloads.call::<String>("of(J)Ljava/lang/String;", (1,))?, "long");
    assert!(misuse(overloads.call::<()>("of", (Value::NULL,))).contains("ambiguous"));
    assert!(misuse(overloads.method("of")).contains("of(J)Ljava/lang/String;"));
    Ok(())
}

#[test]
fn objects_have_constructors_overrides_and_fields() -> Result<()> {
    let vm = Vm::new(Config { collector_stress: Some(200), ..config()? })?;
    let square = load(&vm, "Square")?;
    let shape: demitasse::Class = square.as_object().call("getSuperclass", ())?;
    let object = square.new_object((3,))?;
    assert_eq!(shape.method("area")?.call::<f64>((&object,))?, 9.0);
    assert_eq!(square.call::<String>("describe", (&object,))?, "square 9.0");
    assert_eq!((object.field::<f64>("side")?, object.field::<String>("name")?), (3.0, "square".into()));
    assert_eq!((shape.static_field::<i32>("made")?, shape.name()?), (1, "Shape".into()));
    assert_eq!(object.class()?, square);
    assert_ne!(object, square.new_object((3,))?);
    Ok(())
}

#[test]
fn what_does_not_fit_is_refused() -> Result<()> {
    let (vm, shape) = guest("Shape")?;
    let (describe, area, object) = (shape.method("describe")?, shape.method("area")?, shape.new_object(("dot",))?);
    let signature = "Shape.describe(LShape;)Ljava/lang/String;";
    assert_eq!(misuse(describe.call::<()>(())), format!("{signature} takes 1 arguments, not 0"));
    assert_eq!(misuse(describe.call::<()>((7,))), format!("argument 1 of {signature} is int, not Shape"));
    assert!(misuse(describe.call::<i32>((&object,))).contains("is java.lang.String, which does not convert to i32"));
    assert!(misuse(area.call::<()>((Value::NULL,))).contains("is null"));
    assert!(misuse(area.call::<()>(("text",))).contains("is java.lang.String, not Shape"));
    assert!(misuse(shape.call::<()>("length", (vec![1_u8],))).contains("does not take (byte[])"));
    assert!(misuse(shape.call::<()>("area", ())).contains("not static"));
    assert!(misuse(object.call::<()>("<init>", ("again",))).contains("no accessible method"));

    let namesake = load(&vm, "Shape")?.new_object(("twin",))?;
    assert!(misuse(describe.call::<()>((namesake,))).contains("is Shape, not Shape"));
    let (_other_vm, foreign) = guest("Shape")?;
    assert!(misuse(describe.call::<()>((foreign.new_object(("far",))?,))).contains("another VM"));

    assert!(misuse(vm.class("jdk.internal.misc.Unsafe")?.call::<Object>("getUnsafe", ())).contains("no accessible"));
    assert!(misuse(vm.class("sun.misc.Unsafe")?.static_field::<Object>("theUnsafe")).contains("no accessible"));
    assert!(misuse(vm.class("java.lang.Class")?.new_object(())).contains("no accessible"));
    assert_eq!(thrown(vm.class("java.lang.Number")?.new_object(())).class_name(), "java.lang.InstantiationException");
    assert_eq!(thrown(vm.class("no.Such")).class_name(), "java.lang.ClassNotFoundException");
    assert_eq!(thrown(vm.new_loader("junk")?.define(b"junk")).class_name(), "java.lang.ClassFormatError");
    Ok(())
}

#[test]
fn an_exception_is_an_error_with_its_trace() -> Result<()> {
    let (_vm, shape) = guest("Shape")?;
    let exception = thrown(shape.call::<()>("fail", ()));
    assert_eq!(exception.to_string(), "java.lang.IllegalStateException: outer");
    assert_eq!(
        exception.stack_trace(),
        "java.lang.IllegalStateException: outer\n\tat guests//Shape.fail(Guests.java:17)\n\
         Caused by: java.io.IOException: inner\n\t... 1 more"
    );
    let unprintable = thrown(shape.call::<()>("failBadly", ()));
    assert_eq!(unprintable.stack_trace(), "Shape$1: field\n\tat Shape.failBadly(Guests.java:18)");
    Ok(())
}

#[test]
fn output_is_captured_by_stream() -> Result<()> {
    let vm = Vm::new(config()?)?;
    let (system, out, err) = (vm.class("java.lang.System")?, vm.capture(Output::Out)?, vm.capture(Output::Err)?);
    system.static_field::<Object>("out")?.call::<()>("print", (42,))?;
    system.static_field::<Object>("err")?.call::<()>("println", ("oops",))?;
    assert_eq!([out.take(), err.take(), out.take()], ["42", "oops\n", ""]);
    Ok(())
}

#[test]
fn exit_ends_the_vm_and_not_the_host() -> Result<()> {
    let vm = Vm::new(config()?)?;
    assert!(matches!(vm.class("java.lang.System")?.call::<()>("exit", (3,)), Err(Error::Exited(3))));
    assert!(matches!(vm.class("java.lang.Math"), Err(Error::Exited(3))));
    drop(vm);
    assert_eq!(Vm::new(config()?)?.class("java.lang.Math")?.call::<i32>("abs", (-1,))?, 1);
    Ok(())
}
