//! The combinations of flags that are legal (JVMS 4.1, 4.5, 4.6). Old versions are held to what was enforced then.

use super::Checked;
use crate::error::THE_CLASS;
use crate::{AccessFlags as Flags, FormatError, FormatErrorKind};

const VISIBILITY: Flags = Flags::PUBLIC.union(Flags::PROTECTED).union(Flags::PRIVATE);

fn only_if(condition: bool, flags: Flags) -> Flags {
    if condition { flags } else { Flags::empty() }
}

fn has_one_visibility(flags: Flags) -> bool {
    (flags & VISIBILITY).bits().count_ones() <= 1
}

/// Checks the flags of a class, or of an entry of `InnerClasses`.
pub(super) fn check_class(flags: Flags, major: u16) -> Checked {
    if major >= 53 && flags.contains(Flags::MODULE) {
        let message = format!("{THE_CLASS} is not a class because access_flag ACC_MODULE is set");
        return Err(FormatError { kind: FormatErrorKind::NoClassDefFound, message });
    }
    let flags = flags.with_implied_abstract(major);
    let since_java_5 = if flags.is_interface() { Flags::SUPER | Flags::ENUM } else { Flags::ANNOTATION };
    let forbidden = only_if(major >= 49, since_java_5) | only_if(flags.is_abstract(), Flags::FINAL);
    require!(
        !flags.intersects(forbidden) && (flags.is_abstract() || !flags.is_interface()),
        "Illegal class modifiers {flags:#x}"
    );
    Ok(())
}

pub(super) fn suit_field(flags: Flags, class: Flags, major: u16) -> bool {
    if class.is_interface() {
        flags - Flags::SYNTHETIC - only_if(major < 49, Flags::ENUM) == Flags::PUBLIC | Flags::STATIC | Flags::FINAL
    } else {
        has_one_visibility(flags) && !flags.contains(Flags::FINAL | Flags::VOLATILE)
    }
}

pub(super) fn suit_method(flags: Flags, is_constructor: bool, class: Flags, major: u16) -> bool {
    let concrete = Flags::PRIVATE | Flags::STATIC | Flags::FINAL | Flags::NATIVE;
    let concrete = concrete | only_if(major >= 49, Flags::SYNCHRONIZED | only_if(major < 61, Flags::STRICT));
    let never_in_interface = Flags::PROTECTED | Flags::FINAL | Flags::NATIVE | Flags::SYNCHRONIZED;
    let never_on_constructor = Flags::STATIC | Flags::FINAL | Flags::SYNCHRONIZED | Flags::NATIVE | Flags::ABSTRACT;
    let suits_body = !flags.is_abstract() || !flags.intersects(concrete);
    match (class.is_interface(), is_constructor) {
        (true, true) => false,
        (true, false) if major >= 52 => {
            suits_body && flags.is_public() != flags.is_private() && !flags.intersects(never_in_interface)
        }
        (true, false) => {
            let forbidden = if major >= 49 { concrete | never_in_interface } else { concrete - Flags::PRIVATE };
            flags.contains(Flags::PUBLIC | Flags::ABSTRACT) && !flags.intersects(forbidden)
        }
        (false, true) => {
            has_one_visibility(flags) && !flags.intersects(never_on_constructor | only_if(major >= 49, Flags::BRIDGE))
        }
        (false, false) => has_one_visibility(flags) && suits_body,
    }
}
