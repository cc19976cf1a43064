//! `StringConcatFactory`: a call of the native [`join`](super::join), with the site's recipe as the appendix.
//!
//! Sites whose arguments have the same kinds share one class. Where some argument has to be turned into a string by
//! Java code, that class also has a method that does so, from left to right, and then calls the native one.

use classfile::build::ClassBuilder;
use classfile::{AccessFlags, BasicType, InvokeKind, Kind, MethodDescriptor, Name};
use loader::Definition;
use runtime::class::Traits;
use runtime::pool::Call;
use runtime::{ClassRef, JResult, LoaderId, State, Thread, call, new};

use super::join::Recipe;
use super::{Site, assembler};

/// The JDK's limit on the slots of a concatenation.
pub(super) const MAX_SLOTS: usize = 200;
/// The marks in a recipe.
pub(super) const ARGUMENT: u8 = 1;
pub(super) const CONSTANT: u8 = 2;

const STRING: &str = "java/lang/String";
/// In a shape, an argument that is known to be a string or null. The other letters are those of descriptors.
const TEXT: u8 = b'T';

fn letter(t: &Thread, class: ClassRef) -> u8 {
    match class.basic_type() {
        BasicType::Reference if t.known().string.is(class) => TEXT,
        BasicType::Byte | BasicType::Short => b'I',
        basic => basic.descriptor_byte(),
    }
}

/// What an argument is by the time that it reaches the native method.
fn joined(letter: u8) -> u8 {
    if matches!(letter, b'L' | b'F' | b'D') { TEXT } else { letter }
}

pub(super) fn link(t: &Thread, site: &Site) -> JResult<Option<Call>> {
    let shape: Vec<u8> = site.types.parameters.iter().map(|class| letter(t, class)).collect();
    let is_ordinary = t.known().string.is(site.types.result) && site.descriptor.parameter_slots() <= MAX_SLOTS;
    let Some(recipe) = recipe(site, &shape).filter(|_| is_ordinary) else { return Ok(None) };
    // Alone, these can come out as the constants "true" or "NaN", and not as a new string.
    if let (&[letter @ (b'Z' | b'F' | b'D')], true) = (&shape[..], recipe.has_no_text()) {
        let descriptor = format!("({})L{STRING};", char::from(letter));
        return call::find(t, t.known().string.get(), "valueOf", &descriptor).map(|method| Some(super::call(method)));
    }
    let class = class_for(t, &shape)?;
    let recipe = t.vm().loader(site.from.home).hold(t, Some(new::primitive_array(t, recipe.units())?));
    Ok(class.methods().last().map(|method| Call { appendix: Some(recipe), ..super::call(method) }))
}

fn recipe(site: &Site, shape: &[u8]) -> Option<Recipe> {
    let mut texts = site.arguments.iter().map(|&index| site.string(index));
    let mut arguments =
        shape.iter().map(|&letter| BasicType::from_descriptor_byte(joined(letter)).unwrap_or(BasicType::Reference));
    let mut recipe = Recipe::default();
    for part in texts.next()??.bytes().split_inclusive(|&byte| byte == ARGUMENT || byte == CONSTANT) {
        match part {
            [text @ .., ARGUMENT] => recipe.text(Name::new(text)).argument(arguments.next()?),
            [text @ .., CONSTANT] => recipe.text(Name::new(text)).text(texts.next()??),
            text => recipe.text(Name::new(text)),
        };
    }
    (texts.next().is_none() && arguments.next().is_none()).then_some(recipe)
}

/// The class for a shape, which the dictionary of the bootstrap loader remembers.
fn class_for(t: &Thread, shape: &[u8]) -> JResult<ClassRef> {
    let name = [b"demitasse/Concat$", shape].concat();
    if let Some(class) = loader::find_loaded(t.vm(), LoaderId::BOOT, Name::new(&name)) {
        return Ok(class);
    }
    let bytes = generate(&name, shape).finish().expect("a concatenation is small");
    let traits = Traits::TRUSTED | Traits::UNCHECKED | Traits::STUB;
    let class = loader::define_with(t, Definition::new(LoaderId::BOOT, &bytes), traits)?;
    class.state.set(State::Initialized);
    Ok(class)
}

fn descriptor(shape: impl Iterator<Item = u8>) -> Vec<u8> {
    let mut descriptor = vec![b'('];
    for letter in shape {
        match letter {
            b'L' | TEXT => descriptor.extend(b"Ljava/lang/Object;"),
            _ => descriptor.push(letter),
        }
    }
    [&descriptor, &b"[C)Ljava/lang/String;"[..]].concat()
}

fn generate(name: &[u8], shape: &[u8]) -> ClassBuilder {
    let mut class = assembler::class(name);
    let native = descriptor(shape.iter().copied().map(joined));
    class.method_with(AccessFlags::STATIC | AccessFlags::NATIVE, "join", &native, &[]);
    if shape.iter().all(|&letter| joined(letter) == letter) {
        return class;
    }
    let own = descriptor(shape.iter().copied());
    let parameters = MethodDescriptor::new(Name::new(&own));
    assembler::method(&mut class, AccessFlags::STATIC, ("concat", &own), parameters.parameter_slots(), |code| {
        for (index, (_, kind, slot)) in assembler::parameters(parameters, 0).enumerate() {
            code.load(kind, slot);
            match shape.get(index) {
                Some(b'L') => code.call(
                    InvokeKind::Static,
                    "java/lang/StringConcatHelper",
                    "stringOf",
                    "(Ljava/lang/Object;)Ljava/lang/String;",
                ),
                Some(b'F') => code.call(InvokeKind::Static, STRING, "valueOf", "(F)Ljava/lang/String;"),
                Some(b'D') => code.call(InvokeKind::Static, STRING, "valueOf", "(D)Ljava/lang/String;"),
                _ => {}
            }
        }
        code.call(InvokeKind::Static, name, "join", &native);
        code.return_value(Some(Kind::Reference));
    });
    class
}
