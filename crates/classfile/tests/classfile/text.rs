//! Names and descriptors.

use demitasse_classfile::{BasicType, FieldType, MethodDescriptor, Name, str_to_modified_utf8, utf16_to_modified_utf8};
use proptest::prelude::*;

fn name(text: &str) -> Name<'_> {
    Name::new(text.as_bytes())
}

proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn any_code_units_survive_encoding(units: Vec<u16>) {
        let bytes = utf16_to_modified_utf8(units.iter().copied());
        prop_assert!(!bytes.contains(&0));
        prop_assert_eq!(Name::new(&bytes).to_utf16().collect::<Vec<_>>(), units);
    }
}

#[test]
fn nul_and_supplementary_characters_have_their_own_encoding() {
    let bytes = str_to_modified_utf8("a/\0\u{10400}");
    assert_eq!(bytes, b"a/\xc0\x80\xed\xa0\x81\xed\xb0\x80");
    assert_eq!(Name::new(&bytes).external().to_string(), "a.\0\u{10400}");
    assert_eq!(Name::new(&bytes).package(), "a");
}

#[test]
fn a_method_descriptor_is_taken_apart() {
    let descriptor = MethodDescriptor::parse(name("(J[[La/B);Z)[D")).unwrap();
    assert_eq!(descriptor.parameters().map(|p| p.to_string()).collect::<Vec<_>>(), ["long", "a.B)[][]", "boolean"]);
    assert_eq!(descriptor.parameter_slots(), 4);
    assert_eq!(descriptor.result().class_name(), Some(name("[D")));
    assert_eq!(descriptor.result().element().basic_type(), BasicType::Double);
}

#[test]
fn bad_descriptors_are_refused() {
    for text in ["", "V", "[", "L;", "La", "La.b;", "La//b;", "II", &("[".repeat(256) + "I")] {
        assert_eq!(FieldType::parse(name(text)), None, "{text}");
    }
    for text in ["", "()", "(V)V", "(I", "()VV", "()[V", "I)V"] {
        assert_eq!(MethodDescriptor::parse(name(text)), None, "{text}");
    }
}
