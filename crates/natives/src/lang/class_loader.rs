//! The assertion switches of the command line (JLS 14.10), for `ClassLoader` and `Class`.

use runtime::native::Native;
use runtime::{ClassRef, Handle, JResult, LoaderId, Thread, natives, new};

use crate::support::{Fields, blank, string_array};

pub const NATIVES: &[Native] = natives! { "retrieveDirectives" => retrieve_directives };

fn retrieve_directives(t: &Thread) -> JResult<Handle> {
    let assertions = &t.vm().options.assertions;
    let directives = blank(t, "java/lang/AssertionStatusDirectives")?;
    for (names, flags, switches) in
        [("classes", "classEnabled", &assertions.classes), ("packages", "packageEnabled", &assertions.packages)]
    {
        let (texts, enabled): (Vec<_>, Vec<_>) = switches.iter().map(|(name, on)| (name, u8::from(*on))).unzip();
        directives.set_object(t, names, string_array(t, &texts)?);
        let array = new::array(t, t.known().array_of(classfile::BasicType::Boolean), enabled.len())?;
        array.with_elements(t, |elements| elements.copy_from_slice(&enabled));
        directives.set_object(t, flags, array);
    }
    directives.set_field(t, "deflt", assertions.in_user_classes);
    Ok(directives)
}

/// The switch for the class wins, then that of the innermost package that has one.
pub fn desired_assertion_status(t: &Thread, class: ClassRef) -> bool {
    let assertions = &t.vm().options.assertions;
    let default =
        if class.loader == LoaderId::BOOT { assertions.in_system_classes } else { assertions.in_user_classes };
    if assertions.classes.is_empty() && assertions.packages.is_empty() {
        return default;
    }
    let find = |switches: &[(String, bool)], name: &str| switches.iter().rfind(|it| it.0 == name).map(|it| it.1);
    let name = class.to_string();
    let innermost = name.rsplit_once('.').map_or("", |(package, _)| package);
    let mut packages = std::iter::successors(Some(innermost), |package| Some(package.rsplit_once('.')?.0));
    find(&assertions.classes, &name)
        .or_else(|| packages.find_map(|it| find(&assertions.packages, it)))
        .unwrap_or(default)
}
