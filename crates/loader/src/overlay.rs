//! Overlays: the VM's own Java bodies for methods of the JDK (see the `jdk_stubs` crate).

use bumpalo::Bump;
use classfile::{ClassFile, Member};
use runtime::class::{Members, Traits};
use runtime::{Class, ClassKind, ClassRef, LoaderData, Method, MethodRef, State, Vm};

use crate::{create, loaders};

const BODY: &str = "Ldemitasse/Body;";
const RENAMED: &str = "Ldemitasse/Renamed;";

/// The methods that stand in for those of a new class of the JDK.
///
/// Their holder only lends them its constant pool. It is in no dictionary and has no id or mirror of its own, so
/// where that pool names the overlay, it resolves to `class`.
pub(crate) fn bodies(vm: &Vm, home: &LoaderData, class: ClassRef) -> &'static [Method] {
    let Some(bytes) = jdk_stubs::overlay(class.name.bytes()) else { return &[] };
    if !loaders::is_privileged(vm, class.loader) {
        return &[];
    }
    let scratch = Bump::new();
    let file = create::keep_file(vm, home, &ClassFile::index(bytes, &scratch).expect("the stubs are well formed"));
    let overlay = home.arena.keep(Class {
        traits: Traits::TRUSTED | Traits::UNCHECKED,
        kind: ClassKind::Declared(file),
        state: State::Initialized.into(),
        members: Default::default(),
        resolved: Default::default(),
        array_class: Default::default(),
        nest_host: Default::default(),
        ..*class
    });
    let bodies: Vec<_> =
        file.methods().filter(|it| it.attributes.annotation_types().any(|name| name == BODY)).collect();
    let methods = (0..bodies.len()).map(|index| Method::new(overlay, index as u16, bodies[index], None));
    overlay.members.get_or_init(|| Members { fields: &[], methods: home.arena.keep_all(methods) }).methods
}

/// The one of `bodies` that stands in for `method`.
pub(crate) fn body_for(bodies: &'static [Method], method: &Member) -> Option<MethodRef> {
    bodies.iter().filter(|body| body.descriptor == method.descriptor).find(|body| {
        let suffix = method.name.bytes().strip_prefix(body.name.bytes());
        match body.attributes().annotation_types().any(|name| name == RENAMED) {
            true => method.flags.is_native() && matches!(suffix, Some(b"" | b"0")),
            false => matches!(suffix, Some(b"")),
        }
    })
}
