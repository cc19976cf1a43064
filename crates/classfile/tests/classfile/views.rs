//! The accessors, on a class that has every attribute that they read and on mutants of it.

use bumpalo::Bump;
use demitasse_classfile::build::{ClassBuilder, CodeBuilder, words};
use demitasse_classfile::{AccessFlags, ClassFile, Constant, MemberKind, Name, ReferenceKind, check_format, opcode};
use proptest::prelude::*;
use proptest::sample::Index;

fn sample() -> Vec<u8> {
    let mut class = ClassBuilder::new(61, AccessFlags::PUBLIC, "a/T", "a/S");
    let [x, int, long, mark] = ["x", "I", "J", "LMark;"].map(|text| class.pool.utf8(text).0);
    let [this, other] = ["a/T", "a/O"].map(|name| class.pool.class(name).0);
    let (value, enclosing) = (class.pool.add(Constant::Long(7)), class.pool.name_and_type("f", "()V"));
    let reference = class.pool.member(MemberKind::Method, "a/O", "f", "()V");
    let handle = class.pool.add(Constant::MethodHandle { kind: ReferenceKind::InvokeStatic, reference });
    let name_and_type = class.pool.name_and_type("x", "I");
    let dynamic = class.pool.add(Constant::Dynamic { bootstrap: 0, name_and_type });
    class.bootstrap_method(handle, &[value, dynamic]);

    let mut code = CodeBuilder::new(0, 2);
    code.raw(&[opcode::NOP, opcode::NOP, opcode::RETURN]);
    code.attribute("LineNumberTable", words([2, 1, 11, 0, 10]));
    code.attribute("LocalVariableTable", words([1, 0, 3, x, long, 0]));
    let code = code.finish(&mut class.pool);
    let annotations = [words([2, mark, 1, x]), b"[\0\x01@".to_vec(), words([int, 0, long, 0])].concat();
    let attributes =
        [("Code", &code[..]), ("Exceptions", &words([1, other])), ("RuntimeVisibleAnnotations", &annotations)];
    class.method_with(AccessFlags::STATIC, "m", "(J)V", &attributes);
    class.field_with(AccessFlags::STATIC, "x", "J", &[("ConstantValue", &words([value.0]))]).interface("a/I");
    class.attribute("SourceFile", &words([x])).attribute("Signature", &words([mark]));
    class.attribute("InnerClasses", &words([1, this, other, x, 8]));
    class.attribute("EnclosingMethod", &words([other, enclosing.0])).attribute("NestHost", &words([other]));
    class.attribute("PermittedSubclasses", &words([1, other])).attribute("Record", &words([1, x, int, 0]));
    class.finish().unwrap()
}

/// Everything that the accessors say, with each pool index followed.
fn describe(file: &ClassFile) -> String {
    let pool = file.pool();
    let mut names = vec![file.name()];
    let mut numbers = Vec::new();
    names.extend(file.super_name().into_iter().chain(file.interfaces()));
    for member in file.fields().chain(file.methods()) {
        names.extend([member.name, member.descriptor].into_iter().chain(member.attributes.signature()));
        names.extend(member.attributes.annotation_types());
    }
    numbers.extend(file.fields().filter_map(|field| field.constant_value()).map(|value| pool.get(value).unwrap()));
    for method in file.methods() {
        names.extend(method.attributes.exceptions().map(|class| pool.class_name(class)));
        names.extend(method.code().and_then(|code| code.local_variable_name(0, 1)));
        numbers.extend(method.code().and_then(|code| code.line_number(2)).map(|line| Constant::Integer(line.into())));
    }
    names.extend(file.source_file().into_iter().chain(file.attributes().signature()));
    names.extend(file.inner_classes().filter_map(|entry| entry.simple_name));
    names.extend(file.enclosing_method().and_then(|enclosing| enclosing.method).map(|(name, _)| name));
    let classes = file.nest_host().into_iter().chain(file.nest_members());
    names.extend(classes.chain(file.permitted_subclasses().into_iter().flatten()).map(|class| pool.class_name(class)));
    names.extend(file.record_components().into_iter().flatten().map(|component| component.descriptor));
    for (index, constant) in pool.iter() {
        match constant {
            Constant::Member { .. } => names.push(pool.member_ref(index).name),
            Constant::Dynamic { bootstrap, .. } => {
                let mut arguments = file.bootstrap_method(bootstrap).unwrap().arguments();
                numbers.extend(arguments.next().map(|argument| pool.get(argument).unwrap()));
            }
            _ => {}
        }
    }
    format!("{} {numbers:?}", names.iter().map(Name::to_string).collect::<Vec<_>>().join(" "))
}

#[test]
fn accessors_read_what_was_written_wherever_the_bytes_lie() {
    let (bytes, arena) = (sample(), Bump::new());
    check_format(&bytes, crate::OPTIONS).unwrap();
    let file = ClassFile::index(&bytes, &arena).unwrap();
    let expected = "a/T a/S a/I x J m (J)V LMark; J a/O x x LMark; x f a/O a/O I f [Long(7), Integer(11), Long(7)]";
    assert_eq!(describe(&file), expected);
    let (copy, offsets) = (bytes.clone(), file.pool_offsets().to_vec());
    assert_eq!(describe(&file.relocate(&copy, &offsets)), expected);
}

#[test]
fn every_truncation_is_refused() {
    let bytes = sample();
    for length in 0..bytes.len() {
        assert_eq!(check_format(&bytes[..length], crate::OPTIONS).unwrap_err().message, "Truncated class file");
    }
}

proptest! {
    #![proptest_config(crate::seeded(5000))]

    #[test]
    fn a_checked_mutant_can_be_read(edits in prop::collection::vec((any::<Index>(), prop_oneof![0..48u8, any::<u8>()]), 1..3)) {
        let mut bytes = sample();
        edits.into_iter().for_each(|(place, value)| *place.get_mut(&mut bytes) = value);
        if check_format(&bytes, crate::OPTIONS).is_ok() {
            let arena = Bump::new();
            let file = ClassFile::index(&bytes, &arena).unwrap();
            prop_assert!(describe(&file).starts_with(&file.name().to_string()));
        }
    }
}
